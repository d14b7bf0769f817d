// Package plot draws line charts as SVG files, or for a web page.
package plot

import (
	"fmt"
	"html"
	"math"
	"slices"
	"strings"
)

// Line is a run of points. Lines with one name share a colour and an entry in the legend.
type Line struct {
	Name   string
	Points [][2]float64
}

// Chart has a y axis from zero. With LogX, every x must be positive.
type Chart struct {
	Title, X, Y string
	LogX        bool
	Lines       []Line
}

const left, right, top, bottom = 64.0, 560.0, 36.0, 290.0

// Okabe and Ito's colours, which colour-blind readers can tell apart.
var (
	colours = []string{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333"}
	dashes  = []string{"none", "7 3", "2 3", "9 3 2 3"}
)

// axis maps values to a stretch of the picture.
type axis struct {
	ticks    []float64
	log      bool
	from, to float64
}

func (a axis) place(value float64) float64 {
	low, high := a.ticks[0], a.ticks[len(a.ticks)-1]
	if a.log {
		low, high, value = math.Log(low), math.Log(high), math.Log(value)
	}
	return a.from + (a.to-a.from)*(value-low)/(high-low)
}

func (c Chart) ticks(coordinate int, log bool) (ticks []float64) {
	low, high := math.MaxFloat64, 0.0
	for _, line := range c.Lines {
		for _, point := range line.Points {
			low, high = min(low, point[coordinate]), max(high, point[coordinate])
		}
	}
	if high == 0 {
		low, high = 1, 1
	}
	if log {
		for power := math.Floor(math.Log10(low)); len(ticks) < 2 || ticks[len(ticks)-1] < high; power++ {
			ticks = append(ticks, math.Pow(10, power))
		}
		return ticks
	}
	step := math.Pow(10, math.Floor(math.Log10(high/6)))
	for _, factor := range []float64{2, 2.5, 2} {
		if high/step > 6 {
			step *= factor
		}
	}
	for i := range int(math.Ceil(high/step)) + 1 {
		ticks = append(ticks, float64(i)*step)
	}
	return ticks
}

func (c Chart) xLabel() string {
	if c.LogX {
		return c.X + " (log scale)"
	}
	return c.X
}

// names returns the legend's entries.
func (c Chart) names() (names []string) {
	for _, line := range c.Lines {
		if !slices.Contains(names, line.Name) {
			names = append(names, line.Name)
		}
	}
	return names
}

// SVG returns the picture, with all text escaped.
func (c Chart) SVG() string {
	var body strings.Builder
	text := func(x, y float64, anchor, content string) {
		fmt.Fprintf(&body, `<text x="%.1f" y="%.1f" text-anchor="%s">%s</text>`+"\n", x, y, anchor, html.EscapeString(content))
	}
	x, y := axis{c.ticks(0, c.LogX), c.LogX, left, right}, axis{c.ticks(1, false), false, bottom, top}
	for _, tick := range x.ticks {
		fmt.Fprintf(&body, `<path d="M%.1f %vV%v" stroke="#e4e4e4"/>`, x.place(tick), top, bottom)
		text(x.place(tick), bottom+18, "middle", fmt.Sprintf("%.7g", tick))
	}
	for _, tick := range y.ticks {
		fmt.Fprintf(&body, `<path d="M%v %.1fH%v" stroke="#e4e4e4"/>`, left, y.place(tick), right)
		text(left-8, y.place(tick)+4, "end", fmt.Sprintf("%.7g", tick))
	}
	text((left+right)/2, 20, "middle", c.Title)
	text((left+right)/2, bottom+40, "middle", c.xLabel())
	fmt.Fprintf(&body, `<text transform="translate(14 %v) rotate(-90)" text-anchor="middle">%s</text>`, (top+bottom)/2, html.EscapeString(c.Y))
	var names []string
	for _, line := range c.Lines {
		isNew := !slices.Contains(names, line.Name)
		if isNew {
			names = append(names, line.Name)
		}
		n := slices.Index(names, line.Name)
		colour := colours[n%len(colours)]
		style := fmt.Sprintf(`fill="none" stroke="%s" stroke-width="2" stroke-dasharray="%s"`, colour, dashes[n/len(colours)%len(dashes)])
		var points []string
		for _, point := range line.Points {
			points = append(points, fmt.Sprintf("%.1f,%.1f", x.place(point[0]), y.place(point[1])))
			if len(line.Points) <= 12 {
				fmt.Fprintf(&body, `<circle cx="%.1f" cy="%.1f" r="3" fill="%s"/>`, x.place(point[0]), y.place(point[1]), colour)
			}
		}
		fmt.Fprintf(&body, `<polyline points="%s" %s/>`+"\n", strings.Join(points, " "), style)
		if level := top + 8 + 16*float64(n); isNew {
			fmt.Fprintf(&body, `<path d="M%v %vh22" %s/>`, right+14, level, style)
			text(right+42, level+4, "start", line.Name)
		}
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 740 %v" font-family="sans-serif" font-size="13" role="img">`+
		`<title>%s</title><rect width="100%%" height="100%%" fill="white"/>`+"\n%s</svg>\n",
		max(bottom+50, top+16*float64(len(names)+1)), html.EscapeString(c.Title), body.String())
}
