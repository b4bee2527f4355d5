package report

import (
	"fmt"
	"html/template"
	"regexp"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// An ink stands for a class of page.css. The plot library sees it as a shade
// of blue, and the style sheet chooses its look on screen, in the dark and in print.
type ink uint8

const (
	inkText ink = iota + 1
	inkFaint
	inkGrid
	inkGuide
	inkMean
	inkRun
	inkCrowd // for more names than there are series inks
	firstSeries

	seriesInks = 10
)

// RGBA implements color.Color. The half shade keeps the library's truncation from reaching the shade below.
func (i ink) RGBA() (r, g, b, a uint32) { return 0, 0, uint32(i)*0x101 + 0x80, 0xffff }

func (i ink) class() string {
	if i >= firstSeries {
		return fmt.Sprintf("series s%d", i-firstSeries)
	}
	return [...]string{inkText: "text", inkFaint: "faint", inkGrid: "grid", inkGuide: "guide", inkMean: "mean", inkRun: "run", inkCrowd: "crowd"}[i]
}

func (i ink) line() draw.LineStyle { return draw.LineStyle{Color: i, Width: 1} }

// glyph varies the shape with the colour, for readers and printers without colour.
func (i ink) glyph() draw.GlyphStyle {
	style := draw.GlyphStyle{Color: i, Radius: dotRadius, Shape: draw.CircleGlyph{}}
	if i >= firstSeries {
		style.Shape = []draw.GlyphDrawer{draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}}[(i-firstSeries)%3]
	}
	return style
}

// text has the widths of Arial, and the size that page.css gives it.
func (i ink) text() draw.TextStyle {
	return draw.TextStyle{Color: i, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: textSize}, Handler: plot.DefaultTextHandler}
}

// The library escapes the quotes in a label, so only its own attributes match.
var inlineStyle = regexp.MustCompile(`\s+style="[^"]*(fill|stroke):#0000([0-9A-F]{2})[^"]*"`)

// inline draws a plot as an element of the page.
func inline(p *plot.Plot, width, height vg.Length) template.HTML {
	canvas := vgsvg.New(width, height)
	p.Draw(draw.Crop(draw.New(canvas), 1, -dotRadius-1, 1, -dotRadius-1))
	var document strings.Builder
	_, _ = canvas.WriteTo(&document) // a Builder does not fail
	_, body, _ := strings.Cut(document.String(), "<g")
	body = inlineStyle.ReplaceAllStringFunc(body, func(style string) string {
		parts := inlineStyle.FindStringSubmatch(style)
		shade, _ := strconv.ParseUint(parts[2], 16, 8) // the pattern has matched two hex digits
		return fmt.Sprintf(` class="%s %s"`, parts[1], ink(shade).class())
	})
	return template.HTML(fmt.Sprintf(`<svg viewBox="0 0 %g %g"><g%s`, width, height, body))
}
