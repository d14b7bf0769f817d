package plot

import (
	"fmt"
	"html"
	"io"
	"slices"
	"strings"
)

// A picture's size, the edges of its plotting area, and the size of its text.
const (
	width, height            = 740, 340
	left, right, top, bottom = 64.0, 560.0, 56.0, 290.0
	textSize                 = 13
)

// canvas is what a file format must be able to draw. Colours are #rrggbb.
type canvas interface {
	// line has round ends and joins, so two equal points make a dot.
	line(colour string, thickness float64, points ...[2]float64)
	// text stands on y, with this share of its length to the left of x: 0, ½ or 1.
	text(x, y, share float64, content string)
}

// draw has room for as many names as there are colours.
func (c Chart) draw(on canvas) {
	const grid = "#e4e4e4"
	x, y := axis{c.ticks(0, c.LogX), c.LogX, left, right}, axis{c.ticks(1, false), false, bottom, top}
	for _, tick := range x.ticks {
		on.line(grid, 1, [2]float64{x.place(tick), top}, [2]float64{x.place(tick), bottom})
		on.text(x.place(tick), bottom+18, 0.5, short(tick))
	}
	for _, tick := range y.ticks {
		on.line(grid, 1, [2]float64{left, y.place(tick)}, [2]float64{right, y.place(tick)})
		on.text(left-8, y.place(tick)+4, 1, short(tick))
	}
	on.text(width/2, 20, 0.5, c.Title)
	on.text(left, top-10, 0, c.Y)
	on.text((left+right)/2, bottom+40, 0.5, c.xLabel())
	names := c.names()
	for n, name := range names {
		level := top + 8 + 18*float64(n)
		on.line(colours[n%len(colours)], 2, [2]float64{right + 14, level}, [2]float64{right + 36, level})
		on.text(right+42, level+4, 0, name)
	}
	for _, line := range c.Lines {
		var points [][2]float64
		for _, point := range line.Points {
			points = append(points, [2]float64{x.place(point[0]), y.place(point[1])})
		}
		thickness := 2.0
		if len(points) == 1 {
			points, thickness = append(points, points[0]), 8
		}
		on.line(colours[slices.Index(names, line.Name)%len(colours)], thickness, points...)
	}
}

// WriteSVG escapes all text.
func (c Chart) WriteSVG(w io.Writer) error {
	var body svg
	c.draw(&body)
	_, err := fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="%d" role="img" `+
		`stroke-linecap="round" stroke-linejoin="round"><title>%s</title><rect width="100%%" height="100%%" fill="white"/>`+"\n%s</svg>\n",
		width, height, textSize, html.EscapeString(c.Title), body.String())
	return err
}

type svg struct{ strings.Builder }

func (s *svg) line(colour string, thickness float64, points ...[2]float64) {
	fmt.Fprintf(s, `<polyline fill="none" stroke="%s" stroke-width="%v" points="`, colour, thickness)
	for _, point := range points {
		fmt.Fprintf(s, "%.1f,%.1f ", point[0], point[1])
	}
	s.WriteString("\"/>\n")
}

func (s *svg) text(x, y, share float64, content string) {
	anchor := [...]string{"start", "middle", "end"}[int(2*share)]
	fmt.Fprintf(s, `<text x="%.1f" y="%.1f" text-anchor="%s">%s</text>`+"\n", x, y, anchor, html.EscapeString(content))
}
