package ots

import (
	"maps"
	"slices"
)

// A node is a message, what vouches for it, and what is computed from it.
// Messages are never modified, so trees may share them.
type node struct {
	message  []byte
	claims   map[claim]struct{}
	children map[op]*node
}

// attest adds c, and reports whether it is new.
func (n *node) attest(c claim) bool {
	if n.claims == nil {
		n.claims = map[claim]struct{}{}
	}
	_, had := n.claims[c]
	n.claims[c] = struct{}{}
	return !had
}

// child returns the node that o leads to, adding it if need be.
func (n *node) child(o op) *node {
	if n.children == nil {
		n.children = map[op]*node{}
	}
	if n.children[o] == nil {
		n.children[o] = &node{message: o.apply(n.message)}
	}
	return n.children[o]
}

// merge copies in a tree for the same message, and reports whether n gained an
// attestation. Every path ends in one, so nothing else can be gained alone.
func (n *node) merge(other *node) (gained bool) {
	for c := range other.claims {
		gained = n.attest(c) || gained
	}
	for o, subtree := range other.children {
		gained = n.child(o).merge(subtree) || gained
	}
	return gained
}

func (n *node) sortedClaims() []claim { return slices.SortedFunc(maps.Keys(n.claims), claim.compare) }
func (n *node) sortedOps() []op       { return slices.SortedFunc(maps.Keys(n.children), op.compare) }

// walk visits n and all below it in written order, until visit returns false.
func (n *node) walk(visit func(*node) bool) bool {
	if !visit(n) {
		return false
	}
	for _, o := range n.sortedOps() {
		if !n.children[o].walk(visit) {
			return false
		}
	}
	return true
}

func (n *node) attestations() []Attestation {
	var all []Attestation
	n.walk(func(at *node) bool {
		for _, c := range at.sortedClaims() {
			all = append(all, c.about(at.message))
		}
		return true
	})
	return all
}

func (n *node) attestationsOf(kind Kind) []Attestation {
	return slices.DeleteFunc(n.attestations(), func(a Attestation) bool { return a.Kind != kind })
}
