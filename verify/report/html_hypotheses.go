package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stele-tools/stele/verify/score"
)

// changes lists the settings in which a reading differs from the frozen rule.
func changes(frozen, reading score.Reading) []score.Setting {
	before, after := score.Settings(frozen.Rule), score.Settings(reading.Rule)
	changed := slices.DeleteFunc(slices.Clone(after), func(s score.Setting) bool { return slices.Contains(before, s) })
	for _, old := range before {
		if !slices.ContainsFunc(after, func(s score.Setting) bool { return s.Key == old.Key }) {
			changed = append(changed, score.Setting{Key: old.Key, Value: "(none)"})
		}
	}
	return changed
}

// A working is a reading with its table, which is nil if the frozen rule's has the same rows.
type working struct {
	score.Reading
	Table *table
}

// workings returns the frozen rule's first.
func workings(h score.Hypothesis) []working {
	sorted := func(r score.Reading) [][]string {
		return slices.SortedFunc(slices.Values(r.Working.Rows), slices.Compare)
	}
	all := []working{{h.Reading, newTable(h.Working.Columns, h.Working.Rows)}}
	for _, reading := range h.Readings {
		w := working{Reading: reading}
		if !slices.EqualFunc(sorted(reading), sorted(h.Reading), slices.Equal) {
			w.Table = newTable(reading.Working.Columns, reading.Working.Rows)
		}
		all = append(all, w)
	}
	return all
}

// Figure draws the inputs of a hypothesis's frozen rule. It is nil if there are none.
func (p page) Figure(h score.Hypothesis) *figure {
	if len(h.Working.Points) == 0 {
		return nil
	}
	switch h.Rule.Test {
	case "rank_correlation":
		return rankFigure(h.Reading)
	case "profile_correlation":
		return profileFigure(h.Reading)
	case "group_difference":
		return groupsFigure(h.Reading, fmt.Sprintf("Each dot is a %s, and each bar is a tier’s mean.", h.Rule.Unit))
	case "spread":
		return groupsFigure(h.Reading, "Each dot is a run, and each bar is a model’s mean. The test sets the range of the bars against the ranges within rows.")
	case "count_runs":
		return p.countFigure(h.Reading)
	}
	return nil
}

func rankFigure(r score.Reading) *figure {
	c := &chart{size: large, xLabel: "drill pass rate", yLabel: r.Rule.PerModel + " " + r.Rule.Metric}
	tiers, labels := key(distinct(r.Working.Points, groupOf)), shortNames(distinct(r.Working.Points, labelOf))
	for _, point := range r.Working.Points {
		c.dots = append(c.dots, dot{xy{point.X, point.Y}, tiers.ink(point.Group), labels[point.Label]})
	}
	return newFigure("Each dot is a model, named where there is room. The test compares their ranks on the two axes.", tiers, c)
}

func profileFigure(r score.Reading) *figure {
	labels := key(distinct(r.Working.Points, labelOf))
	var charts []*chart
	groups := distinct(r.Working.Points, groupOf)
	titles := shortNames(groups)
	for _, group := range groups {
		c := &chart{size: small, title: titles[group]}
		for _, point := range r.Working.Points {
			if point.Group == group {
				c.dots = append(c.dots, dot{xy: xy{point.X, point.Y}, ink: labels.ink(point.Label)})
			}
		}
		charts = append(charts, c)
	}
	return newFigure("Live mistakes for each call (up) against the drill pass rate (across). Each panel gives one ρ, which is negative where the dots fall to the right.",
		labels, shareAxes(charts)...)
}

func groupsFigure(r score.Reading, caption string) *figure {
	c := stripChart(r.Rule.Metric, r.Working.Points, func(score.Point) ink { return firstSeries })
	values := make([][]float64, len(c.rows))
	for _, point := range r.Working.Points {
		row := slices.Index(c.rows, point.Group)
		values[row] = append(values[row], point.Y)
	}
	for row := range values {
		x, y := average(values[row]), rowAt(row)
		c.lines = append(c.lines, line{[]xy{{x, y - 0.4}, {x, y + 0.4}}, inkMean})
	}
	return newFigure(caption, nil, c)
}

