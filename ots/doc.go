// Package ots makes, reads and checks OpenTimestamps receipts: proofs that a
// file existed by about the time of a Bitcoin block.
//
// Most callers want [New] and [Client.Stamp] to make a receipt, then [Parse],
// [Receipt.IsFor] and [Client.Confirm] to check one.
//
// # Format
//
// A receipt is a tree. Its nodes are messages, its edges are operations, and an
// attestation vouches for the message of its node. Only the first message, the
// file's digest, is stored; a reader computes the rest. Below, uint is unsigned
// LEB128 of at most 64 bits, and bytes is a uint length followed by the data.
//
//	file  = magic, 01, hash op, digest, node
//	magic = 004f70656e54696d657374616d7073000050726f6f6600bf89e2e884e89294
//	node  = { ff item } item
//	item  = 00, tag (8 bytes), bytes (the payload) | op, node
//
// The operations are:
//
//	02        SHA-1
//	03        RIPEMD-160
//	08        SHA-256
//	67        Keccak-256 (Ethereum's, not SHA3-256)
//	f0 bytes  append 1 to 4096 bytes
//	f1 bytes  prepend 1 to 4096 bytes
//	f2        reverse
//	f3        lower-case hex
//
// The tags of attestations, and their payloads, are:
//
//	83dfe30d2ef90c8e  pending   bytes: a calendar's URI, at most 1000 of A-Za-z0-9-._/:
//	0588960d73d71901  Bitcoin   uint: the height of the block whose Merkle root is the message
//	06869a0d73d71b45  Litecoin  uint: a height; kept, never checked
//	30fe8087b5c7ead7  Ethereum  uint: a height; kept, never checked
//	any other         unknown   kept as it is
//
// A message has at most 4096 bytes, a payload 8192, and a path 255 operations.
// The format does not limit width, so this package does: [MaxSize] bytes, 32768
// items, and 8 MiB of messages in all.
//
// Items are read in any order and duplicates are folded. They are written in
// one order: attestations by tag, then by URI, height or payload; then
// operations by tag, then by argument.
//
// # Calendars
//
// POST {url}/digest with a 32-byte message, and GET {uri}/timestamp/{hex} with
// the message of a pending attestation, both answer with a bare node for that
// message. A pending attestation proves nothing. Its URI is contacted only if
// the user configured it, or it is https://*.calendar.opentimestamps.org,
// https://*.calendar.eternitywall.com or https://*.calendar.catallaxy.com.
//
// # What a confirmation proves
//
// Block headers come from an Esplora server. A header is sound if it hashes to
// the hash the server gave and meets its own target. That ties the root and the
// time to the hash. It does not show that the block is in Bitcoin's chain, or at
// that height: there the server is trusted, so [Block] names it, with the height
// and hash to compare elsewhere. A block's time may be off by a few hours.
package ots
