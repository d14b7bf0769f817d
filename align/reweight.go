package align

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/sparselex/sparselex/matrix"
)

// fitReweighted whitens both sides, rotates them onto their canonical axes, weights those by the
// roots of their correlations, and undoes each side's whitening. The map keeps the pairs' mean squared length.
func fitReweighted(x, y *mat.Dense) (*matrix.Dense, error) {
	gramX, err := newGram(x)
	if err != nil {
		return nil, err
	}
	gramY, err := newGram(y)
	if err != nil {
		return nil, err
	}
	var covariance, whitened, u, v mat.Dense
	covariance.Mul(x.T(), y)
	whitened.Product(gramX.power(-0.5), &covariance, gramY.power(-0.5))
	var svd mat.SVD
	if !svd.Factorize(&whitened, mat.SVDThin) {
		return nil, errNoSVD
	}
	svd.UTo(&u)
	svd.VTo(&v)
	weights := svd.Values(nil)
	for i, correlation := range weights {
		weights[i] = math.Sqrt(correlation)
	}
	side := func(g *gram, axes *mat.Dense) *mat.Dense {
		var w mat.Dense
		w.Product(g.power(-0.5), axes, mat.NewDiagDense(len(weights), weights), axes.T(), g.power(0.5), axes)
		return &w
	}
	var w, mapped mat.Dense
	w.Mul(side(gramX, &u), side(gramY, &v).T())
	mapped.Mul(gramX.power(0.5), &w)
	if length := mat.Norm(&mapped, 2); length > 0 {
		w.Scale(mat.Norm(x, 2)/length, &w)
	}
	return matrix.FromGonum(&w), nil
}

// gram is the eigendecomposition of xᵀx.
type gram struct {
	values []float64
	axes   mat.Dense
}

func newGram(x *mat.Dense) (*gram, error) {
	var product mat.SymDense
	product.SymOuterK(1, x.T())
	var eigen mat.EigenSym
	if !eigen.Factorize(&product, true) {
		return nil, errNoSVD
	}
	g := &gram{values: eigen.Values(nil)}
	eigen.VectorsTo(&g.axes)
	return g, nil
}

// power returns (xᵀx)^exponent, within the directions that x spans.
func (g *gram) power(exponent float64) *mat.Dense {
	const noise = 1e-10 // smaller eigenvalues are the rounding of float32 inputs
	powers, least := make([]float64, len(g.values)), noise*slices.Max(g.values)
	for i, value := range g.values {
		if value > least {
			powers[i] = math.Pow(value, exponent)
		}
	}
	var result mat.Dense
	result.Product(&g.axes, mat.NewDiagDense(len(powers), powers), g.axes.T())
	return &result
}
