package anchor

import (
	"context"
	"errors"
	"slices"

	"github.com/ethereum/go-ethereum/common/hexutil"
)

// A search is how far the blocks have been read for the nonce in flight.
type search struct {
	next   uint64 // the first block not yet read
	misses int    // searches that read every block and found nothing
}

// resolve learns what became of a spent nonce for which no attempt has a receipt.
func (s *sending) resolve(ctx context.Context, attempts []Transaction) error {
	if found, err := s.collect(ctx, nullTries, attempts); found || err != nil {
		return err
	}
	nonce, signedAt := attempts[0].Nonce, attempts[0].SignedAtBlock
	for _, t := range attempts {
		signedAt = min(signedAt, t.SignedAtBlock)
	}
	last, err := s.indexedPast(ctx, nonce)
	if err != nil {
		return err
	}
	if last < signedAt {
		return nodeErrorf("the node is at block %d, and the transaction was signed at block %d: it is lagging, or on another history", last, signedAt)
	}
	first := min(max(signedAt, s.search.next), last)
	t, block, err := s.client.scan(ctx, wanted{s.Address, nonce, attempts}, first, last)
	switch {
	case err == nil && s.check(t) == nil:
		// This also adopts the same message signed from another copy of the journal.
		if t, err = s.client.withReceipt(ctx, t, block); err != nil {
			return err
		}
		return s.record(t)
	case errors.Is(err, ErrNotFound):
		// Absence is weaker evidence than a rival transaction, so it has to last.
		s.search = search{next: last + 1, misses: s.search.misses + 1}
		if s.search.misses < nullTries {
			return nodeErrorf("its nonce is spent, but no block shows by what")
		}
	case errors.Is(err, ErrUnsearchable):
		if !slices.Contains(s.Lost, nonce) {
			return &UnresolvedError{Nonce: nonce}
		}
	case err != nil:
		return err
	}
	s.settled = nonce + 1
	s.renewPatience()
	return nil
}

// indexedPast returns a served block by which the nonce was spent. A node's
// state runs ahead of its indexer, so the latest nonce may have been spent in
// a block that no search can see yet.
func (s *sending) indexedPast(ctx context.Context, nonce uint64) (uint64, error) {
	latest, err := s.client.latest(ctx)
	if err != nil {
		return 0, err
	}
	last := uint64(*latest.Number)
	next, err := s.client.nonceAt(ctx, s.Address, hexutil.EncodeUint64(last))
	if err == nil && next <= nonce {
		err = nodeErrorf("its nonce is spent, in a block that the node does not serve yet")
	}
	return last, err
}
