package merkle

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cbergoon/merkletree"
)

// content hands the library a leaf's bytes; in RFC 6962 mode it hashes them.
type content Leaf

func (c content) CalculateHash() ([]byte, error) { return Leaf(c).MarshalText() }

func (c content) Equals(other merkletree.Content) (bool, error) { return other == c, nil }

func newTree(leaves []Leaf) (*merkletree.MerkleTree, error) {
	contents := make([]merkletree.Content, len(leaves))
	for i, leaf := range leaves {
		contents[i] = content(leaf)
	}
	// The library's default tree repeats a last leaf, so two lists could share a root.
	return merkletree.NewTreeWithOptions(contents, merkletree.WithRFC6962())
}

// Root returns the RFC 6962 root of leaves, in the order given.
func Root(leaves []Leaf) (Hash, error) {
	if len(leaves) == 0 {
		return Sum(nil), nil
	}
	tree, err := newTree(leaves)
	if err != nil {
		return Hash{}, err
	}
	return Hash(tree.MerkleRoot()), nil
}

// Prove returns the audit path of leaves[index], nearest sibling first.
func Prove(leaves []Leaf, index int) ([]Hash, error) {
	tree, err := newTree(leaves)
	if err != nil {
		return nil, err
	}
	siblings, _, err := tree.GetMerklePathByIndex(index)
	if err != nil {
		return nil, err
	}
	path := make([]Hash, len(siblings))
	for i, sibling := range siblings {
		path[i] = Hash(sibling)
	}
	return path, nil
}

// ErrNotIncluded means that an audit path does not tie a leaf to a root.
var ErrNotIncluded = errors.New("the leaf and its Merkle path do not give the root")

// CheckProof checks that leaf is at index in the tree of size leaves with this root.
func CheckProof(leaf Leaf, index, size int, path []Hash, root Hash) error {
	if index < 0 || index >= size || size > MaxLeaves {
		return fmt.Errorf("%w: there is no position %d among %d leaves", ErrNotIncluded, index, size)
	}
	siblings := make([][]byte, len(path))
	for i := range path {
		siblings[i] = path[i][:]
	}
	ok, err := merkletree.VerifyProof(content(leaf), siblings, siblingSides(index, size), root[:], merkletree.WithRFC6962())
	if err != nil || !ok {
		return ErrNotIncluded
	}
	return nil
}

// siblingSides follows from the position alone, so a proof cannot choose them.
func siblingSides(index, size int) []int64 {
	const left, right = 0, 1
	var sides []int64
	for size > 1 {
		split := 1
		for split*2 < size {
			split *= 2
		}
		if index < split {
			sides, size = append(sides, right), split
		} else {
			sides, index, size = append(sides, left), index-split, size-split
		}
	}
	slices.Reverse(sides)
	return sides
}
