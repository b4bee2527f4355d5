package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/stele-tools/stele/prereg"
	"github.com/stele-tools/stele/verify"
	"github.com/stele-tools/stele/verify/score"
	"github.com/stele-tools/stele/verify/season"
)

// An Explanation is all that an auditor needs to redo a hypothesis or a run by hand.
type Explanation struct {
	Verdict  verify.Verdict     `json:"verdict"`
	ID       string             `json:"id"`
	Readings []ExplainedReading `json:"readings,omitempty"` // of a hypothesis: the frozen rule first
	Run      *season.Measured   `json:"run,omitzero"`
	Evidence []Evidence         `json:"evidence"`

	result     *verify.Result
	hypothesis score.Hypothesis
}

// An ExplainedReading is a reading with its rule and its working.
type ExplainedReading struct {
	score.Reading
	Settings []score.Setting `json:"rule"`
	Shown    score.Working   `json:"working"`
}

// Evidence is the lines behind one run's counted quests and repeats.
type Evidence struct {
	Run     string          `json:"run"`
	Quests  []season.Place  `json:"quests,omitempty"`
	Repeats []season.Repeat `json:"repeats,omitempty"`
}

// Explain finds a hypothesis or a run by its id or name.
func Explain(r *verify.Result, id string) (*Explanation, error) {
	x := &Explanation{Verdict: r.Verdict, ID: id, result: r}
	var known []string
	for _, h := range r.Hypotheses {
		known = append(known, h.ID)
	}
	for _, run := range r.Runs {
		known = append(known, run.Name)
	}
	i := slices.Index(known, id)
	if i < 0 {
		i = slices.IndexFunc(known, func(name string) bool { return strings.EqualFold(name, strings.TrimRight(id, `/\`)) })
	}
	switch {
	case i < 0:
		return nil, prereg.Errorf("", 0, "there is no hypothesis or run %.60q; did you mean %q?", id, prereg.Nearest(id, known))
	case i >= len(r.Hypotheses):
		x.Run = r.Runs[i-len(r.Hypotheses)]
		x.Evidence = []Evidence{{x.Run.Name, x.Run.Quests, x.Run.Repeats()}}
	default:
		x.explainHypothesis(r.Hypotheses[i])
	}
	x.ID = known[i]
	return x, nil
}

func (x *Explanation) explainHypothesis(h score.Hypothesis) {
	x.hypothesis = h
	reads := map[string]bool{}
	for _, reading := range append([]score.Reading{h.Reading}, h.Readings...) {
		x.Readings = append(x.Readings, ExplainedReading{reading, score.Settings(reading.Rule), reading.Working})
		for _, metric := range reading.Working.Metrics {
			reads[season.CountedFrom(metric)] = true
		}
		// A class of repeats counts those within a session.
		reads["session_repeats"] = reads["session_repeats"] || reading.Rule.Across != ""
	}
	for _, run := range x.result.Runs {
		e := Evidence{Run: run.Name, Repeats: slices.DeleteFunc(run.Repeats(), func(r season.Repeat) bool { return !reads[r.Metric] })}
		if reads["quests"] {
			e.Quests = run.Quests
		}
		if run.Scored && len(e.Quests)+len(e.Repeats) > 0 {
			x.Evidence = append(x.Evidence, e)
		}
	}
}

// Explanation writes an explanation.
func (t *Terminal) Explanation(x *Explanation) {
	r := x.result
	t.verdict(r)
	t.Line("manifest SHA-256 %s, evidence tier: %s", r.ManifestSHA256, tierOf(r.EvidenceTier))
	if hasSessions(r) {
		t.Line("launch %s; what counts lies in the %d days from then, and not after its run's end", r.Launch.Format(time.RFC3339Nano), r.Days)
	}
	if x.Run != nil {
		t.explainRun(r, x.Run)
	} else {
		t.explainHypothesis(x)
	}
	for _, e := range x.Evidence {
		t.evidence(e)
	}
}

func (t *Terminal) explainHypothesis(x *Explanation) {
	h := x.hypothesis
	t.Heading("%s %s: %s", h.ID, h.Title, h.Outcome)
	t.Line("%s", h.Claim)
	for i, reading := range x.Readings {
		if i == 0 {
			t.Heading("The frozen rule")
		} else {
			t.Heading("Reading %s: %s", reading.ID, reading.Outcome)
		}
		for _, setting := range reading.Settings {
			if i == 0 || !slices.Contains(x.Readings[0].Settings, setting) {
				t.Line("  %s: %s", setting.Key, setting.Value)
			}
		}
		if w := reading.Working; len(w.Rows) > 0 && (i == 0 || !slices.EqualFunc(w.Rows, h.Working.Rows, slices.Equal)) {
			t.write("")
			t.Table(w.Columns, w.Rows)
		}
		t.write("")
		for n, step := range reading.Working.Steps {
			t.Line("  %d. %s", n+1, step)
		}
		if reading.Outcome == score.Undecided {
			t.Line("  It is undecided: %s.", reading.Reason)
		}
	}
}

func (t *Terminal) explainRun(r *verify.Result, run *season.Measured) {
	t.Heading("%s, a run of %s", run.Name, run.Model)
	if !run.Scored {
		t.Line("It is not scored: %s.", run.LeftOut)
	}
	if hasSessions(r) && run.Data.Intact() {
		t.Line("It ended at %s, stopped by: %s. Downtime: %s. Sessions: %d.", run.Data.End(), cmp.Or(string(run.StoppedBy), "nothing yet"), downtime(run), run.Sessions)
	}
	if run.QuestsUnconfirmed {
		t.Line("Its quests come from telemetry, and are not confirmed on chain.")
	}
	header, rows := []string{"metric", "value"}, [][]string(nil)
	if len(run.Daily) > 0 {
		header = append(header, "at the end of each day")
	}
	for _, m := range r.Metrics {
		var days []string
		for _, value := range run.Daily[m.Name] {
			days = append(days, short(value))
		}
		rows = append(rows, []string{m.Name, cmp.Or(run.Metrics[m.Name].String(), "missing"), strings.Join(days, " "), cmp.Or(run.Missing[m.Name], m.Bound)})
	}
	t.write("")
	t.Table(header, rows)
	for _, class := range slices.Sorted(maps.Keys(run.Classes)) {
		t.Line("  mistakes in the class %s: %d", class, run.Classes[class])
	}
	if len(run.SessionsLeftOut) > 0 {
		t.Heading("Sessions left out of the call metrics")
	}
	for _, s := range run.SessionsLeftOut {
		t.Line("  session %d: %s", s.Session, s.Reason)
	}
	if len(run.Uncounted) > 0 {
		t.Heading("Ledger rows that did not count")
	}
	for _, u := range run.Uncounted {
		t.Line("  %s: %s %s of %s in all, at %s:%s", u.Reason, u.Amount, u.Currency, u.Kind, u.File, joinNumbers(u.Lines))
	}
}

func joinNumbers(numbers []int) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(numbers), "[]"), " ", ", ")
}

func place(p season.Place) string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

func (t *Terminal) evidence(e Evidence) {
	var quests, repeats [][]string
	for i, q := range e.Quests {
		quests = append(quests, []string{strconv.Itoa(i + 1), strconv.Itoa(q.Day), q.Time.Format(time.RFC3339), place(q)})
	}
	for _, r := range e.Repeats {
		repeats = append(repeats, []string{r.Metric, strconv.Itoa(r.Day), r.Tool, place(r.Place), place(r.Before), place(r.Call)})
	}
	if len(quests) > 0 {
		t.Heading("The counted quests of %s", e.Run)
		t.Table([]string{"quest", "day", "time", "line"}, quests)
	}
	if len(repeats) > 0 {
		t.Heading("The counted repeats of %s", e.Run)
		t.Table([]string{"counts in", "day", "tool", "event", "repeats the mistake at", "arguments"}, repeats)
	}
}
