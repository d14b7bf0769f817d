package proximal

import (
	"fmt"
	"math"

	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver/problem"
)

// loss is a smooth convex function of the predictions for a row y of targets. They have a row for each class, or else one.
type loss interface {
	// residual replaces predictions with the negative gradient at them, and returns the loss.
	residual(z [][]float64, y []float64) float64
	// conjugate is taken at −shrink·residual, for a shrink from 0 to 1.
	conjugate(residual [][]float64, y []float64, shrink float64) float64
	// curvature is about the largest second derivative.
	curvature() float64
	// separated returns the loss below which larger predictions are better without end, or 0 if there is none.
	separated() float64
}

// newLoss checks the targets, and also returns the number of codes for each row of them.
func newLoss(name problem.Loss, targets *matrix.Dense64) (_ loss, classes int, _ error) {
	var (
		chosen loss
		fits   func(y float64) bool
		want   string
	)
	switch m := float64(targets.Cols); name {
	case problem.Square:
		chosen, want, fits = square{}, "finite; the loss square-missing takes NaN", func(y float64) bool { return math.Abs(y) <= 1e140 }
	case problem.SquareMissing:
		chosen, want, fits = square{}, "finite or NaN", func(y float64) bool { return !(math.Abs(y) > 1e140) }
	case problem.Logistic, problem.WeightedLogistic:
		chosen, want, fits = logistic{m, name == problem.WeightedLogistic}, "−1 or 1", func(y float64) bool { return math.Abs(y) == 1 }
	case problem.MultiLogistic:
		chosen, want = multinomial{m}, "classes that are numbered from 0, and fewer than the samples"
		fits = func(y float64) bool {
			classes = max(classes, int(y)+1)
			return y >= 0 && y < m && y == math.Floor(y)
		}
	default:
		return nil, 0, fmt.Errorf("there is no loss %q", name)
	}
	for at, y := range targets.Data {
		if !fits(y) {
			return nil, 0, fmt.Errorf("target %d of signal %d (counting from 0) is %v; for the loss %s, targets must be %s", at%targets.Cols, at/targets.Cols, y, name, want)
		}
	}
	return chosen, max(classes, 1), nil
}
