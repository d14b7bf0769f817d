// Package plot draws line charts as SVG or PNG files, or for a web page.
package plot

import (
	"math"
	"slices"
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
