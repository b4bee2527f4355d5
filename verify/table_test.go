package verify_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stele-tools/stele/internal/studytest"
	"github.com/stele-tools/stele/verify"
	"github.com/stele-tools/stele/verify/score"
)

func tableStudy(t *testing.T, file, content string) *studytest.Study {
	t.Helper()
	s := frozenTable(t, file)
	s.Close(func() { s.Write(filepath.Join(s.Data, file), content) })
	s.Publish()
	return s
}

func frozenTable(t *testing.T, file string) *studytest.Study {
	t.Helper()
	s := studytest.New(t, rewrite(`(?s)\ndata:.*`, `
data: {layout: table, table: `+file+`, metrics: [solved, cost_usd], at_close: [`+file+`]}
design: {launch: 2026-10-18T22:00:00Z}
cohort: [{model: big, tier: large, runs: 2}, {model: tiny, tier: small, runs: 1}]
hypotheses:
  - {id: size, test: group_difference, metric: solved, a: large, b: small, holds_if: difference == 0.2}
  - {id: cheap, test: count_runs, counts: {cheap: cost_usd < 2}, holds_if: cheap == n}
`))
	s.Freeze()
	return s
}

func TestATableThatIsOlderThanItsLaunch(t *testing.T) {
	t.Parallel()
	const content = "run,model,solved,cost_usd\nb1,big,1,1\nb2,big,1,1\nt1,tiny,0,1\n"
	s := frozenTable(t, "results.csv")
	s.Write(filepath.Join(s.Data, "results.csv"), content)
	if step := s.Took(s.Project.Close(t.Context(), s.Data)); !strings.Contains(strings.Join(step.Warnings, " "), "still to come") {
		t.Errorf("the warnings are %q", step.Warnings)
	}
	s.Publish()
	if early := summary(s.Verify(), "timing"); !strings.Contains(early, "may be older than the freeze") {
		t.Errorf("timing says: %s", early)
	}
	if timely := summary(tableStudy(t, "results.csv", content).Verify(), "timing"); strings.Contains(timely, "older") {
		t.Errorf("timing says of a timely table: %s", timely)
	}
}

func TestTheTableLayout(t *testing.T) {
	t.Parallel()
	for file, content := range map[string]string{
		"results.csv":   "Results\r\n\r\nModel;Run;Cost USD;Solved\r\nbig;b1;1,5;0,1\r\nbig;b2;;0,5\r\ntiny;t1;3;0,1\r\n",
		"results.jsonl": `{"run": "b1", "model": "big", "solved": 0.1, "cost_usd": 1.5}` + "\n\n" + `{"run": "b2", "model": "big", "solved": 5e-1, "cost_usd": null}` + "\n" + `{"run": "t1", "model": "tiny", "solved": 0.1, "cost_usd": 3}`,
	} {
		r := tableStudy(t, file, content).Verify(func(o *verify.Options) { o.Chain = true })
		expect(t, r, verify.Verified, nil)
		if ids := checkIDs(r); !strings.HasSuffix(ids, "timing amendments cohort") {
			t.Errorf("%s: the checks are %s", file, ids)
		}
		// In floating point, (0.1+0.5)/2 - 0.1 is not 0.2.
		if size, cheap := hypothesis(t, r, "size"), hypothesis(t, r, "cheap"); size.Outcome != score.Holds || cheap.Outcome != score.Undecided || !strings.Contains(cheap.Reason, "b2") {
			t.Errorf("%s:\n%s", file, text(r))
		}
	}
	r := tableStudy(t, "results.csv", "run,model,solved,cost_usd\nb1,big,1,1\nt1,tiny,0,1\nx1,other,9,9\n").Verify()
	expect(t, r, verify.Failed, statuses{"cohort": verify.Fail})
	finding(t, r, "cohort", verify.Fail, "big has 1 run")
	finding(t, r, "cohort", verify.Fail, "x1", "other")
}

func TestARehearsal(t *testing.T) {
	t.Parallel()
	s := studytest.New(t)
	s.Must(s.Runs.Advance(launch.Add(3 * day)))
	s.Commit(replace("text: starving|is DEAD", "text: no such words"), replace("  days: 7 ", "  launch: 2030-01-01T00:00:00Z\n  days: 7 "))
	r, err := verify.Rehearse(t.Context(), s.Data, s.Manifest(), nil)
	s.Must(err)
	var undecided []string
	for _, h := range r.Hypotheses {
		if h.Outcome == score.Undecided {
			undecided = append(undecided, h.ID)
		}
	}
	commonest := r.Unclassed[0].Text + r.Unclassed[1].Text
	if strings.Join(undecided, " ") != "H4" || strings.Join(r.UnusedClasses, " ") != "risk" || !strings.Contains(commonest, "starving") || !strings.Contains(commonest, "price") {
		t.Errorf("undecided %v, unused %v, commonest %v", undecided, r.UnusedClasses, r.Unclassed)
	}
}
