// Package cca does canonical correlation analysis, in float64.
package cca

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/sparselex/sparselex/internal/algebra/norm"
)

// Exact is a ridge that changes no correlation visibly, yet lets x have empty or dependent columns.
const Exact = 1e-9

// Analysis holds pairs of directions, one in each column, by falling correlation.
// There are as many as the lesser of x's width and y's rank.
type Analysis struct {
	X, Y         *mat.Dense
	Correlations []float64
}

var errConstant = errors.New("the rows are all the same, so nothing correlates with them")

// Center subtracts each column's mean, in place. x must not be a slice of another matrix.
func Center(x *mat.Dense) { norm.Center(x.RawMatrix().Data, x.RawMatrix().Cols, 1) }

// Fit analyses paired, centred rows. x may be wide: ridge times its mean variance is added to each of its variances.
func Fit(x, y *mat.Dense, ridge float64) (*Analysis, error) {
	whitening, err := whiten(y)
	if err != nil {
		return nil, err
	}
	covariance := gram(x)
	width := covariance.SymmetricDim()
	added := ridge * covariance.Trace() / float64(width)
	for j := range width {
		covariance.SetSym(j, j, covariance.At(j, j)+added)
	}
	var factor mat.Cholesky
	var white, cross, regression, explained mat.Dense
	white.Mul(y, whitening)
	cross.Mul(x.T(), &white)
	if !factor.Factorize(covariance) || factor.SolveTo(&regression, &cross) != nil {
		return nil, errConstant
	}
	explained.Mul(cross.T(), &regression)
	var svd mat.SVD
	if !svd.Factorize(&explained, mat.SVDThin) {
		return nil, errConstant
	}
	var rotation mat.Dense
	svd.UTo(&rotation)
	rank, _ := rotation.Dims()
	pairs := min(rank, width)
	a := &Analysis{&mat.Dense{}, &mat.Dense{}, svd.Values(nil)[:pairs]}
	a.X.Mul(&regression, rotation.Slice(0, rank, 0, pairs))
	a.Y.Mul(whitening, rotation.Slice(0, rank, 0, pairs))
	for c, squared := range a.Correlations {
		a.Correlations[c] = math.Sqrt(squared)
		scaleColumn(a.X, c, 1/max(a.Correlations[c], 1e-6))
	}
	return a, nil
}

// whiten returns W such that the columns of yW are orthonormal and span y's.
func whiten(y *mat.Dense) (*mat.Dense, error) {
	covariance := gram(y)
	var eigen mat.EigenSym
	if !eigen.Factorize(covariance, true) || covariance.Trace() < 1e-20 {
		return nil, errConstant
	}
	var directions mat.Dense
	eigen.VectorsTo(&directions)
	values, first := eigen.Values(nil), 0
	for c, value := range values {
		if value <= 1e-10*values[len(values)-1] {
			first = c + 1
		} else {
			scaleColumn(&directions, c, 1/math.Sqrt(value))
		}
	}
	return mat.DenseCopyOf(directions.Slice(0, len(values), first, len(values))), nil
}

func scaleColumn(m *mat.Dense, c int, factor float64) {
	column := m.ColView(c).(*mat.VecDense)
	column.ScaleVec(factor, column)
}
