package score

import (
	"fmt"
	"slices"
	"strings"
)

func prepareCountRuns(p *preparation) scope {
	stats := scope{"n": true}
	condition := func(key, source string) *expression {
		e := p.compile(key, source, p.rules.catalogue, "metric")
		if e != nil {
			p.metrics = append(p.metrics, slices.DeleteFunc(slices.Clone(e.reads), func(name string) bool { return slices.Contains(p.metrics, name) })...)
		}
		return e
	}
	const mostCounts = 20
	if len(p.Counts) > mostCounts {
		p.fail("counts", "there are more than the limit of %d counts", mostCounts)
		return nil
	}
	if p.Among != "" {
		p.among = condition("among", p.Among)
	}
	for _, name := range p.countNames() {
		if name == "n" || !isIdentifier(name) {
			p.fail("counts."+name, "%.60q cannot name a count; use letters, digits and _, and not \"n\"", name)
			return nil
		}
		p.counts, stats[name] = append(p.counts, condition("counts."+name, p.Counts[name])), true
	}
	return stats
}

// countRuns counts, of the runs that satisfy among, those that satisfy each condition.
func countRuns(t *trial) error {
	names := t.countNames()
	t.Columns = slices.Concat([]string{"run"}, t.metrics, names)
	n, totals := 0, make([]int, len(names))
	for _, run := range t.runs {
		row, values := []string{run.Name}, variables{}
		for _, metric := range t.metrics {
			row = append(row, run.Metrics[metric].String())
			values[metric] = celValue(run.Metrics[metric].Float(), t.catalogue[metric])
		}
		counted, err := t.count(run.Name, values)
		if err != nil {
			return fmt.Errorf("for %s, %w", run.Name, err)
		}
		if !counted.LeftOut {
			n++
		}
		for i, name := range names {
			switch {
			case counted.LeftOut:
				row = append(row, "left out")
			case slices.Contains(counted.In, name):
				row = append(row, "yes")
				totals[i]++
			default:
				row = append(row, "no")
			}
		}
		t.row(row...)
		t.Counted = append(t.Counted, counted)
	}
	if t.among != nil {
		t.step("n is the number of runs with `%s`: %d of %d.", t.Among, n, len(t.runs))
	} else {
		t.step("n is the number of runs: %d.", n)
	}
	t.stats = Stats{count("n", n)}
	for i, name := range names {
		t.step("%s is the number of them with `%s`: %d.", name, strings.TrimSpace(t.Counts[name]), totals[i])
		t.stats = append(t.stats, count(name, totals[i]))
		t.Points = append(t.Points, Point{Label: name, X: float64(n), Y: float64(totals[i])})
	}
	return nil
}

func (r *rule) count(run string, values variables) (Counted, error) {
	counted := Counted{Run: run}
	if r.among != nil {
		if included, err := r.among.eval(values); err != nil || !included {
			return Counted{Run: run, LeftOut: true}, err
		}
	}
	for i, name := range r.countNames() {
		if satisfied, err := r.counts[i].eval(values); err != nil {
			return counted, err
		} else if satisfied {
			counted.In = append(counted.In, name)
		}
	}
	return counted, nil
}

func countRunsRanges(r *Rules, rule *rule) reachable {
	runs := 0
	for _, m := range r.models() {
		runs += m.Runs
	}
	fewest := runs
	if rule.among != nil {
		fewest = 0
	}
	ranges := reachable{values: []probe{{"n", true, wholeNumbers(fewest, runs)}}, limit: fmt.Sprintf("the cohort has %d runs", runs)}
	for _, name := range rule.countNames() {
		ranges.values = append(ranges.values, probe{name, true, wholeNumbers(0, runs)})
	}
	return ranges
}
