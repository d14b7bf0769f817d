package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/sparselex/sparselex/align"
	"github.com/sparselex/sparselex/cmd/internal/flags"
	"github.com/sparselex/sparselex/cmd/internal/footprint"
	"github.com/sparselex/sparselex/cmd/sparselex/internal/mapped"
	"github.com/sparselex/sparselex/internal/formats/files"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/solver"
	"github.com/sparselex/sparselex/vectors"
)

// modelsOwnFlags are those of encode that a model settles.
var modelsOwnFlags = []string{"preprocess", "lambda", "lambda2", "signed", "solver", "max-error", "max-l1", "nonzeros", "weights", "groups", "refit", "precision", "exclude-self"}

// transform is encode --model.
func (c *encodeCommand) transform(ctx context.Context, e *environment, space *mapped.Space) (*outcome, error) {
	for _, flag := range modelsOwnFlags {
		if _, named := e.given[flag]; named {
			return nil, usagef("--model codes as the model did, so leave out --%s; --dictionary takes other settings", flag)
		}
	}
	m, err := model.Open(c.Model)
	if err != nil {
		return nil, err
	}
	language, err := flags.OneLanguage("language", c.Language, m.Names())
	if err != nil {
		return nil, usage(err)
	}
	record, err := m.Lookup(language)
	if err != nil {
		return nil, err
	}
	opts := model.TransformOptions{Space: model.CodeSpace, Threads: e.threads, Progress: e.Stage("coding")}
	if files.Extension(c.Output) == ".npy" {
		opts.Space = model.DenseSpace
	} else if m.Atoms == 0 {
		return nil, usagef("%s has only dense vectors; name a .npy output for those, or give it codes with sparselex mamus --from", c.Model)
	}
	words, rows, err := c.read(ctx, e, space)
	if err != nil {
		return nil, err
	}
	if err := footprint.WordListOf(c.Output, c.Rows).Check(e.Warn, words); err != nil {
		return nil, err
	}
	result, err := m.Transform(ctx, rows, language, opts)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.Rows, err)
	}
	if err := c.warnIfForeign(e, m, language, words, result.Vectors); err != nil {
		return nil, err
	}
	if result.Codes == nil {
		return c.saveVectors(e, space, words, result.Vectors)
	}
	coding := record.Settings.Coding
	c.Solver = solver.Method(coding.Solver)
	e.reporter().WarnIfUnmet(c.Rows, result.Coding.Unmet, coding.SolverForm().Bound)
	if err := c.save(space, result.Codes.WriteNPZ, words); err != nil {
		return nil, err
	}
	return c.describe(e, words, result.Vectors.Cols, coding.Lambda, c.explained(e, result.Vectors, result.Coding), result.Coding)
}

func (c *encodeCommand) saveVectors(e *environment, space *mapped.Space, words []string, rows *matrix.Dense) (*outcome, error) {
	if err := c.save(space, rows.WriteNPY, words); err != nil {
		return nil, err
	}
	return &outcome{
		e.timed(object{"output": c.Output, "rows": rows.Rows, "dim": rows.Cols}),
		fmt.Sprintf("Wrote %s: %d vectors of %d dimensions in the model's space, in %.2f s.\n", c.Output, rows.Rows, rows.Cols, e.seconds()),
	}, nil
}

// warnIfForeign notices rows from another language or another training, by the words that the model has too.
func (c *encodeCommand) warnIfForeign(e *environment, m *model.Model, language string, words []string, rows *matrix.Dense) error {
	const fewest, most, leastCosine = 5, 1000, 0.7
	if len(words) < fewest {
		return nil
	}
	storedWords, err := m.Words(language)
	if err != nil {
		return err
	}
	shared, err := vectors.MatchSpellings(vectors.NewVocabulary(language, words), vectors.NewVocabulary(language, storedWords))
	if err != nil || len(shared.Pairs) < fewest || len(slices.Compact(slices.Sorted(slices.Values(words)))) < len(words)/2 {
		return nil // there is nothing to compare, or a label does not stand for one vector
	}
	stored, err := m.Vectors(language)
	if err != nil {
		return err
	}
	if cosine := align.MeanCosine(align.PairedRows(shared.Pairs[:min(len(shared.Pairs), most)], rows, stored)); cosine < leastCosine {
		e.Warn(fmt.Sprintf("the %d words that %s shares with %s in %s lie at a mean cosine of only %.2f to their stored vectors; check --language, and that both come from one training",
			len(shared.Pairs), c.Rows, language, c.Model, cosine))
	}
	return nil
}
