package anchor

import (
	"context"
	"fmt"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
)

// An Inclusion is how a node's view compares with a saved transaction.
type Inclusion string

const (
	// Included means that a block lists the transaction, as recorded if a receipt was.
	Included Inclusion = "included"
	// Pruned means that the node has forgotten the transaction and its recorded block.
	Pruned Inclusion = "pruned"
	// Unseen means that neither the record nor the node has a receipt, or
	// that the recorded block is past the node's head.
	Unseen Inclusion = "unseen"
	// Contradicted means that the recorded block lacks the transaction, or
	// that the node gives another status, block number or time.
	Contradicted Inclusion = "contradicted"
)

// A Sighting is a node's word on a saved transaction.
type Sighting struct {
	Inclusion Inclusion
	// Receipt is the node's. It is set when Included, and when Contradicted
	// by a block that lists the transaction.
	Receipt *Receipt
	// Reason says what differs, when Contradicted.
	Reason string
}

// A view is what the node serves about one saved transaction. Nil means null.
type view struct {
	transaction   *wireTransaction
	outcome       *Outcome
	recordedBlock *Block
	pastHead      bool
}

// Look asks the node about a saved transaction. A node that contradicts
// itself, or gives other bytes or another block than was asked for, causes an
// error: that says nothing for or against the record.
//
// Block hashes are not compared, since Yominet's indexer makes them up. If the
// node has the block but no receipt, the status is the recorded one.
func (c *Client) Look(ctx context.Context, t Transaction) (Sighting, error) {
	if _, err := t.Open(c.chainID); err != nil {
		return Sighting{}, err
	}
	v, err := c.view(ctx, t)
	switch {
	case err != nil:
		return Sighting{}, err
	case v.outcome != nil:
		return c.lookByReceipt(ctx, t, v)
	case t.Receipt == nil || v.pastHead:
		return Sighting{Inclusion: Unseen}, nil
	case v.recordedBlock != nil:
		return lookByBlock(t, v)
	case v.transaction != nil:
		return Sighting{}, blockMissing(t.Hash, t.Receipt.Block)
	}
	return Sighting{Inclusion: Pruned}, nil
}

// view asks for everything in one batch, so that the nulls of a pruned transaction share their retries.
func (c *Client) view(ctx context.Context, t Transaction) (v view, err error) {
	var receipt *wireReceipt
	var block *wireBlock[common.Hash]
	queries := []query{transactionQuery(&v.transaction, t.Hash), receiptQuery(&receipt, t.Hash)}
	if t.Receipt != nil {
		head, err := c.Head(ctx)
		if err != nil {
			return view{}, err
		}
		if v.pastHead = t.Receipt.Block > head; !v.pastHead {
			queries = append(queries, blockQuery(&block, hexutil.EncodeUint64(t.Receipt.Block)))
		}
	}
	if err := c.ask(ctx, nullTries, queries...); err != nil {
		return view{}, err
	}
	if v.transaction != nil {
		if _, _, err := v.transaction.verify(t.Hash, c.chainID); err != nil {
			return view{}, err
		}
	}
	if block != nil {
		if v.recordedBlock, err = blockFrom(block, t.Receipt.Block); err != nil {
			return view{}, err
		}
	}
	v.outcome, err = outcomeFrom(receipt, t.Hash)
	return v, err
}

// labelledBlock returns the block that the transaction object names, if it names one.
func (v view) labelledBlock() (uint64, bool) {
	if v.transaction == nil || v.transaction.Block == nil {
		return 0, false
	}
	return uint64(*v.transaction.Block), true
}

func (c *Client) lookByReceipt(ctx context.Context, t Transaction, v view) (Sighting, error) {
	if labelled, ok := v.labelledBlock(); ok && labelled != v.outcome.Block {
		return Sighting{}, inTwoBlocks(t.Hash, labelled, v.outcome.Block)
	}
	var served *Receipt
	var err error
	switch {
	case v.recordedBlock != nil && v.outcome.Block == t.Receipt.Block:
		served, err = receiptIn(v.recordedBlock, t.Hash, v.outcome)
	case v.recordedBlock != nil && v.recordedBlock.lists(t.Hash):
		err = inTwoBlocks(t.Hash, t.Receipt.Block, v.outcome.Block)
	default:
		served, err = c.confirm(ctx, t.Hash, v.outcome)
	}
	if err != nil {
		return Sighting{}, err
	}
	return compare(t.Receipt, served), nil
}

func lookByBlock(t Transaction, v view) (Sighting, error) {
	recorded, listed := t.Receipt, v.recordedBlock.lists(t.Hash)
	labelled, ok := v.labelledBlock()
	switch {
	case ok && listed && labelled != recorded.Block:
		return Sighting{}, inTwoBlocks(t.Hash, labelled, recorded.Block)
	case ok && !listed && labelled == recorded.Block:
		return Sighting{}, notListed(t.Hash, labelled)
	case !listed:
		return Sighting{Inclusion: Contradicted, Reason: fmt.Sprintf("the recorded block %d does not hold the transaction", recorded.Block)}, nil
	}
	served := &Receipt{Status: recorded.Status, Block: recorded.Block, BlockHash: v.recordedBlock.Hash, Time: v.recordedBlock.Time}
	return compare(recorded, served), nil
}

func compare(recorded, served *Receipt) Sighting {
	var reason string
	switch {
	case recorded == nil:
	case served.Block != recorded.Block:
		reason = fmt.Sprintf("the node has the transaction in block %d, not the recorded block %d", served.Block, recorded.Block)
	case served.Status != recorded.Status:
		reason = fmt.Sprintf("the node gives status %d, not the recorded status %d", served.Status, recorded.Status)
	case !served.Time.Equal(recorded.Time):
		reason = fmt.Sprintf("the node dates block %d at %s, not the recorded %s",
			served.Block, served.Time.Format(time.RFC3339), recorded.Time.UTC().Format(time.RFC3339Nano))
	}
	if reason != "" {
		return Sighting{Inclusion: Contradicted, Receipt: served, Reason: reason}
	}
	return Sighting{Inclusion: Included, Receipt: served}
}
