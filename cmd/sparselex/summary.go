package main

import (
	"errors"
	"fmt"

	"github.com/sparselex/sparselex/cmd/internal/flags"
	"github.com/sparselex/sparselex/cmd/sparselex/internal/ui"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/solver"
)

// describeModel gives the closing table of the languages that a command has written.
func (e *environment) describeModel(path string, m *model.Model, languages []string) (*outcome, error) {
	table := ui.NewTable("language", "words", "tokens", "pairs", "coverage", "cosine", "agreement", "non-zeros", "objective", "iterations", "seconds")
	figures, problems := object{}, []error{}
	for _, language := range languages {
		s := m.Languages[language].Statistics
		row := []any{language, s.Words, "-", "-", "-", "-", "-", "-", "-", "-", ui.Fixed(s.Seconds, 2)}
		if s.Tokens > 0 {
			row[2] = s.Tokens
		}
		if s.Mapping != nil && s.Pairs > 0 {
			row[3], row[4], row[5] = s.Pairs, ui.Fixed(100*s.Coverage, 1)+"%", ui.Fixed(s.MeanCosine, 5)
		}
		if s.Mapping != nil && s.Agreement != nil {
			row[6] = s.Describe()
		}
		if s.Codes != nil {
			row[7], row[8] = ui.Fixed(s.NonZeros, 1), ui.Fixed(s.Objective, 4)
		}
		if s.Optimization != nil && !m.Aligned {
			row[9] = fmt.Sprintf("%d, %s", s.Iterations, s.Status)
		}
		if s.Codes != nil && len(s.Unconverged) > 0 {
			words, err := m.Words(language)
			problems = append(problems, err, unconverged(language, s.Unconverged, words, flags.RemedyFor(m.Languages[language].Settings.Coding)))
		}
		table.Add(row...)
		figures[language] = s
	}
	return &outcome{
		e.timed(object{"model": path, "method": m.Method, "source": m.Source, "atoms": m.Atoms, "languages": figures}),
		fmt.Sprintf("%s\nWrote %s in %.2f s.\n", table, path, e.seconds()),
	}, errors.Join(problems...)
}

// unconverged names the first rows that did not converge, by their words if they have any.
func unconverged(name string, rows []int, words []string, remedy string) error {
	if len(rows) == 0 {
		return nil
	}
	shown := make([]string, min(len(rows), 20))
	for i := range shown {
		shown[i] = fmt.Sprint(rows[i])
		if words != nil {
			shown[i] += fmt.Sprintf(" %q", words[rows[i]])
		}
	}
	return fmt.Errorf("%s: %d rows did not converge, and keep the best codes found: %v, counting from 0 (--json lists all); %s", name, len(rows), shown, remedy)
}

// addLambda reports the λ that was searched for so many non-zeros, if any were sought.
func (o *outcome) addLambda(e *environment, sought, lambda, found float64) {
	if sought == 0 {
		return
	}
	o.fields["lambda"] = lambda
	o.text += fmt.Sprintf("The search for %g non-zeros gave λ = %.5g.\n", sought, lambda)
	if found < 0.8*sought {
		e.Warn(fmt.Sprintf("the codes have only %.1f non-zeros, not %g: the rows need no more of these atoms", found, sought))
	}
}

// addAssessment reports how a learned dictionary serves some rows.
func (o *outcome) addAssessment(a *solver.Assessment, atoms, batches int) {
	o.fields["assessment"], o.fields["batches"] = a, batches
	which := map[bool]string{true: "held-out rows", false: "of the rows that it was learned from"}[a.HeldOut]
	o.text += fmt.Sprintf("On %d %s: objective %.6f, %.1f non-zeros a row, %.2f%% of the variance explained.\n%d of the %d atoms are dead on those rows.\n",
		a.Rows, which, a.Objective, a.NonZeros, 100*a.VarianceExplained, a.DeadAtoms, atoms)
	if a.LateGain == nil {
		return
	}
	verdict := "More batches would help little."
	if a.MoreBatches {
		verdict = fmt.Sprintf("More batches would help: try --batches %d.", 2*batches)
	}
	o.text += fmt.Sprintf("The second half of the %d batches changed their objective by %+.1f%%. %s\n", batches, -100**a.LateGain, verdict)
}
