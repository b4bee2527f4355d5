package report

import (
	"html/template"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/stele-tools/stele/verify/score"
)

// Lengths are about a pixel each on a phone, which has room for one large chart across, or two small ones.
const (
	textSize  = 10.5
	dotRadius = 3.4
)

var large, small = vg.Point{X: 330, Y: 250}, vg.Point{X: 160, Y: 112}

// A chart is marks in the coordinates of its data.
type chart struct {
	size           vg.Point
	title, note    string
	xLabel, yLabel string

	days      int      // if set, x runs over the days of the season
	rows      []string // if set, y is the rowAt of these names
	diagonal  bool     // both axes have one range, and y = x is drawn
	alsoSpans []xy

	guides []float64 // levels across the chart, which take the place of round numbers on y
	lines  []line
	dots   []dot
}

type xy struct{ x, y float64 }

type dot struct {
	xy
	ink   ink
	label string
}

type line struct {
	through []xy
	ink     ink
}

// rowAt is the y of a row. The first is at the top.
func rowAt(row int) float64 { return -float64(row) }

func (c *chart) rowHeight() float64 { return min(56, max(20, 170/float64(len(c.rows)))) }

// dotInRows is the height of a dot, as a part of a row's.
func (c *chart) dotInRows() float64 { return 2 * dotRadius / c.rowHeight() }

// extent returns the corners of the marks, if there are any.
func (c *chart) extent() (low, high xy, filled bool) {
	points := slices.Clone(c.alsoSpans)
	for _, d := range c.dots {
		points = append(points, d.xy)
	}
	for _, l := range c.lines {
		points = append(points, l.through...)
	}
	if len(points) == 0 {
		return low, high, false
	}
	low, high = points[0], points[0]
	for _, p := range points {
		low, high = xy{min(low.x, p.x), min(low.y, p.y)}, xy{max(high.x, p.x), max(high.y, p.y)}
	}
	for _, g := range c.guides {
		low.y, high.y = min(low.y, g), max(high.y, g)
	}
	return low, high, true
}

// svg draws the chart, or nothing if arithmetic on its values could overflow.
func (c *chart) svg() template.HTML {
	low, high, _ := c.extent()
	if greatest := max(-low.x, -low.y, high.x, high.y); math.IsNaN(greatest) || greatest > 1e300 {
		return ""
	}
	p := plot.New()
	p.BackgroundColor = nil
	for axis, label := range map[*plot.Axis]string{&p.X: c.xLabel, &p.Y: c.yLabel} {
		axis.Label.Text, axis.Label.Padding, axis.Label.TextStyle.Font, axis.Label.TextStyle.Color = elide(44, label), 5, inkText.text().Font, inkText
		axis.Tick.Label.Font, axis.Tick.Label.Color = inkFaint.text().Font, inkFaint
		axis.Width, axis.Tick.Length, axis.Padding = 0, 0, dotRadius+1
	}
	steps, height := 5.0, c.size.Y
	if c.size == small {
		steps = 3
	}
	if c.diagonal {
		low.x, high.x = min(0, low.x, low.y), max(0, high.x, high.y)
		low.y, high.y = low.x, high.x
	}
	switch {
	case c.rows != nil:
		scale(&p.X, min(0, low.x), max(0, high.x), steps-1)
		nameRows(&p.Y, c.rows)
		height = vg.Length(math.Round(c.rowHeight()*float64(len(c.rows)))) + 42
	case c.days > 0:
		numberDays(&p.X, c.days)
		scale(&p.Y, min(0, low.y), max(0, high.y), steps)
	default:
		scale(&p.X, low.x, high.x, steps)
		scale(&p.Y, min(0, low.y), max(0, high.y), steps)
	}
	if c.guides != nil {
		height *= 1.3
		numberGuides(&p.Y, c.guides)
	}
	p.Add(c)
	return inline(p, c.size.X, height)
}

// roundStep returns the least of 1, 2 or 5 times a power of ten that is about as large as rough.
func roundStep(rough float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, step := range []float64{power, 2 * power, 5 * power} {
		if rough <= 1.3*step {
			return step
		}
	}
	return 10 * power
}

