package align

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/sparselex/sparselex/internal/norm"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/vectors"
)

// pairReweighted pairs the first words in a space that stresses the directions in which the given
// pairs correlate best. Its matches are better than a rotation's, and so is a rotation fitted to them.
func (t *task) pairReweighted(ctx context.Context, given []vectors.Pair, words int) ([]vectors.Pair, error) {
	a, b := t.pairedRows(given)
	maps, err := reweight(a.Gonum(), b.Gonum())
	if err != nil {
		return nil, err
	}
	sides := [2]*matrix.Dense{head(t.from.rows, words), head(t.to.rows, words)}
	for s, rows := range sides {
		if sides[s], err = Apply(ctx, rows, maps[s], t.threads); err != nil {
			return nil, err
		}
		norm.UnitRows(sides[s].Data, sides[s].Cols)
	}
	m, err := matched(ctx, sides[0], sides[1], t.threads)
	if err != nil {
		return nil, err
	}
	return t.located(m.pairs()), nil
}

// reweight returns each side's map in the symmetric re-weighting of Artetxe et al. (2018). It whitens the side,
// rotates it onto the canonical axes, weights those by the roots of their correlations, and undoes the whitening.
func reweight(x, y *mat.Dense) (maps [2]*matrix.Dense, err error) {
	gramX, err := newGram(x)
	if err != nil {
		return maps, err
	}
	gramY, err := newGram(y)
	if err != nil {
		return maps, err
	}
	var covariance, whitened, u, v mat.Dense
	covariance.Mul(x.T(), y)
	whitened.Product(gramX.power(-0.5), &covariance, gramY.power(-0.5))
	var svd mat.SVD
	if !svd.Factorize(&whitened, mat.SVDThin) {
		return maps, errNoSVD
	}
	svd.UTo(&u)
	svd.VTo(&v)
	weights := svd.Values(nil)
	for i, correlation := range weights {
		weights[i] = math.Sqrt(correlation)
	}
	side := func(g *gram, axes *mat.Dense) *matrix.Dense {
		var w mat.Dense
		w.Product(g.power(-0.5), axes, mat.NewDiagDense(len(weights), weights), axes.T(), g.power(0.5), axes)
		return matrix.FromGonum(&w)
	}
	return [2]*matrix.Dense{side(gramX, &u), side(gramY, &v)}, nil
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
