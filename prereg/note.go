package prereg

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ethereum/go-ethereum/common"
	"golang.org/x/text/unicode/norm"

	"github.com/stele-tools/stele/anchor"
	"github.com/stele-tools/stele/merkle"
)

// Note adds a signed statement. For each of its Nonces it keeps the
// transaction that spent it: one of strays, or else one found by a search.
func (p *Project) Note(ctx context.Context, note Note, strays ...common.Hash) (*Step, error) {
	return p.apply(ctx, func(step *Step) (_ *draft, err error) {
		r := step.Record
		if err := r.requireFrozen(); err != nil {
			return nil, err
		}
		if strings.TrimSpace(note.Text) == "" {
			return nil, refuse("a note needs text")
		}
		if note.Runs, err = cleanPaths(note.Runs); err != nil {
			return nil, err
		}
		if note.Files, err = cleanPaths(note.Files); err != nil {
			return nil, err
		}
		if step.resume(func(last *Entry) bool { return last.Kind == KindNote && last.says(note) }) {
			return nil, nil
		}
		step.warnOfUnknownNames(note)
		if len(note.Nonces)+len(strays) > 0 {
			err = p.attachStrays(ctx, step, &note, strays)
		}
		return &draft{Statement: Statement{Kind: KindNote, Note: note}}, err
	})
}

func (n Note) says(other Note) bool {
	return n.Text == other.Text && n.Check == other.Check && slices.Equal(n.Runs, other.Runs) && slices.Equal(n.Files, other.Files) &&
		(len(other.Nonces) == 0 || slices.Equal(n.Nonces, other.Nonces))
}

// cleanPaths gives typed names the spelling that leaves have.
func cleanPaths(typed []string) ([]string, error) {
	var paths []string
	for _, name := range typed {
		name = path.Clean(norm.NFC.String(filepath.ToSlash(name)))
		if err := merkle.CheckPath(name); err != nil {
			return nil, refuse("%w", err).WithHint("name runs and files relative to the data folder, as leaves.txt does")
		}
		paths = append(paths, name)
	}
	return paths, nil
}

// warnOfUnknownNames catches a typo, which would leave a finding undisclosed.
func (s *Step) warnOfUnknownNames(note Note) {
	paths := s.Record.Seals().Paths()
	for _, name := range slices.Concat(note.Runs, note.Files) {
		if !slices.ContainsFunc(paths, func(p string) bool { return p == name || strings.HasPrefix(p, name+"/") }) {
			s.warn("nothing named %s has been sealed; the note counts only if the name is exact", name)
		}
	}
}

func (p *Project) attachStrays(ctx context.Context, step *Step, note *Note, hashes []common.Hash) error {
	r, chain := step.Record, step.Record.Frozen().Anchor
	if chain == nil {
		return refuse("the manifest has no anchor, so there is no nonce to explain")
	}
	client, err := p.Witnesses.Chain(ctx, chain.ChainID)
	if err != nil && len(hashes) > 0 {
		return refuse("cannot fetch the transaction: %w", err)
	}
	for _, hash := range hashes {
		tx, err := client.Fetch(ctx, hash)
		if err != nil {
			return refuse("cannot fetch transaction %s: %w", hash, err)
		}
		if message, err := tx.Open(chain.ChainID); err != nil || message.From != chain.Account() || tx.Receipt == nil {
			return refuse("transaction %s is not a mined one from %s", hash, chain.Account())
		}
		note.Strays = append(note.Strays, tx)
		if !slices.Contains(note.Nonces, tx.Nonce) {
			note.Nonces = append(note.Nonces, tx.Nonce)
		}
	}
	for _, nonce := range note.Nonces {
		if _, known := note.Stray(nonce); known {
			continue
		}
		tx, searchErr := anchor.Transaction{}, err
		if err == nil {
			tx, searchErr = r.FindStray(ctx, client, nonce)
		}
		if searchErr != nil {
			step.warn("the transaction with nonce %d is not kept in the note (%v), so once the chain prunes nobody can check it; another note with --tx HASH keeps it", nonce, searchErr)
			continue
		}
		note.Strays = append(note.Strays, tx)
	}
	return nil
}

// Stray returns the transaction that the note keeps for a nonce.
func (n Note) Stray(nonce uint64) (anchor.Transaction, bool) {
	i := slices.IndexFunc(n.Strays, func(tx anchor.Transaction) bool { return tx.Nonce == nonce })
	if i < 0 {
		return anchor.Transaction{}, false
	}
	return n.Strays[i], true
}

// FindStray searches the chain for the address's transaction with a nonce,
// between the blocks of the record's transactions on either side.
func (r *Record) FindStray(ctx context.Context, client *anchor.Client, nonce uint64) (anchor.Transaction, error) {
	head, err := client.Head(ctx)
	if err != nil {
		return anchor.Transaction{}, err
	}
	first, last := uint64(0), head
	for _, e := range r.Entries {
		for _, tx := range e.Journal.Transactions {
			if tx.Receipt != nil && tx.Nonce < nonce {
				first = max(first, tx.Receipt.Block)
			} else if tx.Receipt != nil && tx.Nonce > nonce {
				last = min(last, tx.Receipt.Block)
			}
		}
	}
	return client.Find(ctx, r.Frozen().Anchor.Account(), nonce, first, last)
}
