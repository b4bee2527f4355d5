package ots

import (
	"encoding/binary"
	"strings"
	"testing"
)

// mine returns a header whose hash is, or is not, in the lower half of all hashes.
func mine(root []byte, bits uint32, low bool) header {
	var h header
	copy(h.root(), root)
	binary.LittleEndian.PutUint32(h[72:], bits)
	for (h.hash()[0] < 0x7f) != low {
		h[76]++
	}
	return h
}

func TestExpandTarget(t *testing.T) {
	for bits, want := range map[uint32]string{
		0x1d00ffff: "ffff" + strings.Repeat("0", 52),
		0x207fffff: "7fffff" + strings.Repeat("0", 58),
		0x2100ffff: "ffff" + strings.Repeat("0", 60),
		0x03123456: "123456",
		0x02123456: "1234",
		0x01003456: "", // rounds to zero
		0x1d000000: "",
		0x1d80ffff: "", // negative
		0x21010000: "", // 257 bits
		0xff7fffff: "",
	} {
		target, err := expandTarget(bits)
		if (err != nil) != (want == "") || (err == nil && target.Text(16) != want) {
			t.Errorf("bits %08x give %x, %v; want %q", bits, target, err, want)
		}
	}
}

func TestBitcoinsFirstHeaderIsSound(t *testing.T) {
	h := header(unhex(t, "01000000"+strings.Repeat("00", 32)+
		"3ba3edfd7a7b12b27ac72c3e67768f617fc81bc3888a51323a9fb8aa4b1e5e4a"+"29ab5f49"+"ffff001d"+"1dac2b7c"))
	if err := h.check(unhex(t, "000000000019d6689c085ae165831e934ff763ae46a2a6c172b3f1b60a8ce26f"), Mainnet); err != nil {
		t.Error(err)
	}
	if got := h.time().String(); got != "2009-01-03 18:15:05 +0000 UTC" {
		t.Errorf("its time is %s", got)
	}
}
