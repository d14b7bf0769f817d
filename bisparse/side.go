package bisparse

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/sparselex/sparselex/align"
	"github.com/sparselex/sparselex/checkpoint"
	"github.com/sparselex/sparselex/internal/run/job"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver"
	"github.com/sparselex/sparselex/vectors"
)

// side is one language's part of a problem. Its Codes and Dictionary are the variables.
type side struct {
	*job.Language
	lambda   float64
	partner  *side       // nil if it has none
	links    *matrix.CSR // λx·M, with a row for each of its words and a column for each of the partner's
	pairs    []vectors.Pair
	steps    []float32     // the last step of each word's code
	previous *matrix.Dense // the dictionary of the iteration before

	residuals kernels.Block // room for A·D − X
	loss      float64       // ½‖X − A·D‖² + λ‖A‖₁
}

// newSide starts from empty codes.
func newSide(language *job.Language, lambda float64, atoms *matrix.Dense) *side {
	n := language.Vectors.Rows
	language.Dictionary, language.Codes = atoms, &matrix.CSR{Rows: n, Cols: atoms.Rows, Offsets: make([]int, n+1)}
	return &side{Language: language, lambda: lambda, steps: slices.Repeat([]float32{0.1}, n), previous: atoms.Clone(),
		residuals: kernels.NewBlock(n, atoms.Cols)}
}

// learnedSide starts from atoms that are learned online, as MAMUS's are.
func (r *run) learnedSide(ctx context.Context, language *job.Language, lambda float64) (*side, error) {
	defer job.Time(&language.Record.Statistics, "learn")()
	opts := r.learning(lambda)
	opts.Progress = r.loader.Reporter().Stage(language.Name, "learning")
	start, err := solver.Learn(ctx, language.Vectors, opts)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", language.Name, err)
	}
	return newSide(language, lambda, start.Dictionary), nil
}

// newTarget links a language to the source.
func (r *run) newTarget(ctx context.Context, language *job.Language, source *side) (t *side, _ error) {
	pairs, err := r.loader.Pair(language, source.Language)
	if err != nil {
		return nil, err
	}
	if r.LambdaCross == 0 {
		t, err = r.learnedSide(ctx, language, r.LambdaTarget)
	} else {
		t, err = r.rotatedSide(ctx, language, source, pairs)
	}
	if err != nil {
		return nil, err
	}
	t.partner, t.pairs = source, pairs
	t.links, err = linkMatrix(t, float32(r.LambdaCross))
	return t, err
}

// rotatedSide starts from the source's atoms, rotated by Procrustes, which reaches a far lower objective than random ones.
func (r *run) rotatedSide(ctx context.Context, language *job.Language, source *side, pairs []vectors.Pair) (*side, error) {
	to, from := align.PairedRows(pairs, language.Vectors, source.Vectors)
	rotation, err := align.Fit(from, to, align.Procrustes)
	if err != nil {
		return nil, err
	}
	atoms, err := align.Apply(ctx, source.Dictionary, rotation, r.Threads)
	if err != nil {
		return nil, err
	}
	return newSide(language, r.LambdaTarget, atoms), nil
}

func linkMatrix(t *side, scale float32) (*matrix.CSR, error) {
	slices.SortFunc(t.pairs, func(a, b vectors.Pair) int { return cmp.Or(a.From-b.From, a.To-b.To) })
	m := &matrix.CSR{Rows: t.Vectors.Rows, Cols: t.partner.Vectors.Rows, Offsets: make([]int, t.Vectors.Rows+1)}
	for _, pair := range t.pairs {
		if pair.Weight < 0 {
			return nil, fmt.Errorf("%s: the lexicon gives %q and %q the weight %g; weights must not be negative", t.Name, t.Words[pair.From], t.partner.Words[pair.To], pair.Weight)
		}
		m.Indices, m.Values = append(m.Indices, int32(pair.To)), append(m.Values, scale*pair.Weight)
		m.Offsets[pair.From+1]++
	}
	for i := range m.Rows {
		m.Offsets[i+1] += m.Offsets[i]
	}
	return m, nil
}

// linksOf returns the partner's words that word i is tied to, and how strongly.
func (s *side) linksOf(i int) ([]int32, []float32) {
	if s.links == nil {
		return nil, nil
	}
	return s.links.Row(i)
}

func (s *side) addState(state checkpoint.State) {
	state[s.Name+".dictionary"], state[s.Name+".steps"] = s.Dictionary.Data, s.steps
	state[s.Name+".previous"] = s.previous.Data
	state[s.Name+".indptr"], state[s.Name+".indices"], state[s.Name+".data"] = &s.Codes.Offsets, &s.Codes.Indices, &s.Codes.Values
}
