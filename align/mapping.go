package align

import (
	"context"
	"errors"
	"slices"

	"github.com/sparselex/sparselex/internal/algebra/search"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/option"
	"github.com/sparselex/sparselex/vectors"
)

// refineWords is how many of each language's first words refinement pairs up.
const refineWords = 10_000

// Mapping says how one language is brought into another's space.
type Mapping struct {
	Method Method
	// Refine is how many more times the map is fitted, also to the words that are each other's nearest by CSLS.
	Refine      int
	Supervision Supervision
	Seed        uint64 // of self-learning
}

// Check reports what is wrong with the settings, if anything.
func (m Mapping) Check() error {
	return errors.Join(option.AtLeast("refine", m.Refine, 0), m.Method.Check(), m.Supervision.Check())
}

// Mapped is a language in another's space.
type Mapped struct {
	Map, Vectors *matrix.Dense // the language's rows × Map = Vectors
	MeanCosine   float64       // of the given pairs
	Agreement    Agreement
}

// Run maps the rows of from into the space of to. Rows are words in order of
// frequency, and are not changed. Only self-learning can do without given pairs.
func (m Mapping) Run(ctx context.Context, from, to *matrix.Dense, given []vectors.Pair, threads int) (*Mapped, error) {
	if err := m.Check(); err != nil {
		return nil, err
	}
	induced, agreement, err := m.start(ctx, from, to, given, threads)
	if err != nil {
		return nil, err
	}
	w, err := m.fit(ctx, from, to, given, induced, threads)
	if err != nil {
		return nil, err
	}
	mapped, err := Apply(ctx, from, w, threads)
	if err != nil {
		return nil, err
	}
	return &Mapped{w, mapped, MeanCosine(PairedRows(given, mapped, to)), agreement}, nil
}

// start returns the pairs that self-learning adds to the first fit, and how far they or the given ones can be trusted.
func (m Mapping) start(ctx context.Context, from, to *matrix.Dense, given []vectors.Pair, threads int) ([]vectors.Pair, Agreement, error) {
	if m.Supervision.Learns() {
		return SelfLearn(ctx, from, to, given, m.Seed, threads)
	}
	agreement, err := CrossCheck(ctx, from, to, given, m.Refine, threads)
	return nil, agreement, err
}

func (m Mapping) fit(ctx context.Context, from, to *matrix.Dense, given, induced []vectors.Pair, threads int) (*matrix.Dense, error) {
	for round := 0; ; round++ {
		left, right := PairedRows(slices.Concat(given, induced), from, to)
		w, err := Fit(left, right, m.Method)
		if err != nil || round == m.Refine {
			return w, err
		}
		mapped, err := Apply(ctx, head(from, refineWords), w, threads)
		if err != nil {
			return nil, err
		}
		mutual, err := search.Links(ctx, search.Points{Dense: mapped}.Normalized(), search.Points{Dense: head(to, refineWords)}.Unit(), true, threads)
		if err != nil {
			return nil, err
		}
		induced = nil
		for _, link := range mutual {
			induced = append(induced, vectors.Pair{From: link.From, To: link.To, Weight: 1})
		}
	}
}
