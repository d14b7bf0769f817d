package compare

import "github.com/sparselex/sparselex/cmd/sparselex/internal/plot"

// Chart draws each optimisation in turn, along its method's clock. The methods'
// objectives differ, so each curve is measured against its own end.
func Chart(results []Result) plot.Chart {
	const earliest = 0.01 // the axis is logarithmic
	chart := plot.Chart{Title: "Each optimisation in turn; a dot marks a method's end", X: "seconds", Y: "objective over its final value, %", LogX: true}
	for _, result := range results {
		clock := 0.0
		for _, language := range result.Languages {
			clock += language.Seconds - language.StageSeconds["read"] - language.StageSeconds["write"] // which overlap the work
			if len(language.excess) == 0 {
				continue
			}
			line, start := plot.Line{Name: result.Method}, clock-language.excess[len(language.excess)-1][0]
			for _, point := range language.excess {
				line.Points = append(line.Points, [2]float64{max(start+point[0], earliest), max(100*point[1], 0)})
			}
			chart.Lines = append(chart.Lines, line)
		}
		chart.Lines = append(chart.Lines, plot.Line{Name: result.Method, Points: [][2]float64{{max(result.Seconds, earliest), 0}}})
	}
	return chart
}
