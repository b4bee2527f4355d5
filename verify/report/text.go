package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/fatih/color"

	"github.com/stele-tools/stele/prereg"
	"github.com/stele-tools/stele/verify"
	"github.com/stele-tools/stele/verify/score"
)

// Result writes the verdict, a line for each check and a line for each
// hypothesis. Scores alone come with the runs and what else is described.
func (t *Terminal) Result(r *verify.Result) {
	t.verdict(r)
	if r.Title != "" {
		t.Line("%s", r.Title)
	}
	if !r.ManifestSHA256.IsZero() {
		t.Line("manifest SHA-256 %s", r.ManifestSHA256)
	}
	if !r.ProvenTime.IsZero() {
		t.Line("earliest proven time: %s", r.ProvenTime.UTC().Format(time.RFC3339))
	}
	if len(r.Checks) > 0 {
		t.Heading("Checks")
	}
	for _, c := range r.Checks {
		t.Check(c)
	}
	for _, unchecked := range r.Unchecked {
		t.Line("  not asked  %s", unchecked)
	}
	t.Hypotheses(r.Hypotheses, r.EvidenceTier)
	t.notes(r.Entries)
	if r.Verdict == verify.Unverified {
		t.runs(r)
		t.described(r)
	} else if len(r.Runs) > 0 {
		t.write("")
		t.Line("%s", runsInBrief(r))
	}
}

func (t *Terminal) verdict(r *verify.Result) {
	t.write(fmt.Sprintf("%s (%s)", t.paint(string(r.Verdict), append(colours[string(r.Verdict)], color.Bold)...), Clean(r.Summary)))
}

// notes shows every note, since one that discloses no finding stands nowhere else.
func (t *Terminal) notes(entries []verify.Entry) {
	notes := slices.DeleteFunc(slices.Clone(entries), func(e verify.Entry) bool { return e.Kind != prereg.KindNote })
	if len(notes) > 0 {
		t.Heading("The maintainers' notes")
	}
	for _, note := range notes {
		t.Line("  %s  %.500s", note.Name(), note.Text)
	}
}

// Check writes a check's line, and its findings below it.
func (t *Terminal) Check(c verify.Check) {
	const indent, mostOthers = "               ", 8
	t.write(fmt.Sprintf("  %s  %s %s", t.word(string(c.Status), len(verify.Disclosed)), pad(c.ID, len("conformance")+1), Clean(c.Summary)))
	for _, f := range c.Findings {
		t.Line("%s- %s", indent[2:], sentence(f))
		for _, other := range f.Others[:min(len(f.Others), mostOthers)] {
			t.Line("%salso %s", indent, cmp.Or(other.Where(), other.Message))
		}
		if len(f.Others) > mostOthers {
			t.Line("%sand %d more, which --json lists", indent, len(f.Others)-mostOthers)
		}
		for line := range strings.Lines(f.Difference) {
			t.Line("%s| %s", indent, line)
		}
		if f.DisclosedBy != "" {
			t.Line("%sthe maintainers say, in %s", indent, f.DisclosedBy)
		}
		if f.Hint != "" {
			t.Line("%shint: %s", indent, f.Hint)
		}
	}
	for _, remark := range c.Remarks {
		t.write(t.paint(indent[2:]+Clean(remark), color.Faint))
	}
}

// sentence joins a finding's place and its message.
func sentence(f verify.Finding) string {
	if f.Path == "" {
		return f.Message
	}
	return f.Where() + ": " + f.Message
}

// Hypotheses writes a line for each, with its numbers and whether another reading disagrees.
func (t *Terminal) Hypotheses(hypotheses []score.Hypothesis, evidenceTier string) {
	if len(hypotheses) == 0 {
		return
	}
	t.Heading("Hypotheses (evidence tier: %s)", tierOf(evidenceTier))
	idWidth, titleWidth, outcomeWidth := 0, 0, 0
	for _, h := range hypotheses {
		idWidth, titleWidth = max(idWidth, utf8.RuneCountInString(h.ID)), max(titleWidth, utf8.RuneCountInString(h.Title))
		outcomeWidth = max(outcomeWidth, len(h.Outcome))
	}
	for _, h := range hypotheses {
		t.write(fmt.Sprintf("  %s  %s  %s  %s", pad(Clean(h.ID), min(idWidth, 20)), t.word(string(h.Outcome), outcomeWidth),
			pad(Clean(h.Title), min(titleWidth, 30)), Clean(numbers(h.Reading)+agreement(h))))
	}
}

func tierOf(evidenceTier string) string { return cmp.Or(evidenceTier, "not stated") }

// numbers gives a reading's statistics, or why it has none.
func numbers(r score.Reading) string {
	if r.Outcome == score.Undecided {
		return r.Reason
	} else if r.Method != "" {
		return fmt.Sprintf("%s (%s)", r.Stats, r.Method)
	}
	return r.Stats.String()
}

func agreement(h score.Hypothesis) string {
	var dissent []string
	for _, r := range h.Dissent() {
		dissent = append(dissent, fmt.Sprintf("%s %s", r.ID, r.Outcome))
	}
	switch {
	case len(dissent) > 0:
		return "; another reading disagrees: " + strings.Join(dissent, ", ")
	case len(h.Readings) > 0 && h.Outcome != score.Undecided:
		return "; every reading agrees"
	}
	return ""
}
