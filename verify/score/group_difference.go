package score

import (
	"fmt"
	"math"
	"math/big"

	"github.com/stele-tools/stele/merkle"
)

func prepareGroupDifference(p *preparation) scope {
	p.needMetric()
	p.needTier("a", p.A)
	p.needTier("b", p.B)
	if p.A == p.B && p.A != "" {
		p.fail("b", "a and b are the same tier")
	}
	return scope{"mean_a": false, "mean_b": false, "difference": false, "p": false}
}

// groupDifference compares a metric's mean in two tiers. Its p is always over
// model means, since the runs of a model are not independent.
func groupDifference(t *trial) error {
	t.Columns = []string{"model", "tier", t.Metric + " of its runs", "mean"}
	units := map[string][]*big.Rat{}
	var means, meansOfA []*big.Rat
	for _, m := range t.models(t.A, t.B) {
		values := t.values(m.Model, t.Metric)
		own := mean(values)
		t.row(m.Model, m.Tier, showAll(values), show(own))
		if means = append(means, own); m.Tier == t.A {
			meansOfA = append(meansOfA, own)
		}
		if t.Unit == "model" {
			units[m.Tier] = append(units[m.Tier], own)
			t.Points = append(t.Points, Point{Label: m.Model, Group: m.Tier, Y: float(own)})
			continue
		}
		units[m.Tier] = append(units[m.Tier], values...)
		for i, run := range t.runsOf(m.Model) {
			t.Points = append(t.Points, Point{Label: run.Name, Group: m.Tier, Y: float(values[i])})
		}
	}
	a, b := mean(units[t.A]), mean(units[t.B])
	difference := new(big.Rat).Sub(a, b)
	t.step("mean_a, over the %ss of %s, is %s / %d = %s.", t.Unit, t.A, show(sum(units[t.A])), len(units[t.A]), show(a))
	t.step("mean_b, over the %ss of %s, is %s / %d = %s.", t.Unit, t.B, show(sum(units[t.B])), len(units[t.B]), show(b))
	t.step("difference is mean_a less mean_b: %s.", show(difference))

	observed, size := sum(meansOfA), len(meansOfA)
	whole := overCommonDenominator(append(means, observed))
	values, least := whole[:len(means)], whole[len(means)]
	var reached, choices int64
	if ways := binomial(len(means), size); ways.Cmp(big.NewInt(mostChoicesEnumerated)) <= 0 {
		reached, choices = countChoices(values, size, least), ways.Int64()
	} else {
		reached, choices = drawChoices(values, size, least, t.seed), draws
		t.method = fmt.Sprintf("p comes from %d draws, seeded with the frozen manifest's hash", draws)
		t.step("There are too many ways to choose, so %s.", t.method)
	}
	p := big.NewRat(reached, choices)
	t.step("The model means of %s sum to %s. Of %d choices of %d among the %d models, %d sum to at least that, so p is %s.",
		t.A, show(observed), choices, size, len(means), reached, show(p))
	t.stats = Stats{double("mean_a", float(a)), double("mean_b", float(b)), double("difference", float(difference)), double("p", float(p))}
	return nil
}

func binomial(n, k int) *big.Int { return new(big.Int).Binomial(int64(n), int64(k)) }

// overCommonDenominator scales fractions to whole numbers, which add quickly.
func overCommonDenominator(values []*big.Rat) []*big.Int {
	common := big.NewRat(1, 1)
	for _, value := range values {
		common.Mul(common, new(big.Rat).SetInt(new(big.Rat).Mul(value, common).Denom()))
	}
	whole := make([]*big.Int, len(values))
	for i, value := range values {
		whole[i] = new(big.Rat).Mul(value, common).Num()
	}
	return whole
}

// countChoices counts the ways to choose size of the values with a sum of at least least.
func countChoices(values []*big.Int, size int, least *big.Int) (reached int64) {
	if 2*size > len(values) { // choosing those left out is the shorter walk
		negated, slack := make([]*big.Int, len(values)), new(big.Int).Set(least)
		for i, value := range values {
			negated[i] = new(big.Int).Neg(value)
			slack.Sub(slack, value)
		}
		return countChoices(negated, len(values)-size, slack)
	}
	sums := make([]big.Int, size+1)
	var choose func(from, chosen int)
	choose = func(from, chosen int) {
		if chosen == size {
			if sums[chosen].Cmp(least) >= 0 {
				reached++
			}
			return
		}
		for i := from; i <= len(values)-(size-chosen); i++ {
			sums[chosen+1].Add(&sums[chosen], values[i])
			choose(i+1, chosen+1)
		}
	}
	choose(0, 0)
	return reached
}

// drawChoices takes, for each draw, the start of a Fisher-Yates shuffle of the sorted list.
func drawChoices(values []*big.Int, size int, least *big.Int, seed merkle.Hash) (reached int64) {
	pick, shuffled, total := picker(seed), make([]*big.Int, len(values)), new(big.Int)
	for range draws {
		copy(shuffled, values)
		total.SetInt64(0)
		for i := range size {
			j := i + pick(len(values)-i)
			shuffled[i], shuffled[j] = shuffled[j], shuffled[i]
			total.Add(total, shuffled[i])
		}
		if total.Cmp(least) >= 0 {
			reached++
		}
	}
	return reached
}

func groupDifferenceRanges(r *Rules, rule *rule) reachable {
	a, b := len(r.models(rule.A)), len(r.models(rule.B))
	ways := binomial(a+b, a)
	smallest, free := float(new(big.Rat).SetFrac(big.NewInt(1), ways)), rule.probes(math.Inf(-1), math.Inf(1))
	return reachable{
		values: []probe{{"mean_a", false, free}, {"mean_b", false, free}, {"difference", false, free}, {"p", false, rule.probes(smallest, 1)}},
		limit:  fmt.Sprintf("with %d and %d models in the tiers, p is never below 1/%s = %s", a, b, ways, Round(smallest, 3)),
	}
}