// A countedRun is a run that a count_runs rule read, with the counts that it is in.
type countedRun struct {
	score.Run
	counts string
}

func (p page) countedRuns(r score.Reading) []countedRun {
	runs := map[string]score.Run{}
	for _, run := range p.Runs {
		runs[run.Name] = run.Run
	}
	var counted []countedRun
	for _, c := range r.Working.Counted {
		counts := "in no count"
		if len(c.In) > 0 {
			counts = "counted in " + strings.Join(c.In, " and ")
		} else if c.LeftOut {
			counts = "left out"
		}
		counted = append(counted, countedRun{runs[c.Run], counts})
	}
	return counted
}

func (p page) countFigure(r score.Reading) *figure {
	runs := p.countedRuns(r)
	counts := key(distinct(runs, func(run countedRun) string { return run.counts }))
	slices.Sort(counts)
	var paired []string
	for _, m := range p.Metrics {
		if name, early := strings.CutPrefix(m.Name, "early_"); early && slices.Contains(r.Working.Metrics, m.Name) && slices.Contains(r.Working.Metrics, "late_"+name) {
			paired = append(paired, name)
		}
	}
	var charts []*chart
	const diagonal = "Each dot is a run. Below the diagonal, its late value is lower than its early one."
	switch {
	case len(paired) == 2 && hasSessions(p.Result):
		// Each call metric counts a part of those listed before it, so two of them make a rate.
		c, caption := earlyLateChart(runs, counts, paired[1], paired[0]), diagonal
		if missing := len(runs) - len(c.dots); missing > 0 {
			caption += fmt.Sprintf(" Not drawn, for lack of %s in one of the periods: %d of the %d runs.", paired[0], missing, len(runs))
		}
		return newFigure(caption, counts, c)
	case len(paired) > 0:
		for _, name := range paired {
			charts = append(charts, earlyLateChart(runs, counts, name, ""))
		}
		return newFigure(diagonal, counts, charts...)
	}
	for _, metric := range r.Working.Metrics {
		var points []score.Point
		for _, run := range runs {
			points = append(points, score.Point{Label: run.counts, Group: run.Model, Y: run.Metrics[metric].Float()})
		}
		charts = append(charts, stripChart(metric, points, func(point score.Point) ink { return counts.ink(point.Label) }))
	}
	return newFigure("Each dot is a run’s value of a metric that the rule reads.", counts, charts...)
}

// earlyLateChart sets a metric's late value against its early one, as a rate if over names another.
func earlyLateChart(runs []countedRun, counts key, metric, over string) *chart {
	name := metric
	if over != "" {
		name += " / " + over
	}
	c := &chart{size: large, xLabel: "early " + name, yLabel: "late " + name, diagonal: true}
	for _, run := range runs {
		at, per := xy{run.Metrics["early_"+metric].Float(), run.Metrics["late_"+metric].Float()}, xy{1, 1}
		if over != "" {
			per = xy{run.Metrics["early_"+over].Float(), run.Metrics["late_"+over].Float()}
		}
		if per.x != 0 && per.y != 0 {
			c.dots = append(c.dots, dot{xy: xy{at.x / per.x, at.y / per.y}, ink: counts.ink(run.counts)})
		}
	}
	return c
}

// stripChart has a row for each group. Equal values are fanned out, so that none hides another.
func stripChart(metric string, points []score.Point, inkOf func(score.Point) ink) *chart {
	c := &chart{size: large, xLabel: metric, rows: distinct(points, groupOf)}
	ties, drawn := map[xy]float64{}, map[xy]float64{}
	place := func(point score.Point) xy { return xy{point.Y, rowAt(slices.Index(c.rows, point.Group))} }
	for _, point := range points {
		ties[place(point)]++
	}
	for _, point := range points {
		at := place(point)
		offset := (drawn[at] - (ties[at]-1)/2) * min(c.dotInRows(), 0.7/ties[at])
		drawn[at]++
		c.dots = append(c.dots, dot{xy: xy{at.x, at.y + offset}, ink: inkOf(point)})
	}
	return c
}

func groupOf(point score.Point) string { return point.Group }

func labelOf(point score.Point) string { return point.Label }
