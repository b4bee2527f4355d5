package ots

import (
	"cmp"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"slices"

	"golang.org/x/crypto/ripemd160" //nolint:staticcheck // The format requires it.
	"golang.org/x/crypto/sha3"
)

const (
	opSHA1      = 0x02
	opRIPEMD160 = 0x03
	opSHA256    = 0x08
	opKeccak256 = 0x67
	opAppend    = 0xf0
	opPrepend   = 0xf1
	opReverse   = 0xf2
	opHex       = 0xf3
)

var hashes = map[byte]struct {
	name string
	new  func() hash.Hash
}{
	opSHA1:      {"sha1", sha1.New},
	opRIPEMD160: {"ripemd160", ripemd160.New},
	opSHA256:    {"sha256", sha256.New},
	opKeccak256: {"keccak256", sha3.NewLegacyKeccak256},
}

// An op turns one message into the next.
type op struct {
	tag      byte
	argument string
}

func (o op) known() bool {
	_, isHash := hashes[o.tag]
	return isHash || o.takesArgument() || o.tag == opReverse || o.tag == opHex
}

func (o op) takesArgument() bool { return o.tag == opAppend || o.tag == opPrepend }

func (o op) compare(other op) int {
	return cmp.Or(cmp.Compare(o.tag, other.tag), cmp.Compare(o.argument, other.argument))
}

// apply requires a known op, and leaves message as it is.
func (o op) apply(message []byte) []byte {
	switch o.tag {
	case opAppend:
		return slices.Concat(message, []byte(o.argument))
	case opPrepend:
		return slices.Concat([]byte(o.argument), message)
	case opReverse:
		return reversed(message)
	case opHex:
		return hex.AppendEncode(nil, message)
	}
	h := hashes[o.tag].new()
	h.Write(message)
	return h.Sum(nil)
}

func reversed(data []byte) []byte {
	data = slices.Clone(data)
	slices.Reverse(data)
	return data
}
