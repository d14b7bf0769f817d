// Package align prepares word vectors, and maps one language's into another's space.
package align

import (
	"fmt"
	"strings"

	"github.com/sparselex/sparselex/internal/norm"
	"github.com/sparselex/sparselex/matrix"
)

// Step is one kind of preprocessing.
type Step string

// The steps.
const (
	Unit   Step = "unit"   // scale each row to length 1; a zero row stays zero
	Center Step = "center" // subtract the mean row
)

// ParseSteps reads "none", or a comma-separated list of steps.
func ParseSteps(text string) ([]Step, error) {
	steps := []Step{}
	if text == "none" {
		return steps, nil
	}
	for name := range strings.SplitSeq(text, ",") {
		steps = append(steps, Step(strings.TrimSpace(name)))
	}
	return steps, CheckSteps(steps)
}

// CheckSteps rejects an unknown step.
func CheckSteps(steps []Step) error {
	for _, step := range steps {
		if step != Unit && step != Center {
			return fmt.Errorf("there is no preprocessing step %q; use none, unit, center, or a list such as unit,center,unit", step)
		}
	}
	return nil
}

// Preprocess applies the steps to rows, in order and in place. It returns the
// mean that each Center step subtracted.
func Preprocess(rows *matrix.Dense, steps ...Step) (means [][]float32, err error) {
	if err := CheckSteps(steps); err != nil {
		return nil, err
	}
	for _, step := range steps {
		if step == Center {
			means = append(means, norm.Center(rows.Data[:rows.Rows*rows.Cols], rows.Cols))
			continue
		}
		norm.UnitRows(rows.Data[:rows.Rows*rows.Cols], rows.Cols)
	}
	return means, nil
}
