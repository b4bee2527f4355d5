// Package anchor sends one message to an EVM chain, and looks one up.
//
// A message is the calldata of a transaction of value 0 from an address to
// itself. [Client.Send] gets it mined exactly once, across crashes and lost
// replies. [Transaction.Open] proves who signed what, with no network, and
// [Client.Look] asks a node when. Hashes and senders are recomputed from the
// signed bytes; inclusion, status and time can only be the node's word.
//
// A [Journal] lists the transactions signed for one message, oldest first:
//
//	{"transactions": [{
//	  "raw": "0x02f8…",
//	  "hash": "0x5c1e…",
//	  "nonce": 4,
//	  "signed_at_block": 1200,
//	  "receipt": {"status": 1, "block": 1201, "block_hash": "0x9a07…", "time": "2026-10-19T22:00:02Z"}
//	}]}
//
// raw is what eth_sendRawTransaction takes, and hash is its Keccak-256.
// signed_at_block is the chain's head when it was signed, so it is in no
// earlier block. receipt is absent until it is mined, and for good if its
// nonce went to another transaction. Status 0 is a failure that used up the
// nonce. time is the block's timestamp in UTC.
package anchor

import (
	"errors"
	"fmt"
	"math/big"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/core/types"
)

// A Journal holds every transaction signed for one message.
type Journal struct {
	Transactions []Transaction `json:"transactions"`
}

// A Transaction is signed bytes and what is claimed about them.
type Transaction struct {
	Raw           hexutil.Bytes `json:"raw"`
	Hash          common.Hash   `json:"hash"`
	Nonce         uint64        `json:"nonce"`
	SignedAtBlock uint64        `json:"signed_at_block"`
	Receipt       *Receipt      `json:"receipt,omitempty"`
}

// A Receipt is a node's word on where and when a transaction was mined.
type Receipt struct {
	Status    uint64      `json:"status"`
	Block     uint64      `json:"block"`
	BlockHash common.Hash `json:"block_hash"`
	Time      time.Time   `json:"time"`
}

// A Message is what a transaction's signature proves. To is nil for a contract creation.
type Message struct {
	From  common.Address
	To    *common.Address
	Value *big.Int
	Data  []byte
}

// Mined returns the transaction whose receipt has status 1, or nil.
func (j Journal) Mined() *Transaction {
	for i, t := range j.Transactions {
		if t.Receipt != nil && t.Receipt.Status == types.ReceiptStatusSuccessful {
			return &j.Transactions[i]
		}
	}
	return nil
}

// Open decodes Raw with no network, checks that Hash and Nonce are Raw's and
// that it is replay-protected for chainID, and recovers the sender.
func (t Transaction) Open(chainID uint64) (Message, error) {
	tx, err := t.decode()
	switch {
	case err != nil:
		return Message{}, err
	case tx.Hash() != t.Hash:
		return Message{}, fmt.Errorf("the signed bytes hash to %s, not %s", tx.Hash(), t.Hash)
	case tx.Nonce() != t.Nonce:
		return Message{}, fmt.Errorf("the signed bytes have nonce %d, not %d", tx.Nonce(), t.Nonce)
	case !tx.Protected():
		return Message{}, errors.New("the transaction is not replay-protected: it names no chain")
	}
	from, err := sender(tx, chainID)
	if err != nil {
		return Message{}, err
	}
	return Message{From: from, To: tx.To(), Value: tx.Value(), Data: tx.Data()}, nil
}

func (t Transaction) decode() (*types.Transaction, error) {
	tx := new(types.Transaction)
	if err := tx.UnmarshalBinary(t.Raw); err != nil {
		return nil, fmt.Errorf("the signed bytes are not a transaction: %w", err)
	}
	return tx, nil
}

func encode(tx *types.Transaction) (Transaction, error) {
	raw, err := tx.MarshalBinary()
	return Transaction{Raw: raw, Hash: tx.Hash(), Nonce: tx.Nonce()}, err
}

func sender(tx *types.Transaction, chainID uint64) (common.Address, error) {
	if chainID == 0 {
		return common.Address{}, errChainZero
	}
	id := new(big.Int).SetUint64(chainID)
	if tx.Protected() && tx.ChainId().Cmp(id) != 0 {
		return common.Address{}, fmt.Errorf("the transaction is signed for chain %.80s, not %d", tx.ChainId().String(), chainID)
	}
	from, err := types.Sender(types.LatestSignerForChainID(id), tx)
	if err != nil {
		return common.Address{}, fmt.Errorf("the transaction's signature is invalid: %w", err)
	}
	return from, nil
}
