package jsonline_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stele-tools/stele/verify/internal/jsonline"
)

// decode builds, from the fast scanner, what encoding/json would.
func decode(v jsonline.Value) any {
	switch {
	case v.IsNull():
		return nil
	case v.IsString():
		return v.Text()
	case v.IsTrue() || v.IsFalse():
		return v.IsTrue()
	case v[0] == '[':
		list := []any{}
		v.Items(func(item jsonline.Value) { list = append(list, decode(item)) })
		return list
	case v[0] == '{':
		object := map[string]any{}
		v.Members(func(key []byte, value jsonline.Value) { object[string(key)] = decode(value) })
		return object
	}
	return json.Number(v)
}

func agree(t *testing.T, line []byte) {
	t.Helper()
	got := map[string]any{}
	strict, err := jsonline.Object(line, func(key []byte, value jsonline.Value) { got[string(key)] = decode(value) })
	if err != nil && strings.Contains(err.Error(), "limit") {
		return
	}
	var want map[string]any
	plain := json.NewDecoder(bytes.NewReader(line))
	plain.UseNumber()
	valid := json.Valid(line) && plain.Decode(&want) == nil && want != nil
	if strict != valid || valid && !reflect.DeepEqual(got, want) {
		t.Fatalf("%q: got %v (strict %t, %v), and encoding/json %v (valid %t)", line, got, strict, err, want, valid)
	}
	if valid {
		rewritten, err := json.Marshal(want)
		if err != nil || !bytes.Equal(jsonline.Value(bytes.TrimSpace(line)).AppendCanonical(nil), jsonline.Value(rewritten).AppendCanonical(nil)) {
			t.Fatalf("%q and %q are not the same value (%v)", line, rewritten, err)
		}
	}
}

func seeds(t testing.TB) [][]byte {
	lines := [][]byte{[]byte(`{"a": [1, -0.5e+3, true, null, {"b": "\u00e9\n\ud83d\ude00\ud800"}], "a": {}, "\u0061": NaN}`), []byte(` {"x":[],"y":"\\"} `)}
	for _, name := range []string{"telemetry.jsonl", "transcripts/session-0001.jsonl"} {
		content, err := os.ReadFile("../../../testdata/format1/dataset/grok-4.7-1/" + name)
		if err != nil {
			t.Fatal(err)
		}
		lines = append(lines, bytes.SplitAfter(content, []byte("\n"))[:12]...)
	}
	return lines
}

func TestAgreesWithEncodingJSON(t *testing.T) {
	random, lines := rand.New(rand.NewPCG(2, 2)), seeds(t)
	const alphabet = "{}[]\",:\\ \t0123-+.eEutfn\x00\xff"
	for range 50_000 {
		line := bytes.Clone(lines[random.IntN(len(lines))>>random.IntN(5)])
		for range random.IntN(3) {
			if at := random.IntN(len(line)); random.IntN(2) == 0 {
				line[at] = alphabet[random.IntN(len(alphabet))]
			} else {
				line = append(line[:at], line[at+1:]...)
			}
		}
		agree(t, line)
	}
}

func FuzzObject(f *testing.F) {
	for _, line := range seeds(f) {
		f.Add(line)
	}
	f.Fuzz(agree)
}

func TestPythonsNumbersAreReported(t *testing.T) {
	for line, parses := range map[string]bool{`{"a": [Infinity, -Infinity, NaN]}`: true, `{"a": -NaN}`: false, `{"a": Inf}`: false} {
		if strict, err := jsonline.Object([]byte(line), nil); strict || (err == nil) != parses {
			t.Errorf("%s: strict %t, %v", line, strict, err)
		}
	}
}

func TestArgumentsCompareByValue(t *testing.T) {
	groups := [][]string{
		{`2`, `2.0`, `20e-1`, `0.2E+1`}, {`-2`}, {`"2"`}, {`0`, `-0.0`, `0e9`}, {`1180591620717411303424`}, {`1180591620717411303425`}, {`1e999999999`, `10e999999998`},
		{`true`}, {`1`}, {`null`}, {`{}`}, {`[]`}, {`[1, 2]`}, {`[2, 1]`}, {`[[1], 2]`}, {`[12]`}, {`["a", "b"]`}, {`["ab"]`}, {`"é"`, `"\u00e9"`},
		{`{"a": 1, "b": [2]}`, `{"b": [2.0], "a": 1}`, `{"a": 0, "b": [2], "a": 1}`}, {`{"a": [2], "b": 1}`},
	}
	seen := map[string]int{}
	for i, group := range groups {
		for _, text := range group {
			seen[string(jsonline.Value(text).AppendCanonical(nil))] = i
		}
		if len(seen) != i+1 {
			t.Fatalf("%v are not one new value", group)
		}
	}
}

func TestLines(t *testing.T) {
	long := `{"a": "` + strings.Repeat("x", 3<<20) + `"}`
	for text, want := range map[string]string{
		"\ufeff{}\r\n\n{}\n": "1@7 3@11 ", "{}\n{}": "1@3 2@5 ", "{}\n{\"torn": "1@3 ", "torn\n{}\n": "1@5 2@8 ", long + "\n{}": fmt.Sprintf("1@%d 2@%d ", len(long)+1, len(long)+3),
	} {
		got := ""
		if err := jsonline.Lines("f", iotest.HalfReader(strings.NewReader(text)), func(l jsonline.Line) { got += fmt.Sprintf("%d@%d ", l.Number, l.End) }); err != nil || got != want {
			t.Errorf("%.20q: got %q, %v; want %q", text, got, err, want)
		}
	}
}

type endless struct{}

func (endless) Read(buffer []byte) (int, error) {
	clear(buffer)
	return len(buffer), nil
}

func TestLimits(t *testing.T) {
	err := jsonline.Lines("f", io.MultiReader(strings.NewReader("{}\n"), endless{}), func(jsonline.Line) {})
	if err == nil || !strings.Contains(err.Error(), "f:2: the line is longer than the limit") {
		t.Errorf("an endless line gave %v", err)
	}
	if _, err := jsonline.Object([]byte(`{"a":`+strings.Repeat("[", 1<<20)), nil); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("deep nesting gave %v", err)
	}
}
