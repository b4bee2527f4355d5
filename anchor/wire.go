package anchor

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/core/types"
)

// These are the parts of a node's replies that are used. go-ethereum's own
// types demand fields and header hashes that not every chain gets right.

// lastSecond ends the year 9999, past which a time cannot be written to a journal.
const lastSecond = 253402300799

// A wireBlock lists its transactions as hashes, or whole.
type wireBlock[T common.Hash | json.RawMessage] struct {
	Number       *hexutil.Uint64 `json:"number"`
	Hash         common.Hash     `json:"hash"`
	Timestamp    *hexutil.Uint64 `json:"timestamp"`
	BaseFee      *hexutil.Big    `json:"baseFeePerGas"`
	Transactions []T             `json:"transactions"`
}

func (b *wireBlock[T]) check(asked uint64) error {
	switch {
	case b.Number == nil || b.Timestamp == nil || b.Transactions == nil || *b.Timestamp > lastSecond:
		return nodeErrorf("the node's block %d lacks a valid number, time or transaction list", asked)
	case uint64(*b.Number) != asked:
		return nodeErrorf("the node gave block %d when asked for block %d", *b.Number, asked)
	}
	return nil
}

func (b *wireBlock[T]) time() time.Time {
	return time.Unix(int64(*b.Timestamp), 0).UTC()
}

// blockFrom checks the reply to a request for a block. Null gives nil.
func blockFrom(b *wireBlock[common.Hash], asked uint64) (*Block, error) {
	// Yominet has no block 0, and gives block 1 for it.
	if b == nil || (asked == 0 && b.Number != nil && *b.Number == 1) {
		return nil, nil
	}
	if err := b.check(asked); err != nil {
		return nil, err
	}
	return &Block{Hash: b.Hash, Time: b.time(), Transactions: b.Transactions}, nil
}

func (b *Block) lists(hash common.Hash) bool {
	return slices.Contains(b.Transactions, hash)
}

type wireReceipt struct {
	Hash     common.Hash     `json:"transactionHash"`
	Status   *hexutil.Uint64 `json:"status"`
	Block    *hexutil.Uint64 `json:"blockNumber"`
	GasUsed  *hexutil.Uint64 `json:"gasUsed"`
	GasPrice *hexutil.Big    `json:"effectiveGasPrice"`
	From     common.Address  `json:"from"`
	To       *common.Address `json:"to"` // null for a contract's creation
}

// outcomeFrom checks the reply to a request for a receipt. Null or pending gives nil.
func outcomeFrom(r *wireReceipt, asked common.Hash) (*Outcome, error) {
	switch {
	case r == nil:
		return nil, nil
	case r.Hash != asked:
		return nil, nodeErrorf("the node gave the receipt of %s when asked for that of %s", r.Hash, asked)
	case r.Block == nil:
		return nil, nil
	case r.Status == nil || *r.Status > 1 || r.GasUsed == nil:
		return nil, nodeErrorf("the node's receipt of %s lacks a valid status or the gas used", asked)
	}
	outcome := &Outcome{Status: uint64(*r.Status), Block: uint64(*r.Block), GasUsed: uint64(*r.GasUsed), GasPrice: r.GasPrice.ToInt(), From: r.From}
	if r.To != nil {
		outcome.To = *r.To
	}
	return outcome, nil
}

// A wireTransaction holds the node's labels, and the whole object to check them against.
type wireTransaction struct {
	Hash   common.Hash     `json:"hash"`
	Nonce  hexutil.Uint64  `json:"nonce"`
	Block  *hexutil.Uint64 `json:"blockNumber"` // nil while pending
	object json.RawMessage
}

func (w *wireTransaction) UnmarshalJSON(object []byte) error {
	type labels wireTransaction
	w.object = slices.Clone(object)
	return json.Unmarshal(object, (*labels)(w))
}

// verify rebuilds the signed bytes, requires them to have the given hash and recovers their sender.
func (w *wireTransaction) verify(hash common.Hash, chainID uint64) (Transaction, common.Address, error) {
	tx := new(types.Transaction)
	if tx.UnmarshalJSON(w.object) != nil {
		return Transaction{}, common.Address{}, nodeErrorf("what the node gives under hash %s is not a signed transaction of a known type", hash)
	}
	if tx.Hash() != hash {
		return Transaction{}, common.Address{}, nodeErrorf("the node gives other bytes under hash %s: they hash to %s", hash, tx.Hash())
	}
	from, senderErr := sender(tx, chainID)
	t, encodeErr := encode(tx)
	if err := errors.Join(senderErr, encodeErr); err != nil {
		return Transaction{}, common.Address{}, fmt.Errorf("transaction %s: %w", hash, err)
	}
	return t, from, nil
}

func blockQuery[T common.Hash | json.RawMessage](result **wireBlock[T], block string) query {
	_, whole := any(result).(**wireBlock[json.RawMessage])
	return query{result, "eth_getBlockByNumber", []any{block, whole}}
}

func receiptQuery(result **wireReceipt, hash common.Hash) query {
	return query{result, "eth_getTransactionReceipt", []any{hash}}
}

func transactionQuery(result **wireTransaction, hash common.Hash) query {
	return query{result, "eth_getTransactionByHash", []any{hash}}
}
