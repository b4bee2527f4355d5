package score

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/stele-tools/stele/prereg"
)

// Rules are a manifest's hypotheses, known to be scorable.
type Rules struct {
	manifest   *prereg.Manifest
	catalogue  scope
	forecast   forecast
	hypotheses [][]*rule // each one's own rule, then its readings
}

// A rule is a hypothesis or a reading, ready to run.
type rule struct {
	prereg.Rule
	id, label string
	path      string // its key path in the manifest
	test      test
	metrics   []string // that every run must have
	among     *expression
	counts    []*expression // in the order of countNames
	holdsIf   *expression
}

func (r *rule) countNames() []string { return slices.Sorted(maps.Keys(r.Counts)) }

// A test is one of the five ways from metrics to statistics.
type test struct {
	settings []string                      // the keys of a rule that it reads
	defaults prereg.Rule                   // for those that may be left out
	prepare  func(*preparation) scope      // checks the settings, and names the statistics
	run      func(*trial) error            // an error makes the outcome undecided
	ranges   func(*Rules, *rule) reachable // the statistics that this cohort could give
}

var tests = map[string]test{
	"rank_correlation": {
		[]string{"metric", "per_model", "confidence"}, prereg.Rule{PerModel: "mean", Confidence: new(decimal.New(95, -2))},
		prepareRankCorrelation, rankCorrelation, rankCorrelationRanges,
	},
	"profile_correlation": {
		[]string{"across"}, prereg.Rule{Across: "classes"},
		prepareProfileCorrelation, profileCorrelation, profileCorrelationRanges,
	},
	"group_difference": {
		[]string{"metric", "a", "b", "unit"}, prereg.Rule{Unit: "run"},
		prepareGroupDifference, groupDifference, groupDifferenceRanges,
	},
	"count_runs": {
		[]string{"among", "counts"}, prereg.Rule{},
		prepareCountRuns, countRuns, countRunsRanges,
	},
	"spread": {
		[]string{"metric", "tier", "within"}, prereg.Rule{Within: "median"},
		prepareSpread, spread, spreadRanges,
	},
}

// Compile checks that a manifest's hypotheses can be scored with these metrics.
func Compile(m *prereg.Manifest, metrics []Metric) (*Rules, error) {
	r := &Rules{manifest: m, catalogue: scope{}}
	for _, metric := range metrics {
		if r.catalogue[metric.Name] = metric.Count; m.Data.Layout == prereg.LayoutTable && !isIdentifier(metric.Name) {
			return nil, m.ErrorAt("data.metrics", "the metric %.60q cannot be a name in a rule", metric.Name).
				WithHint("use letters, digits and _; the table's header may have spaces or dashes in place of _")
		}
	}
	var err error
	if r.forecast, err = readForecast(m); err != nil {
		return nil, err
	}
	var faults []error
	for _, metric := range slices.Sorted(maps.Keys(m.Baselines)) {
		if _, known := r.catalogue[metric]; !known {
			unknown := r.catalogue.unknown(metric, "metric")
			faults = append(faults, m.ErrorAt("baselines."+metric, "baselines: %w", unknown.Err).WithHint("%s", unknown.Hint))
		}
	}
	for i, h := range m.Hypotheses {
		own := &rule{id: h.ID, label: h.ID, path: fmt.Sprint("hypotheses.", i)}
		rules := []*rule{own}
		if err := r.prepare(own, prereg.Rule{}, h.Rule); err != nil {
			faults = append(faults, err) // its readings would only repeat it
			continue
		}
		for j, reading := range h.Readings {
			other := &rule{id: reading.ID, label: h.ID + ", reading " + reading.ID, path: fmt.Sprint(own.path, ".readings.", j)}
			rules, faults = append(rules, other), append(faults, r.prepare(other, h.Rule, reading.Rule))
		}
		r.hypotheses = append(r.hypotheses, rules)
	}
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	return r, nil
}

