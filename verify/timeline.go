package verify

import (
	"slices"
	"time"

	"github.com/ethereum/go-ethereum/common"

	"github.com/stele-tools/stele/anchor"
	"github.com/stele-tools/stele/merkle"
	"github.com/stele-tools/stele/ots"
	"github.com/stele-tools/stele/prereg"
)

// An Entry is an entry of the record, with what the witnesses say of it.
type Entry struct {
	prereg.Statement
	SHA256      merkle.Hash  `json:"sha256"`
	Witnessed   time.Time    `json:"witnessed,omitzero"` // the earliest time fetched for this entry or a later one
	WitnessedBy string       `json:"witnessed_by,omitzero"`
	Chain       *Transaction `json:"chain,omitzero"`
	Bitcoin     *Stamp       `json:"bitcoin,omitzero"`
}

// A Transaction is an entry's anchor.
type Transaction struct {
	Hash      common.Hash      `json:"hash"`
	Block     uint64           `json:"block"`
	Inclusion anchor.Inclusion `json:"inclusion,omitzero"` // empty if no node was asked
	Time      time.Time        `json:"time,omitzero"`      // only if a node gave it
	URL       string           `json:"url,omitzero"`       // of a built-in explorer
}

// A Stamp is the state of an entry's receipt.
type Stamp struct {
	State ots.State `json:"state"`
	Block ots.Block `json:"block,omitzero"`
}

// describe adds the record's side of a result.
func (a *audit) describe(result *Result) {
	result.ManifestSHA256, result.Amendments = a.frozenHash(), a.amendments
	for i, e := range a.record.Entries {
		entry := Entry{Statement: e.Statement, SHA256: e.Hash, Witnessed: a.witnessed[e].earliest.at, WitnessedBy: a.witnessed[e].earliest.witness}
		if hasAnchor(a) {
			entry.Chain = a.describeAnchor(a.chain.attempts[i])
		}
		switch {
		case e.Receipt == nil:
		case a.bitcoin != nil:
			entry.Bitcoin = &Stamp{a.bitcoin[i].State, a.bitcoin[i].Block}
		case e.Receipt.Complete():
			entry.Bitcoin = &Stamp{State: ots.Unchecked}
		default:
			entry.Bitcoin = &Stamp{State: ots.Pending}
		}
		result.Entries = append(result.Entries, entry)
	}
	if a.files == nil {
		return
	}
	if a.repo == nil {
		result.Unchecked = append(result.Unchecked, "git: the commits that the record names (--repo DIR)")
	}
	if !a.Chain && hasTelemetry(a) {
		result.Unchecked = append(result.Unchecked, "chain: the extracts against the game's chain (--chain)")
	}
}

func (a *audit) describeAnchor(attempts []*attempt) *Transaction {
	i := slices.IndexFunc(attempts, (*attempt).succeeded)
	if i < 0 {
		return nil
	}
	t := attempts[i]
	tx := &Transaction{Hash: t.Hash, Block: t.mined().Block, Inclusion: t.Inclusion}
	if t.seen() != nil {
		tx.Time = t.seen().Time
	}
	if network, known := anchor.Known(a.frozen.Anchor.ChainID); known {
		tx.URL = network.TxURL(t.Hash)
	}
	return tx
}
