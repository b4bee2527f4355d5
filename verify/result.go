package verify

import (
	"fmt"
	"strings"
	"time"

	"github.com/stele-tools/stele/merkle"
)

// A Status is what one check, or one finding, comes to.
type Status string

// The statuses. Unknown means that something could not be checked.
const (
	Pass      Status = "pass"
	Skipped   Status = "skipped"
	Disclosed Status = "disclosed"
	Unknown   Status = "unknown"
	Fail      Status = "fail"
)

// gravity orders the statuses, gravest first.
var gravity = []Status{Fail, Unknown, Disclosed, Skipped, Pass}

// A Verdict is what all the checks come to. No hypothesis changes it.
type Verdict string

// The verdicts.
const (
	Verified   Verdict = "verified"   // every check passed
	Qualified  Verdict = "qualified"  // the same, but for some that are disclosed or skipped
	Incomplete Verdict = "incomplete" // nothing is shown to be wrong, and something is unknown
	Failed     Verdict = "failed"     // a check failed
	Unverified Verdict = "unverified" // scores alone: no check was run
)

// A Result is the whole case: the checks, the record as witnessed, and the scores.
type Result struct {
	Verdict        Verdict     `json:"verdict"`
	Summary        string      `json:"summary"` // names the checks that did not pass
	Regtest        bool        `json:"bitcoin_regtest,omitzero"`
	ManifestSHA256 merkle.Hash `json:"manifest_sha256,omitzero"`
	Checks         []Check     `json:"checks"`
	Unchecked      []string    `json:"unchecked,omitempty"`  // what was not asked for
	ProvenTime     time.Time   `json:"proven_time,omitzero"` // of a proof's file, or of a freeze made without stele
	Entries        []Entry     `json:"entries,omitempty"`
	Amendments     []Amendment `json:"amendments,omitempty"`
	Scores
}

// A Check is one named question, with its answer.
type Check struct {
	ID       string    `json:"id"`
	Status   Status    `json:"status"`
	Summary  string    `json:"summary"`
	Findings []Finding `json:"findings"`
	Remarks  []string  `json:"remarks,omitempty"` // worth knowing, and no fault
}

// A Finding is one thing that keeps a check from passing. Its Message is a
// sentence whose subject is Path, if there is one.
type Finding struct {
	Status      Status    `json:"status"`
	Path        string    `json:"path"`
	Line        int       `json:"line,omitzero"`
	Run         string    `json:"run,omitzero"`
	Entry       string    `json:"entry,omitzero"` // the first seal that it breaks, or the like
	Day         int       `json:"day,omitzero"`
	Message     string    `json:"message"`
	Hint        string    `json:"hint,omitzero"`
	Difference  string    `json:"difference,omitzero"`   // of an amendment, as a unified diff
	DisclosedBy string    `json:"disclosed_by,omitzero"` // the note, and what it says
	Others      []Finding `json:"others,omitempty"`      // with the same cause

	cause     string // findings that share one are grouped
	excusable bool   // a note may disclose it
}

// Where returns the finding's path and line, or "".
func (f Finding) Where() string {
	if f.Line > 0 {
		return fmt.Sprintf("%s:%d", f.Path, f.Line)
	}
	return f.Path
}

// Check returns the check with an id, if it was run.
func (r *Result) Check(id string) (Check, bool) {
	for _, c := range r.Checks {
		if c.ID == id {
			return c, true
		}
	}
	return Check{}, false
}

func (r *Result) conclude(regtest bool) {
	ids := map[Status][]string{}
	for _, c := range r.Checks {
		ids[c.Status] = append(ids[c.Status], c.ID)
	}
	switch {
	case len(ids[Fail]) > 0:
		r.Verdict = Failed
	case len(ids[Unknown]) > 0:
		r.Verdict = Incomplete
	case len(ids[Pass]) < len(r.Checks):
		r.Verdict = Qualified
	default:
		r.Verdict = Verified
	}
	var parts []string
	for _, status := range gravity {
		if status != Pass && len(ids[status]) > 0 {
			parts = append(parts, fmt.Sprintf("%s: %s", status, strings.Join(ids[status], ", ")))
		}
	}
	if r.Summary = strings.Join(parts, "; "); r.Verdict == Verified {
		r.Summary = fmt.Sprintf("all %d checks passed", len(r.Checks))
	}
	if r.Regtest = regtest; regtest {
		r.Summary += "; on Bitcoin regtest, whose blocks prove no time"
	}
}
