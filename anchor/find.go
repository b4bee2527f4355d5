package anchor

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
)

const (
	maxScan = 200_000
	// smallBatch is for chains whose whole blocks overflow a reply at batchSize.
	smallBatch = 10
)

// Find scans blocks last to first for the transaction that address signed
// with nonce, and returns it with its Receipt. The error is [ErrNotFound] if
// every block was served and none holds it, and [ErrUnsearchable] if some were
// not, or lie more than 200,000 below last.
func (c *Client) Find(ctx context.Context, address common.Address, nonce, first, last uint64) (Transaction, error) {
	t, block, err := c.scan(ctx, wanted{address: address, nonce: nonce}, first, last)
	if err != nil {
		return Transaction{}, err
	}
	return c.withReceipt(ctx, t, block)
}

type wanted struct {
	address common.Address
	nonce   uint64
	// known are signed candidates. They match by hash alone, so that a node
	// which garbles one cannot make it pass for absent.
	known []Transaction
}

// scan returns the wanted transaction, with no receipt, and its block's number.
func (c *Client) scan(ctx context.Context, w wanted, first, last uint64) (Transaction, uint64, error) {
	if first > last {
		return Transaction{}, 0, fmt.Errorf("%w: block %d is after block %d", ErrUnsearchable, first, last)
	}
	first = max(first, 1) // block 0 holds no transactions
	var unread error
	size := uint64(batchSize)
	for top := last; top >= first; {
		if last-top >= maxScan {
			return Transaction{}, 0, fmt.Errorf("%w: there are more than %d", ErrUnsearchable, maxScan)
		}
		count := min(size, top-first+1, maxScan-(last-top))
		blocks, err := c.wholeBlocks(ctx, top, count)
		if err != nil && size > smallBatch && count > smallBatch {
			size = smallBatch
			continue
		}
		if err != nil {
			return Transaction{}, 0, err
		}
		served := false
		for _, block := range blocks {
			if block == nil {
				unread = fmt.Errorf("%w: the node does not serve block %d", ErrUnsearchable, top)
			} else if t, ok := w.in(block, c.chainID); ok {
				return t, top, nil
			}
			served = served || block != nil
			top--
		}
		if !served {
			break // pruned, and so is everything older
		}
	}
	if unread != nil {
		return Transaction{}, 0, unread
	}
	return Transaction{}, 0, fmt.Errorf("nonce %d of %s: %w", w.nonce, w.address, ErrNotFound)
}

type wholeBlock = wireBlock[json.RawMessage]

// wholeBlocks returns count blocks from top downwards, and nil for those not served.
func (c *Client) wholeBlocks(ctx context.Context, top, count uint64) ([]*wholeBlock, error) {
	numbers := make([]uint64, count)
	for i := range count {
		numbers[i] = top - i
	}
	byNumber := func(result **wholeBlock, number uint64) query {
		return blockQuery(result, hexutil.EncodeUint64(number))
	}
	return askEach(ctx, c, nullTries, numbers, byNumber, func(block *wholeBlock, number uint64) (*wholeBlock, error) {
		if block == nil {
			return nil, nil
		}
		if len(block.Transactions) > 0 && block.Transactions[0][0] != '{' {
			return nil, nodeErrorf("the node gave block %d without its transactions", number)
		}
		return block, block.check(number)
	})
}

// in skips what it cannot verify: blocks hold unsigned placeholders, and types of other chains.
func (w wanted) in(block *wholeBlock, chainID uint64) (Transaction, bool) {
	for _, object := range block.Transactions {
		var served wireTransaction
		if served.UnmarshalJSON(object) != nil {
			continue
		}
		if i := slices.IndexFunc(w.known, func(t Transaction) bool { return t.Hash == served.Hash }); i >= 0 {
			return w.known[i], true
		}
		if uint64(served.Nonce) != w.nonce {
			continue
		}
		if t, from, err := served.verify(served.Hash, chainID); err == nil && from == w.address {
			return t, true
		}
	}
	return Transaction{}, false
}
