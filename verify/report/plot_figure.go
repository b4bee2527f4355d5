package report

import (
	"fmt"
	"html/template"
	"path"
	"slices"
)

// mostPanels keeps the page of a large cohort small. The tables have every value.
const mostPanels = 40

// A figure is charts under one caption and one legend.
type figure struct {
	Caption string
	Panels  []panel
	Small   bool
	Legend  []span
	OfLines bool // the legend shows lines, not dots
}

// A panel is a drawn chart. Its SVG is empty if a value is too large to draw.
type panel struct {
	Title, Note string
	SVG         template.HTML
}

// newFigure returns nil if there is no chart.
func newFigure(caption string, legend key, charts ...*chart) *figure {
	if len(charts) == 0 {
		return nil
	}
	f := &figure{Caption: caption, Small: charts[0].size == small}
	if len(charts) > mostPanels {
		f.Caption += fmt.Sprintf(" Only the first %d of the %d panels are drawn.", mostPanels, len(charts))
		charts = charts[:mostPanels]
	}
	for _, c := range charts {
		f.Panels = append(f.Panels, panel{c.title, c.note, c.svg()})
	}
	for _, name := range legend {
		if name != "" && legend.ink(name) != inkCrowd {
			f.Legend = append(f.Legend, span{legend.ink(name).class(), name})
		}
	}
	return f
}

// shareAxes gives all the charts the same ranges, so that they can be compared.
func shareAxes(charts []*chart) []*chart {
	var corners []xy
	for _, c := range charts {
		if low, high, filled := c.extent(); filled {
			corners = append(corners, low, high)
		}
	}
	for _, c := range charts {
		c.alsoSpans = corners
	}
	return charts
}

// A key gives each of some names its ink.
type key []string

func (k key) ink(name string) ink {
	if len(k) > seriesInks {
		return inkCrowd
	}
	return firstSeries + ink(slices.Index(k, name))
}

// distinct lists the names of some items, in order of first appearance.
func distinct[T any](items []T, name func(T) string) []string {
	var names []string
	seen := map[string]bool{}
	for _, item := range items {
		if n := name(item); !seen[n] {
			names, seen[n] = append(names, n), true
		}
	}
	return names
}

// shortNames fits names to a chart. A model loses its provider, unless that would make two alike.
func shortNames(names []string) map[string]string {
	const columns = 22
	unique := len(distinct(names, path.Base)) == len(names)
	short := map[string]string{}
	for _, name := range names {
		if short[name] = elide(columns, name); unique {
			short[name] = elide(columns, path.Base(name))
		}
	}
	return short
}

// average is for drawing only: it is not exact.
func average(values []float64) (mean float64) {
	for _, value := range values {
		mean += value / float64(len(values))
	}
	return mean
}
