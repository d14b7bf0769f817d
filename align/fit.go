package align

import (
	"context"
	"errors"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/sparselex/sparselex/internal/algebra/cca"
	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/matrix"
)

// Method names a way to fit a linear map.
type Method string

// The methods.
const (
	// Procrustes is the best orthogonal map (Schönemann 1966). It keeps lengths
	// and angles, unless it maps into fewer dimensions.
	Procrustes Method = "procrustes"
	// PseudoInverse is the least-squares map (Mikolov et al. 2013), and of several such, the smallest.
	PseudoInverse Method = "pinv"
	// CCA takes a row to the canonical coordinates of the pairs, and from those to the other
	// language. It is multiCCA (Ammar et al. 2016).
	CCA Method = "cca"
	// Whitened is the least-squares map onto the other language's whitened rows, scaled to give rows as long as
	// that language's. It plays down the directions that many words share, which helps in finding translations.
	Whitened Method = "whitened"
)

// Check rejects an unknown method.
func (m Method) Check() error {
	if m != Procrustes && m != PseudoInverse && m != CCA && m != Whitened {
		return fmt.Errorf("there is no map %q; use procrustes, pinv, cca or whitened", m)
	}
	return nil
}

var errNoSVD = errors.New("the singular value decomposition failed; check the vectors for extreme values")

// Fit returns the map W that brings from·W close to to. Row i of from is a word,
// and row i of to is its translation. The two may differ in dimension.
func Fit(from, to *matrix.Dense, method Method) (*matrix.Dense, error) {
	if err := method.Check(); err != nil {
		return nil, err
	}
	if from.Rows != to.Rows || len(from.Data) == 0 || len(to.Data) == 0 {
		return nil, fmt.Errorf("a map needs pairs of rows, but there are %d on one side and %d on the other", from.Rows, to.Rows)
	}
	switch method {
	case PseudoInverse:
		return fitLeastSquares(from.Gonum(), to.Gonum())
	case CCA:
		return fitCCA(from.Gonum(), to.Gonum())
	case Whitened:
		return fitWhitened(from, to)
	default:
		return fitRotation(from.Gonum(), to.Gonum())
	}
}

func fitRotation(x, y *mat.Dense) (*matrix.Dense, error) {
	var svd mat.SVD
	var covariance, u, v, w mat.Dense
	covariance.Mul(x.T(), y)
	if !svd.Factorize(&covariance, mat.SVDThin) {
		return nil, errNoSVD
	}
	svd.UTo(&u)
	svd.VTo(&v)
	w.Mul(&u, v.T())
	return matrix.FromGonum(&w), nil
}

func fitLeastSquares(x, y *mat.Dense) (*matrix.Dense, error) {
	const noise = 1e-6 // smaller singular values are the rounding of float32 inputs
	var svd mat.SVD
	if !svd.Factorize(x, mat.SVDThin) {
		return nil, errNoSVD
	}
	if svd.Rank(noise) == 0 {
		return matrix.NewDense(x.RawMatrix().Cols, y.RawMatrix().Cols), nil
	}
	var w mat.Dense
	svd.SolveTo(&w, y, svd.Rank(noise))
	return matrix.FromGonum(&w), nil
}

func fitWhitened(x, y *matrix.Dense) (*matrix.Dense, error) {
	from, err := spectrumOf(x)
	if err != nil {
		return nil, err
	}
	to, err := spectrumOf(y)
	if err != nil {
		return nil, err
	}
	w := product(from.power(-1), crossProduct(x, y), to.power(-0.5))
	if length := norm.Length(product(x, w).Data); length > 0 {
		norm.Scale(w.Data, w.Data, norm.Length(y.Data)/length)
	}
	return w, nil
}

func fitCCA(x, y *mat.Dense) (*matrix.Dense, error) {
	cca.Center(x)
	cca.Center(y)
	analysis, err := cca.Fit(x, y, 1e-6)
	if err != nil {
		return nil, fmt.Errorf("CCA needs more pairs: %w", err)
	}
	// The canonical coordinates are orthonormal, so their transpose is the least-squares way back.
	var coordinates, back, w mat.Dense
	coordinates.Mul(y, analysis.Y)
	back.Mul(coordinates.T(), y)
	w.Mul(analysis.X, &back)
	return matrix.FromGonum(&w), nil
}

// Apply returns rows·w.
func Apply(ctx context.Context, rows, w *matrix.Dense, threads int) (*matrix.Dense, error) {
	if rows.Cols != w.Rows {
		return nil, fmt.Errorf("the rows have %d dimensions but the map takes %d", rows.Cols, w.Rows)
	}
	if err := parallel.CheckThreads(threads); err != nil {
		return nil, err
	}
	var packed kernels.Packed
	packed.Set(w.Transposed().Block())
	mapped := &matrix.Dense{Rows: rows.Rows, Cols: w.Cols, Data: memory.Large[float32](rows.Rows * w.Cols)}
	return mapped, parallel.Ranges(ctx, threads, rows.Rows, 960, func(_, from, to int) {
		packed.Mul(mapped.RowRange(from, to).Block(), rows.RowRange(from, to).Block())
	})
}

// MeanCosine returns the mean cosine between the rows of a and those of b, which
// must have the same shape. A pair with a zero row counts as 0.
func MeanCosine(a, b *matrix.Dense) (mean float64) {
	for i := range a.Rows {
		if lengths := norm.Length(a.Row(i)) * norm.Length(b.Row(i)); lengths > 0 {
			mean += float64(kernels.Dot(a.Row(i), b.Row(i))) / lengths / float64(a.Rows)
		}
	}
	return mean
}
