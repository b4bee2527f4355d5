package merkle_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/transparency-dev/merkle/rfc6962"
	"github.com/transparency-dev/merkle/testonly"

	"github.com/stele-tools/stele/merkle"
)

func someLeaves(n int) []merkle.Leaf {
	leaves := make([]merkle.Leaf, n)
	for i := range leaves {
		// Equal content throughout: only the path tells the leaves apart.
		leaves[i] = merkle.Leaf{Hash: merkle.Sum([]byte("same")), Length: 4, Path: fmt.Sprintf("run %03d/é.jsonl", i)}
	}
	return leaves
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestAgreesWithAnIndependentRFC6962Tree(t *testing.T) {
	leaves, other := someLeaves(301), testonly.New(rfc6962.DefaultHasher)
	for n := range 301 {
		root := must(merkle.Root(leaves[:n]))
		if !bytes.Equal(root[:], other.Hash()) {
			t.Fatalf("%d leaves: root %s, want %x", n, root, other.Hash())
		}
		for _, i := range []int{0, n / 2, n - 1}[:min(n, 3)] {
			path, want := must(merkle.Prove(leaves[:n], i)), must(other.InclusionProof(uint64(i), uint64(n)))
			if !slices.EqualFunc(path, want, func(a merkle.Hash, b []byte) bool { return bytes.Equal(a[:], b) }) {
				t.Fatalf("leaf %d of %d: path differs", i, n)
			}
		}
		other.AppendData([]byte(leaves[n].String()))
	}
}

func TestRepeatingTheLastLeafChangesTheRoot(t *testing.T) {
	three := someLeaves(3)
	if must(merkle.Root(three)) == must(merkle.Root(append(three, three[2]))) {
		t.Fatal("three and four leaves share a root")
	}
}

func TestProofsGoByPosition(t *testing.T) {
	for n := 2; n <= 20; n++ {
		leaves := someLeaves(n)
		root := must(merkle.Root(leaves))
		for i, leaf := range leaves {
			path := must(merkle.Prove(leaves, i))
			if err := merkle.CheckProof(leaf, i, n, path, root); err != nil {
				t.Fatalf("leaf %d of %d: %v", i, n, err)
			}
			flipped := slices.Clone(path)
			flipped[0][0] ^= 1
			for name, err := range map[string]error{
				"another leaf":  merkle.CheckProof(leaves[(i+1)%n], i, n, path, root),
				"another index": merkle.CheckProof(leaf, i+1, n, path, root),
				"another size":  merkle.CheckProof(leaf, i, 4*n, path, root),
				"flipped bit":   merkle.CheckProof(leaf, i, n, flipped, root),
				"hash dropped":  merkle.CheckProof(leaf, i, n, path[1:], root),
				"hash added":    merkle.CheckProof(leaf, i, n, append(slices.Clone(path), root), root),
			} {
				if !errors.Is(err, merkle.ErrNotIncluded) {
					t.Errorf("leaf %d of %d, %s: got %v", i, n, name, err)
				}
			}
		}
	}
}

func TestWriterAndReaderRefuseTheSamePaths(t *testing.T) {
	hash := merkle.Sum(nil)
	for _, path := range []string{"", "/etc/passwd", "C:/x", "a/../b", "..", "./a", "a//b", "a/", `a\b`, "a\x1bb", "a\u0085", "e\u0301", "\xff", strings.Repeat("a", 1025)} {
		leaf := merkle.Leaf{Hash: hash, Path: path}
		if _, err := merkle.FormatLeaves([]merkle.Leaf{leaf}); err == nil {
			t.Errorf("wrote %q", path)
		}
		if _, err := merkle.ParseLeaves([]byte(leaf.String() + "\n")); err == nil {
			t.Errorf("read %q", path)
		}
	}
	if _, err := merkle.FormatLeaves([]merkle.Leaf{{Path: "a\n" + hash.String() + " 0 b"}}); err == nil {
		t.Error("wrote a path that reads back as two leaves")
	}
}

func TestAListHasOneSpelling(t *testing.T) {
	h := merkle.Sum(nil).String()
	for _, second := range []string{h + " 1 a\n", h + " 1 A\n", h + " 01 b\n", h + " +1 b\n", h + " -1 b\n", h + " 1 b", h + " 1 b\r\n", strings.ToUpper(h) + " 1 b\n", "\n"} {
		_, err := merkle.ParseLeaves([]byte(h + " 1 a\n" + second))
		if list, ok := errors.AsType[*merkle.ListError](err); !ok || list.Line != 2 {
			t.Errorf("%q: got %v, want a fault on line 2", second, err)
		}
	}
}

func TestSuppliedDigestsCompareByValue(t *testing.T) {
	want := merkle.Sum([]byte("x"))
	for _, text := range []string{strings.ToUpper(want.String()), want.String() + "\r\n", "0x" + want.String(), "SHA256:" + want.String()} {
		if got, err := merkle.ParseHash(text); err != nil || got != want {
			t.Errorf("%q: got %s, %v", text, got, err)
		}
	}
	if _, err := merkle.ParseHash(want.String()[:63]); err == nil {
		t.Error("accepted a short digest")
	}
}

func TestPrefixHashesHoweverTheBytesArrive(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		data := make([]byte, random.IntN(300))
		for i := range data {
			data[i] = byte(random.Uint32())
		}
		lengths := []int64{0, int64(len(data)), random.Int64N(320), random.Int64N(320), random.Int64N(320)}
		hasher := merkle.NewPrefixHasher(lengths...)
		for chunk := range slices.Chunk(data, 1+random.IntN(100)) {
			must(hasher.Write(chunk))
		}
		for _, length := range lengths {
			sum, reached := hasher.Sum(length)
			if reached != (length <= int64(len(data))) || reached && sum != merkle.Sum(data[:length]) {
				t.Fatalf("%d of %d bytes: got %s, %v", length, len(data), sum, reached)
			}
		}
	}
}

func FuzzParseLeaves(f *testing.F) {
	f.Add(must(merkle.FormatLeaves(someLeaves(3))))
	f.Fuzz(func(t *testing.T, text []byte) {
		leaves, err := merkle.ParseLeaves(text)
		if err != nil {
			return
		}
		if again, err := merkle.FormatLeaves(leaves); err != nil || !bytes.Equal(again, text) {
			t.Fatalf("accepted %q, which is written as %q, %v", text, again, err)
		}
	})
}

func ExampleProve() {
	leaves := []merkle.Leaf{
		{Hash: merkle.Sum([]byte("a\n")), Length: 2, Path: "run-1/telemetry.jsonl"},
		{Hash: merkle.Sum([]byte("b\n")), Length: 2, Path: "run-2/telemetry.jsonl"},
	}
	root, _ := merkle.Root(leaves)
	path, _ := merkle.Prove(leaves, 1)
	fmt.Println(merkle.CheckProof(leaves[1], 1, len(leaves), path, root))
	fmt.Println(merkle.CheckProof(leaves[0], 1, len(leaves), path, root))
	// Output:
	// <nil>
	// the leaf and its Merkle path do not give the root
}
