package merkle

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
)

// A Hash is a SHA-256 digest. Its text form is 64 lower-case hex digits.
type Hash [sha256.Size]byte

// Sum returns the hash of data.
func Sum(data []byte) Hash { return sha256.Sum256(data) }

// ParseHash reads a digest that a person or another tool supplied: letter
// case, surrounding space and a "0x" or "sha256:" in front do not matter.
func ParseHash(text string) (Hash, error) {
	digits := strings.ToLower(strings.TrimSpace(text))
	digits = strings.TrimPrefix(strings.TrimPrefix(digits, "sha256:"), "0x")
	var h Hash
	if h.UnmarshalText([]byte(digits)) != nil {
		return Hash{}, fmt.Errorf("%.80q is not a SHA-256 hash of 64 hex digits", text)
	}
	return h, nil
}

func (h Hash) String() string { return hex.EncodeToString(h[:]) }

// IsZero reports whether h was never set.
func (h Hash) IsZero() bool { return h == Hash{} }

// MarshalText implements encoding.TextMarshaler.
func (h Hash) MarshalText() ([]byte, error) { return []byte(h.String()), nil }

// UnmarshalText accepts only the spelling that MarshalText writes.
func (h *Hash) UnmarshalText(text []byte) error {
	raw, err := hex.DecodeString(string(text))
	if err != nil || len(raw) != len(h) || Hash(raw).String() != string(text) {
		return fmt.Errorf("%.80q is not 64 lower-case hex digits", text)
	}
	*h = Hash(raw)
	return nil
}