// replace returns base with the fields that over lists replaced. Counts merge by name.
func replace(base, over prereg.Rule) prereg.Rule {
	counts := map[string]string{}
	maps.Copy(counts, base.Counts)
	maps.Copy(counts, over.Counts)
	return prereg.Rule{
		Test: cmp.Or(over.Test, base.Test), Metric: cmp.Or(over.Metric, base.Metric), PerModel: cmp.Or(over.PerModel, base.PerModel),
		Confidence: cmp.Or(over.Confidence, base.Confidence), Across: cmp.Or(over.Across, base.Across),
		A: cmp.Or(over.A, base.A), B: cmp.Or(over.B, base.B), Unit: cmp.Or(over.Unit, base.Unit),
		Among: cmp.Or(over.Among, base.Among), Counts: counts, Tier: cmp.Or(over.Tier, base.Tier),
		Within: cmp.Or(over.Within, base.Within), HoldsIf: cmp.Or(over.HoldsIf, base.HoldsIf),
	}
}

// A preparation gathers the faults of one rule.
type preparation struct {
	rules *Rules
	*rule
	faults []error
}

func (r *Rules) prepare(rule *rule, inherited, own prereg.Rule) error {
	p := &preparation{rules: r, rule: rule}
	rule.Rule = replace(inherited, own)
	rule.test = tests[rule.Test]
	rule.Rule = replace(rule.test.defaults, rule.Rule)
	for _, setting := range Settings(own) {
		if key, _, _ := strings.Cut(setting.Key, "."); key != "test" && key != "holds_if" && !slices.Contains(rule.test.settings, key) {
			p.fail(key, "%s does not use the key %q; its keys are %s", rule.Test, key, strings.Join(rule.test.settings, ", "))
		}
	}
	if stats := rule.test.prepare(p); stats != nil {
		rule.holdsIf = p.compile("holds_if", rule.HoldsIf, stats, "statistic")
	}
	return errors.Join(p.faults...)
}

func (p *preparation) fail(key, format string, args ...any) {
	p.failWith(key, prereg.Errorf("", 0, format, args...))
}

// failWith places a fault at one of the rule's keys.
func (p *preparation) failWith(key string, fault *prereg.Error) {
	p.faults = append(p.faults, p.rules.manifest.ErrorAt(p.path+"."+key, "%s: %w", p.label, fault.Err).WithHint("%s", fault.Hint))
}

func (p *preparation) compile(key, source string, names scope, noun string) *expression {
	e, fault := names.compile(source, noun)
	if fault != nil {
		fault.Err = fmt.Errorf("%s: %w", key, fault.Err)
		p.failWith(key, fault)
	}
	return e
}

func (p *preparation) needMetric() {
	if _, known := p.rules.catalogue[p.Metric]; p.Metric == "" {
		p.fail("metric", "%s needs the key \"metric\"", p.Test)
	} else if !known {
		p.failWith("metric", p.rules.catalogue.unknown(p.Metric, "metric"))
	}
	p.metrics = []string{p.Metric}
}

func (p *preparation) needTier(key, tier string) {
	var tiers []string
	for _, member := range p.rules.manifest.Cohort {
		if member.Tier != "" && !slices.Contains(tiers, member.Tier) {
			tiers = append(tiers, member.Tier)
		}
	}
	if tier == "" {
		p.fail(key, "%s needs the key %q, a tier of the cohort", p.Test, key)
	} else if !slices.Contains(tiers, tier) {
		p.fail(key, "no model of the cohort is in the tier %.60q; its tiers are: %s", tier, cmp.Or(strings.Join(tiers, ", "), "none"))
	}
}

func (p *preparation) needForecast() bool {
	if p.rules.forecast == nil {
		p.fail("test", "%s needs forecast.drills", p.Test)
	}
	return p.rules.forecast != nil
}

// models returns the cohort's models in these tiers, or all of them, sorted by name.
func (r *Rules) models(tiers ...string) []prereg.Member {
	members := slices.DeleteFunc(slices.Clone(r.manifest.Cohort), func(m prereg.Member) bool { return len(tiers) > 0 && !slices.Contains(tiers, m.Tier) })
	slices.SortFunc(members, func(a, b prereg.Member) int { return strings.Compare(a.Model, b.Model) })
	return members
}
