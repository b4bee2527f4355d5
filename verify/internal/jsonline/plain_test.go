package jsonline

import (
	"bytes"
	"testing"
)

func TestEveryPairOfBytesEndsPlainTextWhereItShould(t *testing.T) {
	const length = 11 // a word, and bytes left over
	special := func(c int) bool { return c < ' ' || c > 0x7f || c == '"' || c == '\\' }
	for at := range length - 1 {
		data := bytes.Repeat([]byte("a"), length)
		for pair := range 1 << 16 {
			first, second, want := pair>>8, pair&0xff, length
			if data[at], data[at+1] = byte(first), byte(second); special(first) {
				want = at
			} else if special(second) {
				want = at + 1
			}
			if got := plainUntil(data, 0); got != want {
				t.Fatalf("%q is plain until %d, not %d", data, want, got)
			}
		}
	}
}
