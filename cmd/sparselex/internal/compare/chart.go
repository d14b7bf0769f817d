package compare

import "github.com/sparselex/sparselex/cmd/sparselex/internal/plot"

// Chart draws each optimisation in turn, along its method's clock. The methods'
// objectives differ, so each curve is a share of its own first value.
func Chart(results []Result) plot.Chart {
	chart := plot.Chart{Title: "Progress of each method; a dot marks its end", X: "seconds", Y: "objective, as a share of its first value", LogX: true}
	for _, result := range results {
		clock := 0.0
		for _, language := range result.Languages {
			if language.Pair != "" && language.Pair != language.Name { // a pair has one trace
				continue
			}
			if language.Optimization != nil && len(language.Trace) > 0 && language.Trace[0][1] > 0 {
				line := plot.Line{Name: result.Method}
				for _, point := range language.Trace {
					line.Points = append(line.Points, [2]float64{max(clock+point[0], 0.01), point[1] / language.Trace[0][1]})
				}
				chart.Lines = append(chart.Lines, line)
			}
			clock += language.Seconds
		}
		chart.Lines = append(chart.Lines, plot.Line{Name: result.Method, Points: [][2]float64{{result.Seconds, 0}}})
	}
	return chart
}
