package ots

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"math/big"
	"time"
)

// A Network decides how little work a block header may claim.
type Network string

const (
	// Mainnet refuses targets easier than Bitcoin's proof-of-work limit.
	Mainnet Network = "mainnet"
	// Regtest accepts headers that anyone can mine at once. It is for rehearsals.
	Regtest Network = "regtest"
)

const headerSize = 80

// mainnetLimit is the target of Bitcoin's first block, bits 1d00ffff.
var mainnetLimit = new(big.Int).Lsh(big.NewInt(0xffff), 208)

// A header is version, previous hash, root, time, bits and nonce.
type header [headerSize]byte

func (h *header) root() []byte { return h[36:68] }
func (h *header) bits() uint32 { return binary.LittleEndian.Uint32(h[72:76]) }

func (h *header) time() time.Time {
	return time.Unix(int64(binary.LittleEndian.Uint32(h[68:72])), 0).UTC()
}

// hash is in the order that explorers show.
func (h *header) hash() []byte {
	once := sha256.Sum256(h[:])
	twice := sha256.Sum256(once[:])
	return reversed(twice[:])
}

// check returns nil if h is sound: it has the given hash, and did the work it claims.
func (h *header) check(hash []byte, network Network) error {
	if !bytes.Equal(h.hash(), hash) {
		return errors.New("the header does not have the block's hash")
	}
	target, err := expandTarget(h.bits())
	if err != nil {
		return err
	}
	if network != Regtest && target.Cmp(mainnetLimit) > 0 {
		return fmt.Errorf("the header's target %08x is easier than mainnet allows, as on regtest", h.bits())
	}
	if new(big.Int).SetBytes(hash).Cmp(target) > 0 {
		return fmt.Errorf("the header misses its target %08x", h.bits())
	}
	return nil
}

// expandTarget computes mantissa * 256^(exponent-3), rounded down.
func expandTarget(bits uint32) (*big.Int, error) {
	const signBit = 0x800000
	target := big.NewInt(int64(bits & (signBit - 1)))
	target.Lsh(target, 8*uint(bits>>24)).Rsh(target, 8*3)
	if bits&signBit != 0 || target.Sign() == 0 || target.BitLen() > 256 {
		return nil, fmt.Errorf("the header's target %08x is negative, zero or over 256 bits", bits)
	}
	return target, nil
}
