package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stele-tools/stele/verify"
)

// Vouched reports whether the checks stand behind the scores.
func (p page) Vouched() bool { return p.Verdict == verify.Verified || p.Verdict == verify.Qualified }

// Troubles are the checks that failed, and then those that are unknown.
func (p page) Troubles() []verify.Check {
	var troubles []verify.Check
	for _, status := range []verify.Status{verify.Fail, verify.Unknown} {
		for _, c := range p.Checks {
			if c.Status == status {
				troubles = append(troubles, c)
			}
		}
	}
	return troubles
}

// Untimed says why no time is proven, if none is.
func (p page) Untimed() string {
	switch timing, ran := p.Check("timing"); {
	case p.Regtest:
		return "this is a rehearsal"
	case !ran || timing.Status == verify.Skipped:
		return "the timing check was skipped, and the times inside a record are only claims"
	case len(p.Entries) == 0 || p.Entries[0].Witnessed.IsZero():
		return "no witness gave a time"
	case !p.Entries[0].Witnessed.Before(p.Launch):
		return "no registered run has started"
	}
	return ""
}

// A proof is what a verdict that vouches for the scores does and does not show. Each is a clause after "that".
type proof struct{ Shown, NotShown []string }

// Proof is worded from the checks, since a skipped one proves nothing.
func (p page) Proof() proof {
	var result proof
	claim := func(clause, unless string, checks ...string) {
		var disclosed []string
		for _, id := range checks {
			c, _ := p.Check(id)
			if c.Status == verify.Disclosed {
				disclosed = append(disclosed, id)
			} else if c.Status != verify.Pass && unless == "" {
				unless = "the " + id + " check was skipped"
			}
		}
		switch {
		case unless != "":
			result.NotShown = append(result.NotShown, clause+": "+unless)
		case len(disclosed) > 0:
			result.Shown = append(result.Shown, clause+", but for what is disclosed under "+strings.Join(disclosed, " and "))
		default:
			result.Shown = append(result.Shown, clause)
		}
	}
	const fixed = "the design and the hypotheses were fixed before launch"
	if p.Untimed() != "" {
		result.NotShown = append(result.NotShown, fixed, "the data existed on the days that it claims")
	} else {
		result.Shown = append(result.Shown, fixed) // a late freeze cannot be disclosed
		if hasSessions(p.Result) && p.Manifest.Data.MaxLag.Duration > 0 {
			claim(fmt.Sprintf("telemetry and transcripts were witnessed within %s of their own dates", p.Manifest.Data.MaxLag), "", "timing")
		} else {
			claim("the data was sealed promptly", "it is held to no deadline")
		}
	}
	claim("the published data is, byte for byte, what the manifest’s key sealed", "", "record", "signatures", "seals", "inventory")
	claim("the runs are those of the registered cohort", "", "cohort")
	if hasSessions(p.Result) {
		claim("their logs keep to the design and agree with themselves", "", "conformance", "reconcile")
	}
	if len(p.Hypotheses) > 0 {
		claim("the outcomes follow from the sealed data under the frozen rules", "", "seals")
	}
	result.NotShown = slices.Concat(result.NotShown, p.beyondProof())
	return result
}

// beyondProof is what no check can show.
func (p page) beyondProof() []string {
	truth := "the data was true when first sealed"
	if chain, _ := p.Check("chain"); chain.Status == verify.Pass {
		truth += ", except where the chain confirms it"
	}
	if hasSessions(p.Result) {
		truth += ", or that the ledger is right"
	}
	return []string{
		truth,
		"no other runs were started and dropped before the first seal",
		"there was no other registration or history: only hashes posted in public at the time show that",
	}
}
