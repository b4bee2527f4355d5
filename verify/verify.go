// Package verify checks a published study, and scores it from the very bytes
// that it checked.
//
// Most callers want [Dataset]. [Score] scores without checking, [Prove] and
// [CheckProof] deal with one file, and [Freeze] checks a registration that was
// made without stele.
//
// The author of a dataset is who is being checked. So nothing that can be
// recomputed is trusted, no URL is taken from it, and its frozen manifest, not
// what happens to be in its folder, decides which checks apply. Each check is
// in the file that has its id for a name.
package verify

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/stele-tools/stele/merkle"
	"github.com/stele-tools/stele/ots"
	"github.com/stele-tools/stele/prereg"
	"github.com/stele-tools/stele/verify/score"
	"github.com/stele-tools/stele/verify/season"
)

// Options are the user's choices. The zero value checks all that needs no
// flag, against the built-in witnesses.
type Options struct {
	Expect    []merkle.Hash // announced hashes: the manifest's, an entry's, or a root
	RecordDir string        // if the record is not in the dataset
	Repo      string        // a clone of the design repository, for the git check
	Chain     bool          // check every extract row against the game's chain
	Offline   bool          // open no connection
	Skip      []string      // ids of checks
	Witnesses prereg.Witnesses
	Progress  prereg.Progress
}

// A check is one named question about a study.
type check struct {
	id      string
	applies func(*audit) bool
	run     func(*audit, *findings) (summaryIfPassed string)
}

var checks = []check{
	{"identity", always, checkIdentity},
	{"record", always, checkRecord},
	{"signatures", always, checkSignatures},
	{"git", func(a *audit) bool { return a.repo != nil }, checkGit},
	{"anchors", hasAnchor, checkAnchors},
	{"history", hasAnchor, checkHistory},
	{"timestamps", hasManifest, checkTimestamps},
	{"seals", always, checkSeals},
	{"inventory", hasManifest, checkInventory},
	{"timing", hasManifest, checkTiming},
	{"amendments", hasManifest, checkAmendments},
	{"cohort", hasManifest, checkCohort},
	{"conformance", hasTelemetry, checkConformance},
	{"reconcile", hasTelemetry, checkReconcile},
	{"chain", func(a *audit) bool { return a.Chain && hasTelemetry(a) }, checkChain},
}

func always(*audit) bool { return true }

func hasManifest(a *audit) bool { return a.frozen != nil }

func hasAnchor(a *audit) bool { return hasManifest(a) && a.frozen.Anchor != nil }

func hasTelemetry(a *audit) bool {
	return hasManifest(a) && a.frozen.Data.Layout == prereg.LayoutKamiBench
}

// CheckIDs lists the checks in the order of the report.
func CheckIDs() []string {
	ids := make([]string, len(checks))
	for i, c := range checks {
		ids[i] = c.id
	}
	return ids
}

// ValidateCheckID refuses an id that no check has, and names the nearest.
func ValidateCheckID(id string) error {
	if slices.Contains(CheckIDs(), id) {
		return nil
	}
	return prereg.Errorf("", 0, "there is no check %.60q; did you mean %q?", id, prereg.Nearest(id, CheckIDs())).
		WithHint("the checks are %s", strings.Join(CheckIDs(), ", "))
}

var unskippable = []string{"record", "signatures", "seals"}

func (o *Options) validate() error {
	for _, id := range o.Skip {
		if slices.Contains(unskippable, id) {
			return prereg.Errorf("", 0, "the %s check cannot be skipped", id)
		} else if err := ValidateCheckID(id); err != nil {
			return err
		}
	}
	return nil
}

// An audit is all that is known of one study. The checks only read it.
type audit struct {
	ctx context.Context
	Options
	record *prereg.Record
	frozen *prereg.Manifest // nil if it is damaged
	repo   *repository

	chain   chainEvidence
	bitcoin []ots.Confirmation // by position in the record; nil if not asked

	witnessed  map[*prereg.Entry]witnessing
	amendments []Amendment

	files      *pass
	inventory  *inventory
	season     *season.Season
	measured   *season.Measurement
	rules      *score.Rules
	unscorable error
}

// Dataset runs every check on the dataset in dir, and scores it. A damaged
// dataset is a Result; an error means that there was nothing to judge.
func Dataset(ctx context.Context, dir string, options Options) (*Result, error) {
	if err := options.validate(); err != nil {
		return nil, err
	}
	a := &audit{ctx: ctx, Options: options}
	var err error
	if a.record, err = readRecord(dir, a.RecordDir); errors.Is(err, prereg.ErrNoRecord) && a.RecordDir == "" {
		return a.unrecorded(dir)
	} else if err != nil {
		return nil, err
	}
	if a.repo, err = openRepository(a.Repo); err != nil {
		return nil, err
	}
	result := &Result{}
	var witnesses, scoring sync.WaitGroup
	if a.frozen = a.record.Frozen(); a.frozen != nil {
		witnesses.Go(a.askWitnesses)
		if err = a.readData(dir); err == nil {
			a.rules, a.unscorable = compile(a.frozen)
			scoring.Go(func() { result.Scores = scoreSeason(a.record, a.frozen, a.rules, a.season, a.measured) })
		}
	}
	if witnesses.Wait(); err != nil {
		return nil, err
	}
	a.judge(result, checks) // no check reads the scores
	scoring.Wait()
	return result, ctx.Err()
}

// readRecord reads the record in recordDir, or else the dataset's own.
// recordDir may also be the folder that holds it.
func readRecord(dataset, recordDir string) (*prereg.Record, error) {
	if recordDir == "" {
		return prereg.ReadRecord(filepath.Join(dataset, prereg.RecordDir))
	}
	record, err := prereg.ReadRecord(filepath.Join(recordDir, prereg.RecordDir))
	if errors.Is(err, prereg.ErrNoRecord) {
		return prereg.ReadRecord(recordDir)
	}
	return record, err
}

// readData is the one pass: each file is hashed while it is parsed.
func (a *audit) readData(dir string) error {
	var beside sync.WaitGroup
	beside.Go(func() { a.inventory = readInventory(dir) })
	listing, err := a.frozen.Data.List(dir)
	if beside.Wait(); err != nil {
		return err
	}
	a.files = newPass(a.ctx, dir, listing, a.record.Seals(), a.inventory, a.Progress)
	if a.season, err = season.Read(a.ctx, a.files.source(a.frozen.Data), a.frozen); err != nil {
		return err
	}
	a.files.hashTheRest()
	a.measured = a.season.Measure(a.frozen, replacedIn(a.record))
	return a.ctx.Err()
}

// judge runs those of the checks that apply, and gives the verdict.
func (a *audit) judge(result *Result, checks []check) {
	if a.record != nil {
		a.witnessed = a.witnessings()
		a.amendments = a.listAmendments()
	}
	for _, c := range checks {
		if !c.applies(a) {
			continue
		}
		f := &findings{}
		summary := ""
		if slices.Contains(a.Skip, c.id) {
			f.skip("left out with --skip")
		} else {
			summary = c.run(a, f)
		}
		if a.record != nil {
			f.disclose(c.id, a.record)
		}
		result.Checks = append(result.Checks, f.conclude(c.id, summary))
	}
	if a.record != nil {
		a.describe(result)
	}
	result.conclude(a.Witnesses.Stamps.Network == ots.Regtest)
}
