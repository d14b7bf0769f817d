package compare

// excess turns a trace of seconds and objectives into one of seconds and shares above the last objective.
// Each objective is first replaced by the mean of the window that ends with it.
func excess(trace [][2]float64, window int) [][2]float64 {
	if len(trace) == 0 {
		return nil
	}
	mean := func(end int) (sum float64) {
		points := trace[max(0, end+1-window) : end+1]
		for _, point := range points {
			sum += point[1]
		}
		return sum / float64(len(points))
	}
	shares, final := make([][2]float64, len(trace)), mean(len(trace)-1)
	for i, point := range trace {
		shares[i][0] = point[0]
		if final > 0 {
			shares[i][1] = mean(i)/final - 1
		}
	}
	return shares
}

// spare returns the seconds that an optimisation went on for, once its excess was at most within.
func spare(excess [][2]float64, within float64) float64 {
	for _, point := range excess {
		if point[1] <= within {
			return excess[len(excess)-1][0] - point[0]
		}
	}
	return 0
}
