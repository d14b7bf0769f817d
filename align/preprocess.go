// Package align prepares word vectors, and maps one language's into another's space.
package align

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/machine/parallel"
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
	p := Preprocessing{Steps: steps}
	err = p.Fit(rows)
	return p.Means, err
}

// Preprocessing is a list of steps, with what they found in the rows that they were fitted to.
type Preprocessing struct {
	Steps []Step
	// KeepZeros is for word vectors, where a zero row stands for a word that has none.
	// Such a row stays zero, and does not count towards a mean.
	KeepZeros bool
	Means     [][]float32 // that each Center step subtracts
	Threads   int         // 0 is as 1
}

// Fit applies the steps to rows, in order and in place, and sets the Means to theirs.
func (p *Preprocessing) Fit(rows matrix.Floats) error {
	if err := CheckSteps(p.Steps); err != nil {
		return err
	}
	p.Means = nil
	switch rows := rows.(type) {
	case *matrix.Dense:
		fit(p, rows.Data[:rows.Rows*rows.Cols], rows.Cols)
	case *matrix.Dense64:
		fit(p, rows.Data[:rows.Rows*rows.Cols], rows.Cols)
	}
	return nil
}

func fit[T norm.Float](p *Preprocessing, values []T, cols int) {
	eachStep(p, values, cols, func(absent []int) {
		mean := make([]float32, cols)
		norm.Scale(mean, norm.Center(values, cols, p.Threads, absent...), 1)
		p.Means = append(p.Means, mean)
	})
}

// Apply is Fit with the Means as they are, so that a row's result does not depend on the others.
func (p Preprocessing) Apply(rows *matrix.Dense) error {
	if err := CheckSteps(p.Steps); err != nil {
		return err
	}
	centerings := len(slices.DeleteFunc(slices.Clone(p.Steps), func(step Step) bool { return step != Center }))
	if len(p.Means) != centerings || slices.ContainsFunc(p.Means, func(mean []float32) bool { return len(mean) != rows.Cols }) {
		return fmt.Errorf("the steps %v need %d means of %d dimensions", p.Steps, centerings, rows.Cols)
	}
	values, means := rows.Data[:rows.Rows*rows.Cols], p.Means
	eachStep(&p, values, rows.Cols, func(absent []int) {
		norm.Subtract(values, means[0], p.Threads, absent...)
		means = means[1:]
	})
	return nil
}

func eachStep[T norm.Float](p *Preprocessing, values []T, cols int, center func(absent []int)) {
	const rowsPerTask = 1024
	var absent []int
	if p.KeepZeros && slices.Contains(p.Steps, Center) {
		for i := 0; i*cols < len(values); i++ {
			if norm.IsZero(values[i*cols:][:cols]) {
				absent = append(absent, i)
			}
		}
	}
	for _, step := range p.Steps {
		if step == Center {
			center(absent)
		} else {
			_ = parallel.Ranges(context.Background(), p.Threads, len(values), rowsPerTask*max(cols, 1), func(_, from, to int) {
				norm.UnitRows(values[from:to], cols)
			})
		}
	}
}
