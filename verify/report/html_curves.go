package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/stele-tools/stele/verify/score"
	"github.com/stele-tools/stele/verify/season"
)

// curvedModels are the models that have a scored run with days.
func (p page) curvedModels() []string {
	runs := slices.DeleteFunc(slices.Clone(p.Runs), func(run *season.Measured) bool { return !run.Scored || len(run.Daily) == 0 })
	return distinct(runs, func(run *season.Measured) string { return run.Model })
}

// curves returns a metric's daily values for each scored run of a model, and their mean.
func (p page) curves(model, metric string) (runs [][]xy, mean []xy) {
	days := make([][]float64, p.Days)
	for _, run := range p.Runs {
		if !run.Scored || run.Model != model {
			continue
		}
		var curve []xy
		for day, value := range run.Daily[metric] {
			if value.Defined() {
				curve, days[day] = append(curve, xy{float64(day + 1), value.Float()}), append(days[day], value.Float())
			}
		}
		runs = append(runs, curve)
	}
	for day, values := range days {
		if len(values) > 0 {
			mean = append(mean, xy{float64(day + 1), average(values)})
		}
	}
	return runs, mean
}

// BaselineFigure has a panel for each model, with the baselines across it.
func (p page) BaselineFigure(b score.Baseline) *figure {
	var guides []float64
	for _, band := range b.Bands {
		guides = append(guides, band.Value.Float())
	}
	var charts []*chart
	models := p.curvedModels()
	titles := shortNames(models)
	for _, model := range models {
		runs, mean := p.curves(model, b.Metric)
		c := &chart{size: small, title: titles[model], days: p.Days, guides: guides}
		for _, run := range runs {
			c.lines = append(c.lines, line{run, inkRun})
		}
		if c.lines = append(c.lines, line{mean, firstSeries}); len(mean) > 0 {
			charts = append(charts, c)
		}
	}
	return newFigure("Each model’s "+b.Metric+" at the end of each day. The thin lines are its scored runs, the thick one is their mean, and the dotted ones are the baselines.",
		nil, shareAxes(charts)...)
}

// CurvesFigure has a panel for each metric that has no baselines, with a line for each model.
func (p page) CurvesFigure() *figure {
	caption := "Each metric at the end of each day. A line is one model: the mean of those of its scored runs that have a value."
	models := p.curvedModels()
	if len(models) > mostPanels {
		caption += fmt.Sprintf(" Only the first %d of the %d models are drawn.", mostPanels, len(models))
		models = models[:mostPanels]
	}
	var charts []*chart
	for _, metric := range p.Metrics {
		if slices.ContainsFunc(p.Baselines, func(b score.Baseline) bool { return b.Metric == metric.Name }) {
			continue
		}
		c := &chart{size: small, title: metric.Name, days: p.Days}
		c.note, _, _ = strings.Cut(metric.Bound, ":")
		for _, model := range models {
			if _, mean := p.curves(model, metric.Name); len(mean) > 0 {
				c.lines = append(c.lines, line{mean, key(models).ink(model)})
			}
		}
		if len(c.lines) > 0 {
			charts = append(charts, c)
		}
	}
	f := newFigure(caption, models, charts...)
	if f != nil {
		f.OfLines = true
	}
	return f
}

// Placements sets each model's mean, and each of its runs, against the baselines.
func (p page) Placements(b score.Baseline) *table {
	modelOf, runsOf := map[string]string{}, map[string][]string{}
	for _, run := range p.Runs {
		modelOf[run.Name] = run.Model
	}
	for _, run := range b.Runs {
		runsOf[modelOf[run.Name]] = append(runsOf[modelOf[run.Name]], short(run.Value))
	}
	var rows [][]string
	for _, m := range b.Models {
		rows = append(rows, []string{m.Name, short(m.Value), cmp.Or(m.Reaches, "none"), strings.Join(runsOf[m.Name], ", ")})
	}
	return newTable([]string{"model", "mean", "reaches", "its runs"}, rows)
}
