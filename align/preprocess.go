// Package align prepares word vectors, and maps one language's into another's space.
package align

import (
	"fmt"
	"strings"

	"github.com/sparselex/sparselex/internal/norm"
	"github.com/sparselex/sparselex/kernels"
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
	return preprocess(rows, steps, nil)
}

// PreprocessWords is Preprocess for word vectors, where a zero row stands for a word
// that has none. Such a row stays zero, and does not count towards a mean.
func PreprocessWords(rows *matrix.Dense, steps ...Step) (means [][]float32, err error) {
	var absent []int
	for i := range rows.Rows {
		if isZero(rows.Row(i)) {
			absent = append(absent, i)
		}
	}
	return preprocess(rows, steps, absent)
}

func preprocess(rows *matrix.Dense, steps []Step, absent []int) (means [][]float32, err error) {
	if err := CheckSteps(steps); err != nil {
		return nil, err
	}
	for _, step := range steps {
		if step == Center {
			means = append(means, center(rows, absent))
			continue
		}
		norm.UnitRows(rows.Data[:rows.Rows*rows.Cols], rows.Cols)
	}
	return means, nil
}

// center subtracts their mean from the rows other than the absent ones, which are zero.
func center(rows *matrix.Dense, absent []int) (mean []float32) {
	if len(absent) == 0 {
		return norm.Center(rows.Data[:rows.Rows*rows.Cols], rows.Cols)
	}
	sums, mean := make([]float64, rows.Cols), make([]float32, rows.Cols)
	for i := range rows.Rows {
		for j, value := range rows.Row(i) {
			sums[j] += float64(value)
		}
	}
	norm.Scale(mean, sums, 1/float64(max(rows.Rows-len(absent), 1)))
	for i := range rows.Rows {
		kernels.Axpy(-1, mean, rows.Row(i))
	}
	for _, i := range absent {
		clear(rows.Row(i))
	}
	return mean
}
