package score

import (
	"slices"

	"github.com/stele-tools/stele/prereg"
)

// reachable is the statistics that a cohort could give, whatever its data.
type reachable struct {
	values []probe
	limit  string // what bounds them, for the warning
	never  string // set if there can be no statistics at all
}

// A probe is the values to try for one statistic.
type probe struct {
	name    string
	isCount bool
	values  []float64
}

func wholeNumbers(from, to int) []float64 {
	var values []float64
	for n := from; n <= to; n++ {
		values = append(values, float64(n))
	}
	return values
}

// probes returns the values from low to high at which a rule is likely to turn:
// the ends, and each side of its own constants.
func (r *rule) probes(low, high float64) []float64 {
	const far, near = 1e12, 1e-9
	values := []float64{max(low, -far), min(high, far)}
	for _, c := range append([]float64{0, 0.5, 1, 1000}, r.holdsIf.constants...) {
		values = append(values, c, c-near, c+near, -c, -c-near, -c+near)
	}
	slices.Sort(values)
	return slices.DeleteFunc(slices.Compact(values), func(v float64) bool { return v < low || v > high })
}

// Warnings lists the rules whose outcome is settled before there is any data.
func (r *Rules) Warnings() []*prereg.Error {
	var warnings []*prereg.Error
	for _, rules := range r.hypotheses {
		said := ""
		for i, rule := range rules {
			problem := rule.settled(rule.test.ranges(r, rule))
			if problem != "" && problem != said {
				warnings = append(warnings, r.manifest.ErrorAt(rule.path+".holds_if", "%s %s", rule.label, problem))
			}
			if i == 0 {
				said = problem
			}
		}
	}
	return warnings
}

// settled tries the rule on every combination of probes, unless there are too many.
func (r *rule) settled(ranges reachable) string {
	if ranges.never != "" {
		return "will be undecided: " + ranges.never
	}
	const mostTries = 200_000
	probes := slices.DeleteFunc(ranges.values, func(p probe) bool { return !slices.Contains(r.holdsIf.reads, p.name) })
	combinations := 1
	for _, p := range probes {
		if combinations *= len(p.values); combinations > mostTries {
			return ""
		}
	}
	seen, values := map[bool]bool{}, variables{}
	for i := 0; i < combinations && len(seen) < 2; i++ {
		rest := i
		for _, p := range probes {
			values[p.name], rest = celValue(p.values[rest%len(p.values)], p.isCount), rest/len(p.values)
		}
		if holds, err := r.holdsIf.eval(values); err == nil {
			seen[holds] = true
		}
	}
	switch {
	case !seen[true]:
		return "can never hold with this cohort: " + ranges.limit
	case !seen[false]:
		return "can never miss with this cohort: " + ranges.limit
	}
	return ""
}
