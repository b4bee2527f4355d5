package ots

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestOperations(t *testing.T) {
	for o, want := range map[op]string{
		{tag: opSHA1}:      "a9993e364706816aba3e25717850c26c9cd0d89d",
		{tag: opRIPEMD160}: "8eb208f7e05d987a9b044a8e98c6b087f15a0bfc",
		{tag: opSHA256}:    "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
		{tag: opKeccak256}: "4e03657aea45a94fc7d47ba826c8d667c0d1e6e33a64a036ec44f58fa12d6c45",
		{opAppend, "d"}:    "61626364",
		{opPrepend, "d"}:   "64616263",
		{tag: opReverse}:   "636261",
		{tag: opHex}:       "363136323633",
	} {
		message := []byte("abc")
		if got := hex.EncodeToString(o.apply(message)); got != want || string(message) != "abc" {
			t.Errorf("op %02x gives %s and leaves %q, want %s", o.tag, got, message, want)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	body := len(file(""))
	leaf := bitcoin(1)
	wide := fork(times(maxItems+1, func(int) string { return leaf })...)
	heavy := "\xf0" + sized(strings.Repeat("x", 4000)) + fork(times(20, func(int) string { return strings.Repeat("\xf2", 200) + leaf })...)
	for _, c := range []struct {
		name   string
		data   []byte
		offset int // -1 if it does not matter
		cause  string
	}{
		{"nothing", nil, 0, "does not begin"},
		{"a page", []byte("<html>"), 0, "does not begin"},
		{"version", []byte(magic + "\x02"), len(magic), "version 2"},
		{"file hash", []byte(magic + "\x01\xf3"), len(magic) + 1, "not a hash"},
		{"no node", file(""), body, "cut short"},
		{"unknown op", file("\x09" + leaf), body, "09 is unknown"},
		{"two marks", file("\xff\xff" + leaf), body + 1, "ff is unknown"},
		{"no last item", file("\xff" + leaf), body + 1 + len(leaf), "cut short"},
		{"empty argument", file("\xf0\x00" + leaf), body + 1, "argument has 0"},
		{"long argument", file("\xf1" + sized(strings.Repeat("x", 4097)) + leaf), body + 1, "argument has 4097"},
		{"long message", file("\xf0" + sized(strings.Repeat("x", 4065)) + leaf), body, "grows past"},
		{"long hex", file(strings.Repeat("\xf3", 8) + leaf), body + 7, "grows past"},
		{"long path", file(strings.Repeat("\x08", 256) + leaf), body + 255, "more than 255"},
		{"long payload", file(unknown(strings.Repeat("x", 8193))), body + 9, "payload has 8193"},
		{"long URI", file(pending(strings.Repeat("x", 1001))), body + 11, "URI has 1001"},
		{"URI with a user", file(pending("a@b")), body + 12, "byte 40"},
		{"overflow", file("\xf0" + strings.Repeat("\xff", 9) + "\x02"), body + 1, "overflows"},
		{"height overflow", file(leaf[:9] + sized(strings.Repeat("\xff", 9)+"\x02")), body + 10, "overflows"},
		{"height past payload", file("\xff" + leaf[:9] + sized("\x80") + leaf), body + 12, "cut short"},
		{"after height", file(leaf[:9] + sized("\x01\x01")), body + 11, "left over"},
		{"after URI", file(pending("")[:9] + sized(sized("a")+"b")), body + 12, "left over"},
		{"after tree", file(leaf + "\n"), body + len(leaf), "left over"},
		{"too large", make([]byte, MaxSize+1), MaxSize, "at most"},
		{"too wide", file(wide), -1, "more than 32768"},
		{"too heavy", file(heavy), -1, "add up"},
	} {
		r, err := Parse(c.data)
		fault, ok := errors.AsType[*FormatError](err)
		if r != nil || !ok || !strings.Contains(fault.Cause, c.cause) || (c.offset >= 0 && fault.Offset != c.offset) {
			t.Errorf("%s: got %v, want %q at %d", c.name, err, c.cause, c.offset)
		}
	}
}

func TestParseAcceptsEachLimit(t *testing.T) {
	for _, node := range []string{
		"\xf0" + sized(strings.Repeat("x", 4064)) + bitcoin(1),
		strings.Repeat("\xf3", 7) + bitcoin(1),
		strings.Repeat("\x08", 255) + bitcoin(1<<64-1),
		unknown(strings.Repeat("x", 8192)),
		unknown(""),
		pending(strings.Repeat("x", 1000)),
	} {
		expectBytes(t, parse(t, file(node)), file(node))
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	data := marshal(t, newWorld(alice, bob).confirmed(t))
	for size := range data {
		if _, err := Parse(data[:size]); err == nil {
			t.Fatalf("the first %d of %d bytes were accepted", size, len(data))
		}
	}
}

func TestCanonicalOrder(t *testing.T) {
	// Within each pair, comparing encoded bytes would give the other order.
	items := []string{
		bitcoin(129), bitcoin(256),
		unknown("aa"), unknown("b"),
		pending("aa"), pending("b"),
		"\x08" + bitcoin(1),
		"\xf0" + sized("aa") + bitcoin(1), "\xf0" + sized("b") + bitcoin(1),
		"\xf1" + sized("a") + bitcoin(1),
	}
	want := file(fork(items...))
	slices.Reverse(items)
	expectBytes(t, parse(t, file(fork(slices.Concat(items, items)...))), want)
}

func TestRepeatedOperationKeepsBothSubtrees(t *testing.T) {
	r := parse(t, file(fork("\x08"+bitcoin(2), "\x08"+bitcoin(1))))
	expectBytes(t, r, file("\x08"+fork(bitcoin(1), bitcoin(2))))
}

func TestPaddedNumberIsRewritten(t *testing.T) {
	expectBytes(t, parse(t, file(bitcoin(1)[:9]+sized("\x81\x00"))), file(bitcoin(1)))
}

func TestAttestations(t *testing.T) {
	litecoin, ethereum := "\x00\x06\x86\x9a\x0d\x73\xd7\x1b\x45\x01\x07", "\x00\x30\xfe\x80\x87\xb5\xc7\xea\xd7\x01\x08"
	r := parse(t, file(fork(litecoin, ethereum, unknown("?"), "\xf0\x01!"+pending(alice))))
	want := []Attestation{
		{Kind: KindLitecoin, Tag: tagLitecoin, Message: fileHash[:], Height: 7},
		{Kind: KindEthereum, Tag: tagEthereum, Message: fileHash[:], Height: 8},
		{Kind: KindUnknown, Tag: 0x756e6b6e6f776e21, Message: fileHash[:], Payload: []byte("?")},
		{Kind: KindPending, Tag: tagPending, Message: append(fileHash[:], '!'), URI: alice},
	}
	if got := r.Attestations(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if r.Complete() {
		t.Error("another chain made the receipt complete")
	}
}

func TestDigest(t *testing.T) {
	for name, c := range map[string]struct {
		tag  string
		size int
	}{"sha1": {"\x02", 20}, "ripemd160": {"\x03", 20}, "sha256": {"\x08", 32}, "keccak256": {"\x67", 32}} {
		r := parse(t, []byte(magic+"\x01"+c.tag+string(fileHash[:c.size])+bitcoin(1)))
		if op, digest := r.Digest(); op != name || !bytes.Equal(digest, fileHash[:c.size]) {
			t.Errorf("%s: digest is %s %x", name, op, digest)
		}
		if r.IsFor(fileHash) != (name == "sha256") || r.IsFor([32]byte{}) {
			t.Errorf("%s: IsFor is wrong", name)
		}
	}
}

func TestReceiptSharesNoMemoryWithItsCaller(t *testing.T) {
	data := file(bitcoin(1))
	r := parse(t, data)
	_, digest := r.Digest()
	clear(data)
	clear(digest)
	clear(r.Attestations()[0].Message)
	expectBytes(t, r, file(bitcoin(1)))
}

func TestMarshalRefuses(t *testing.T) {
	large := New(fileHash)
	for i := range 130 {
		large.root.attest(claim{tag: 1, text: fmt.Sprintf("%8192d", i)})
	}
	for name, r := range map[string]*Receipt{"zero": {}, "empty": New(fileHash), "large": large} {
		if data, err := r.MarshalBinary(); err == nil || data != nil {
			t.Errorf("the %s receipt was written", name)
		}
	}
}

func TestLastStamped(t *testing.T) {
	at := func(when time.Time) string {
		return "\xf1" + sized(string(binary.BigEndian.AppendUint32(nil, uint32(when.Unix()))))
	}
	later, future := start.Add(time.Hour), time.Now().Add(48*time.Hour)
	for name, c := range map[string]struct {
		node string
		want time.Time
	}{
		"newest":      {fork(at(start)+pending(alice), at(later)+pending(bob)), later},
		"future":      {fork(at(start)+pending(alice), at(future)+pending(bob)), start},
		"too old":     {at(time.Unix(1000, 0)) + pending(alice), time.Time{}},
		"not pending": {at(start) + bitcoin(1), time.Time{}},
		"no room":     {"\x02" + at(start) + pending(alice), time.Time{}},
	} {
		if got := parse(t, file(c.node)).LastStamped(); !got.Equal(c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

// randomNode draws from few values, so that trees overlap and repeat themselves.
func randomNode(rng *rand.Rand, depth int) string {
	return fork(times(1+rng.IntN(3), func(int) string {
		text := strings.Repeat(string(rune('a'+rng.IntN(2))), 1+rng.IntN(2))
		if depth == 0 || rng.IntN(3) == 0 {
			return []string{pending(text), unknown(text), bitcoin(127 * rng.Uint64N(4))}[rng.IntN(3)]
		}
		ops := []string{"\x02", "\x03", "\x08", "\x67", "\xf0" + sized(text), "\xf1" + sized(text), "\xf2", "\xf3"}
		return ops[rng.IntN(len(ops))] + randomNode(rng, depth-1)
	})...)
}

func attestationSet(receipts ...*Receipt) map[string]bool {
	set := map[string]bool{}
	for _, r := range receipts {
		for _, a := range r.Attestations() {
			set[fmt.Sprint(a)] = true
		}
	}
	return set
}

func TestRoundTripAndMergeProperties(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	graft := func(into, from *Receipt) bool {
		gained, err := into.graft(&from.root)
		if err != nil {
			t.Fatal(err)
		}
		return gained
	}
	for range 300 {
		first, second := file(randomNode(rng, 4)), file(randomNode(rng, 4))
		a, b, ab, ba := parse(t, first), parse(t, second), parse(t, first), parse(t, second)
		expectRoundTrip(t, a)

		if gained := graft(ab, b); gained == bytes.Equal(marshal(t, ab), marshal(t, a)) {
			t.Fatalf("gained is %v for %x and %x", gained, first, second)
		}
		graft(ba, a)
		expectBytes(t, ab, marshal(t, ba))
		if !reflect.DeepEqual(attestationSet(ab), attestationSet(a, b)) {
			t.Fatalf("merging %x and %x is not their union", first, second)
		}
		if graft(ab, a) || graft(ab, b) {
			t.Fatalf("merging %x and %x twice gains something", first, second)
		}
		expectBytes(t, b, marshal(t, parse(t, second)))
	}
}

func expectRoundTrip(t *testing.T, r *Receipt) {
	t.Helper()
	written := marshal(t, r)
	again := parse(t, written)
	expectBytes(t, again, written)
	if !reflect.DeepEqual(again.Attestations(), r.Attestations()) {
		t.Fatalf("writing %x changed its attestations", written)
	}
}

func FuzzParse(f *testing.F) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 20 {
		f.Add(file(randomNode(rng, 3)))
	}
	f.Add(marshal(f, newWorld(alice, bob).confirmed(f)))
	f.Fuzz(func(t *testing.T, data []byte) {
		r, err := Parse(data)
		if err != nil {
			if fault, ok := errors.AsType[*FormatError](err); !ok || fault.Offset < 0 || fault.Offset > len(data) {
				t.Fatalf("%v is not a FormatError within the input", err)
			}
			return
		}
		expectRoundTrip(t, r)
		if written := marshal(t, r); len(written) > len(data) {
			t.Fatalf("%d bytes grew to %d", len(data), len(written))
		}
		if r.LastStamped().After(time.Now().Add(25 * time.Hour)) {
			t.Fatalf("stamped at %v", r.LastStamped())
		}
	})
}