// scale fits an axis to round numbers. The library's own search for them does not end on some ranges.
func scale(axis *plot.Axis, low, high, steps float64) {
	if high-low <= 1e-4*max(-low, high) {
		low, high = min(0, low), max(0, high)
	}
	if high-low < 1e-300 {
		low, high = 0, 1
	}
	step := roundStep((high - low) / steps)
	var ticks plot.ConstantTicks
	for n := math.Floor(low / step); n <= math.Ceil(high/step); n++ {
		ticks = append(ticks, plot.Tick{Value: n * step, Label: score.Round(n*step, 7)})
	}
	axis.Min, axis.Max, axis.Tick.Marker = ticks[0].Value, ticks[len(ticks)-1].Value, ticks
}

func numberDays(axis *plot.Axis, days int) {
	var ticks plot.ConstantTicks
	for day := 1; day <= days; day += max(1, (days+2)/4) {
		ticks = append(ticks, plot.Tick{Value: float64(day), Label: score.Round(float64(day), 1)})
	}
	axis.Min, axis.Max, axis.Tick.Marker = 1, float64(days), ticks
}

// numberGuides numbers the guides, and then the ends of the axis, as far as there is room.
func numberGuides(axis *plot.Axis, guides []float64) {
	var ticks plot.ConstantTicks
	for _, level := range slices.Concat(guides, []float64{axis.Min, axis.Max}) {
		if !slices.ContainsFunc(ticks, func(t plot.Tick) bool { return math.Abs(t.Value-level) < (axis.Max-axis.Min)/13 }) {
			ticks = append(ticks, plot.Tick{Value: level, Label: score.Round(level, 3)})
		}
	}
	axis.Tick.Marker = ticks
}

func nameRows(axis *plot.Axis, rows []string) {
	var ticks plot.ConstantTicks
	labels := shortNames(rows)
	for row, name := range rows {
		ticks = append(ticks, plot.Tick{Value: rowAt(row), Label: labels[name]})
	}
	axis.Min, axis.Max, axis.Tick.Marker, axis.Tick.Label.Color = rowAt(len(rows))+0.5, 0.5, ticks, inkText
}

// Plot implements plot.Plotter.
func (c *chart) Plot(canvas draw.Canvas, p *plot.Plot) {
	toX, toY := p.Transforms(&canvas)
	at := func(v xy) vg.Point { return vg.Point{X: toX(v.x), Y: toY(v.y)} }
	stroke := func(i ink, through ...xy) {
		points := make([]vg.Point, len(through))
		for n, v := range through {
			points[n] = at(v)
		}
		if len(points) == 1 {
			canvas.DrawGlyphNoClip(i.glyph(), points[0])
		} else {
			canvas.StrokeLines(i.line(), points)
		}
	}
	gridInk := map[bool]ink{false: inkGrid, true: inkFaint}
	for _, tick := range p.Y.Tick.Marker.Ticks(p.Y.Min, p.Y.Max) {
		if zero := tick.Value == 0 && c.rows == nil; zero || c.guides == nil {
			stroke(gridInk[zero], xy{p.X.Min, tick.Value}, xy{p.X.Max, tick.Value})
		}
	}
	for _, tick := range p.X.Tick.Marker.Ticks(p.X.Min, p.X.Max) {
		if c.days == 0 {
			stroke(gridInk[tick.Value == 0], xy{tick.Value, p.Y.Min}, xy{tick.Value, p.Y.Max})
		}
	}
	if c.diagonal {
		stroke(inkGuide, xy{p.X.Min, p.Y.Min}, xy{p.X.Max, p.Y.Max})
	}
	for _, level := range c.guides {
		stroke(inkGuide, xy{p.X.Min, level}, xy{p.X.Max, level})
	}
	for _, l := range c.lines {
		stroke(l.ink, l.through...)
	}
	labels := labeller{Canvas: canvas}
	for _, d := range c.dots {
		stroke(d.ink, d.xy)
		labels.avoid(at(d.xy))
	}
	for _, d := range c.dots {
		if d.label != "" {
			labels.beside(d.label, at(d.xy))
		}
	}
}
