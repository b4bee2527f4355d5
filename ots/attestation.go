package ots

import (
	"cmp"
	"slices"
)

// Kind says who vouches for a message.
type Kind string

// The kinds of attestation. Only KindBitcoin can confirm a receipt.
const (
	KindPending  Kind = "pending"
	KindBitcoin  Kind = "bitcoin"
	KindLitecoin Kind = "litecoin"
	KindEthereum Kind = "ethereum"
	KindUnknown  Kind = "unknown"
)

const (
	tagPending  uint64 = 0x83dfe30d2ef90c8e
	tagBitcoin  uint64 = 0x0588960d73d71901
	tagLitecoin uint64 = 0x06869a0d73d71b45
	tagEthereum uint64 = 0x30fe8087b5c7ead7
)

// An Attestation is an unchecked claim about a message derived from the file.
type Attestation struct {
	Kind    Kind
	Tag     uint64 // the 8 bytes of the tag, big-endian
	Message []byte // as computed; explorers show a Bitcoin root reversed
	URI     string // if pending
	Height  uint64 // if Bitcoin, Litecoin or Ethereum
	Payload []byte // if unknown
}

// A claim is an attestation as stored: comparable, and without its message.
type claim struct {
	tag    uint64
	height uint64
	text   string // a URI or an unknown payload
}

func (c claim) kind() Kind {
	switch c.tag {
	case tagPending:
		return KindPending
	case tagBitcoin:
		return KindBitcoin
	case tagLitecoin:
		return KindLitecoin
	case tagEthereum:
		return KindEthereum
	}
	return KindUnknown
}

func (c claim) compare(other claim) int {
	return cmp.Or(cmp.Compare(c.tag, other.tag), cmp.Compare(c.height, other.height), cmp.Compare(c.text, other.text))
}

func (c claim) about(message []byte) Attestation {
	a := Attestation{Kind: c.kind(), Tag: c.tag, Message: slices.Clone(message), Height: c.height}
	switch a.Kind {
	case KindPending:
		a.URI = c.text
	case KindUnknown:
		a.Payload = []byte(c.text)
	}
	return a
}
