package anchor

import (
	"context"
	"fmt"
	"math/big"
	"slices"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
)

// An Outcome is a receipt as the node gives it. Every field is the node's word, From included.
type Outcome struct {
	Status, Block, GasUsed uint64
	GasPrice               *big.Int       // nil if the node gives none
	From, To               common.Address // zero if the node gives none
}

// A Block is a block's time and the hashes of its transactions, as the node gives them.
type Block struct {
	Hash         common.Hash
	Time         time.Time
	Transactions []common.Hash
}

// Outcomes returns the receipt of each hash, in order, and nil where the node has none.
func (c *Client) Outcomes(ctx context.Context, hashes []common.Hash) ([]*Outcome, error) {
	return c.outcomes(ctx, nullTries, hashes)
}

func (c *Client) outcomes(ctx context.Context, tries int, hashes []common.Hash) ([]*Outcome, error) {
	return askEach(ctx, c, tries, hashes, receiptQuery, outcomeFrom)
}

// Blocks returns each block, in order, and nil where the node has none.
func (c *Client) Blocks(ctx context.Context, numbers []uint64) ([]*Block, error) {
	byNumber := func(result **wireBlock[common.Hash], number uint64) query {
		return blockQuery(result, hexutil.EncodeUint64(number))
	}
	return askEach(ctx, c, nullTries, numbers, byNumber, blockFrom)
}

// askEach makes one query for each key, and checks each reply against its key.
func askEach[Key, Wire, Checked any](ctx context.Context, c *Client, tries int, keys []Key,
	queryFor func(**Wire, Key) query, check func(*Wire, Key) (*Checked, error),
) ([]*Checked, error) {
	replies := make([]*Wire, len(keys))
	queries := make([]query, len(keys))
	for i, key := range keys {
		queries[i] = queryFor(&replies[i], key)
	}
	err := c.ask(ctx, tries, queries...)
	if err != nil {
		return nil, err
	}
	checked := make([]*Checked, len(keys))
	for i, key := range keys {
		if checked[i], err = check(replies[i], key); err != nil {
			return nil, err
		}
	}
	return checked, nil
}

// latest returns the newest block that the node's indexer serves. Its Number is set.
func (c *Client) latest(ctx context.Context) (*wireBlock[common.Hash], error) {
	var block *wireBlock[common.Hash]
	if err := c.ask(ctx, nullTries, blockQuery(&block, "latest")); err != nil {
		return nil, err
	}
	if block == nil || block.Number == nil {
		return nil, nodeErrorf("the node does not serve its latest block")
	}
	return block, nil
}

// Fetch gets any transaction, and checks its hash and signature. Its Receipt
// is nil while it is pending. A pruned or unknown one gives [ErrNotFound].
func (c *Client) Fetch(ctx context.Context, hash common.Hash) (Transaction, error) {
	var served *wireTransaction
	if err := c.ask(ctx, nullTries, transactionQuery(&served, hash)); err != nil {
		return Transaction{}, err
	}
	if served == nil {
		return Transaction{}, fmt.Errorf("%s: %w", hash, ErrNotFound)
	}
	t, _, err := served.verify(hash, c.chainID)
	if err != nil || served.Block == nil {
		return t, err
	}
	return c.withReceipt(ctx, t, uint64(*served.Block))
}

// withReceipt adds the receipt to a transaction that the node has shown in a block.
func (c *Client) withReceipt(ctx context.Context, t Transaction, block uint64) (Transaction, error) {
	var served *wireReceipt
	if err := c.ask(ctx, nullTries, receiptQuery(&served, t.Hash)); err != nil {
		return Transaction{}, err
	}
	if served == nil {
		// A node may drop its index of hashes and keep the block's receipts.
		var all []wireReceipt
		if err := c.call(ctx, &all, "eth_getBlockReceipts", hexutil.Uint64(block)); err != nil && !answered(err) {
			return Transaction{}, err
		}
		if i := slices.IndexFunc(all, func(r wireReceipt) bool { return r.Hash == t.Hash }); i >= 0 {
			served = &all[i]
		}
	}
	outcome, err := outcomeFrom(served, t.Hash)
	switch {
	case err != nil:
		return Transaction{}, err
	case outcome == nil:
		return Transaction{}, nodeErrorf("the node has %s in block %d, but gives no receipt for it", t.Hash, block)
	case outcome.Block != block:
		return Transaction{}, inTwoBlocks(t.Hash, block, outcome.Block)
	}
	if t.Receipt, err = c.confirm(ctx, t.Hash, outcome); err != nil {
		return Transaction{}, err
	}
	return t, nil
}

// confirm fetches the block that a receipt names, for its time and its list.
func (c *Client) confirm(ctx context.Context, hash common.Hash, outcome *Outcome) (*Receipt, error) {
	blocks, err := c.Blocks(ctx, []uint64{outcome.Block})
	if err != nil {
		return nil, err
	}
	return receiptIn(blocks[0], hash, outcome)
}

func receiptIn(block *Block, hash common.Hash, outcome *Outcome) (*Receipt, error) {
	if block == nil {
		return nil, blockMissing(hash, outcome.Block)
	}
	if !block.lists(hash) {
		return nil, notListed(hash, outcome.Block)
	}
	return &Receipt{Status: outcome.Status, Block: outcome.Block, BlockHash: block.Hash, Time: block.Time}, nil
}

func blockMissing(hash common.Hash, block uint64) error {
	return nodeErrorf("the node knows %s, but does not serve block %d to confirm it", hash, block)
}

func notListed(hash common.Hash, block uint64) error {
	return nodeErrorf("the node contradicts itself: it puts %s in block %d, which does not list it", hash, block)
}

func inTwoBlocks(hash common.Hash, one, other uint64) error {
	return nodeErrorf("the node contradicts itself: it puts %s in blocks %d and %d", hash, one, other)
}
