package report

import (
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A labeller writes names inside a chart, and leaves out those for which there is no room.
type labeller struct {
	draw.Canvas
	taken []vg.Rectangle
}

// avoid keeps labels off a dot.
func (l *labeller) avoid(dot vg.Point) {
	reach := vg.Point{X: dotRadius, Y: dotRadius}
	l.taken = append(l.taken, vg.Rectangle{Min: dot.Sub(reach), Max: dot.Add(reach)})
}

// beside names a dot from the nearest free place, with a line to it if that is not adjacent.
func (l *labeller) beside(label string, dot vg.Point) {
	width := inkText.text().Width(label)
	sides := []vg.Point{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {X: 1, Y: 1}, {X: 1, Y: -1}, {X: -1, Y: 1}, {X: -1, Y: -1}}
	for ring, distance := range []vg.Length{dotRadius + 2, 14, 26} {
		for _, side := range sides {
			anchor := dot.Add(side.Scale(distance))
			if !l.write(label, anchor.Add(vg.Point{X: (side.X - 1) * width / 2, Y: (side.Y - 1) * textSize / 2})) {
				continue
			}
			if ring > 0 {
				l.StrokeLines(inkFaint.line(), []vg.Point{dot.Add(side.Scale(dotRadius)), anchor})
			}
			return
		}
	}
}

// write puts a label's lower left corner at a point, if it fits there.
func (l *labeller) write(label string, corner vg.Point) bool {
	style := inkText.text()
	box := vg.Rectangle{Min: corner, Max: corner.Add(vg.Point{X: style.Width(label), Y: textSize})}
	overlaps := func(other vg.Rectangle) bool {
		return box.Min.X < other.Max.X && other.Min.X < box.Max.X && box.Min.Y < other.Max.Y && other.Min.Y < box.Max.Y
	}
	if !l.Contains(box.Min) || !l.Contains(box.Max) || slices.ContainsFunc(l.taken, overlaps) {
		return false
	}
	l.taken = append(l.taken, box)
	l.FillText(style, corner, label)
	return true
}
