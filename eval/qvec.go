package eval

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/sparselex/sparselex/internal/algebra/cca"
	"github.com/sparselex/sparselex/internal/formats/files"
)

// QVEC says how well rows line up with linguistic features. CCA rises with
// the number of columns alone, so read it beside Shuffled, or use HeldOut.
type QVEC struct {
	Words    int      `json:"words"`
	Coverage float64  `json:"coverage"`
	QVEC     float64  `json:"qvec"`              // the sum of each column's best correlation with a feature
	CCA      float64  `json:"qvec_cca"`          // the mean canonical correlation
	Shuffled float64  `json:"qvec_cca_shuffled"` // the same, with the rows dealt to the wrong words
	HeldOut  float64  `json:"qvec_cca_held_out"` // the same, on words that the directions were not fitted to
	Interval Interval `json:"interval"`          // of HeldOut
}

const folds = 5

// annotated holds the words that have both a row and features.
type annotated struct {
	rows     [][]float32
	features []map[string]float64
	listed   int
}

func (s *Subject) readOracle(file File) (a annotated, err error) {
	l, err := s.language(file.Language)
	if err != nil {
		return a, err
	}
	lines, err := files.ReadLines(file.Path, s.opts.Warn)
	if err != nil {
		return a, err
	}
	err = visitLines(file.Path, lines, func(line string) error {
		if isBlank(line) {
			return nil
		}
		var features map[string]float64
		line = strings.Join(tabFields(line), "\t")
		start := strings.LastIndex(line, "{")
		if start < 1 || json.Unmarshal([]byte(line[start:]), &features) != nil {
			return errors.New(`expected a word, a tab and its features, as in {"noun.animal": 0.9, "verb.motion": 0.1}`)
		}
		a.listed++
		if unit := l.unit(strings.TrimPrefix(strings.TrimSpace(line[:start]), file.Language+":")); unit != nil && len(features) > 0 {
			a.rows, a.features = append(a.rows, unit), append(a.features, features)
		}
		return nil
	})
	if err == nil && len(a.rows) < 2*folds {
		err = fmt.Errorf("only %d words of %s have a vector in %s, and it takes %d; check the file's language", len(a.rows), file.Path, file.Language, 2*folds)
	}
	return a, err
}

// QVEC scores each language against its file of features. pooled scores all
// their words together, and is nil unless several languages share a space.
func (s *Subject) QVEC(ctx context.Context, oracles []File) (languages map[string]*QVEC, pooled *QVEC, err error) {
	var all annotated
	sets, names := make([]annotated, len(oracles)), make([]string, len(oracles))
	for i, file := range oracles {
		if sets[i], err = s.readOracle(file); err != nil {
			return nil, nil, err
		}
		names[i], all = file.Language, annotated{append(all.rows, sets[i].rows...), append(all.features, sets[i].features...), all.listed + sets[i].listed}
	}
	languages = map[string]*QVEC{}
	for i, file := range oracles {
		if languages[file.Language], err = sets[i].score(ctx, s.opts.Seed); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", file.Path, err)
		}
		s.progress("qvec", i+1, len(oracles))
	}
	if len(oracles) > 1 && s.checkShared(names...) == nil {
		pooled, err = all.score(ctx, s.opts.Seed)
	}
	return languages, pooled, err
}

// matrices returns the rows and the features, a column for each that occurs.
func (a annotated) matrices() (x, y *mat.Dense) {
	occurring := map[string]float64{}
	for _, features := range a.features {
		maps.Copy(occurring, features)
	}
	names := slices.Sorted(maps.Keys(occurring))
	x, y = mat.NewDense(len(a.rows), len(a.rows[0]), nil), mat.NewDense(len(a.rows), len(names), nil)
	for i, row := range a.rows {
		for j, value := range row {
			x.Set(i, j, float64(value))
		}
		for j, name := range names {
			y.Set(i, j, a.features[i][name])
		}
	}
	return x, y
}

func (a annotated) score(ctx context.Context, seed uint64) (*QVEC, error) {
	x, y := a.matrices()
	result := &QVEC{Words: len(a.rows), Coverage: float64(len(a.rows)) / float64(a.listed), QVEC: bestCorrelations(x, y)}
	for i := range a.rows {
		if length := floats.Norm(y.RawRowView(i), 2); length > 0 {
			floats.Scale(1/length, y.RawRowView(i))
		}
	}
	cca.Center(x)
	cca.Center(y)
	order := rand.New(rand.NewPCG(seed, 4)).Perm(len(a.rows))
	for score, features := range map[*float64]*mat.Dense{&result.CCA: y, &result.Shuffled: pickRows(y, order)} {
		analysis, err := cca.Fit(x, features, cca.Exact)
		if err != nil {
			return nil, err
		}
		*score = floats.Sum(analysis.Correlations) / float64(len(analysis.Correlations))
	}
	heldOut, err := crossValidate(ctx, x, y, order)
	if err != nil {
		return nil, err
	}
	result.HeldOut, result.Interval = heldOut(counting(len(order))), bootstrap(seed, len(order), 200, heldOut)
	return result, nil
}

func bestCorrelations(x, y *mat.Dense) (total float64) {
	columns, features := mat.DenseCopyOf(x.T()), mat.DenseCopyOf(y.T())
	for j := range columns.RawMatrix().Rows {
		best := 0.0
		for f := range features.RawMatrix().Rows {
			best = max(best, pearson(columns.RawRowView(j), features.RawRowView(f)))
		}
		total += best
	}
	return total
}

// crossValidate projects each fold on directions fitted to the others, and
// returns the mean correlation of those projections over a sample of the words.
func crossValidate(ctx context.Context, x, y *mat.Dense, order []int) (func(sample []int) float64, error) {
	const ridge = 1 // without one, a thousand columns fit the noise of as many words
	var left, right [][]float64
	pairs := y.RawMatrix().Cols
	for fold := range folds {
		from, to := fold*len(order)/folds, (fold+1)*len(order)/folds
		rest := slices.Concat(order[:from], order[to:])
		analysis, err := cca.Fit(pickRows(x, rest), pickRows(y, rest), ridge)
		if err = cmp.Or(context.Cause(ctx), err); err != nil {
			return nil, err
		}
		var u, v mat.Dense
		u.Mul(pickRows(x, order[from:to]), analysis.X)
		v.Mul(pickRows(y, order[from:to]), analysis.Y)
		for i := range to - from {
			left, right = append(left, u.RawRowView(i)), append(right, v.RawRowView(i))
		}
		pairs = min(pairs, len(analysis.Correlations))
	}
	u, v := make([]float64, len(order)), make([]float64, len(order))
	return func(sample []int) (mean float64) {
		for c := range pairs {
			for i, word := range sample {
				u[i], v[i] = left[word][c], right[word][c]
			}
			mean += pearson(u, v) / float64(pairs)
		}
		return mean
	}, nil
}

func pickRows(m *mat.Dense, rows []int) *mat.Dense {
	picked := mat.NewDense(len(rows), m.RawMatrix().Cols, nil)
	for i, row := range rows {
		picked.SetRow(i, m.RawRowView(row))
	}
	return picked
}
