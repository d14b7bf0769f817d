package align

import (
	"context"

	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/vectors"
)

// correlationPower weighs an axis on each side. The paper has ½, which pairs a little worse where vectors are noisy.
const correlationPower = 1.0 / 3

// pairReweighted pairs the first words of each side in a space that stresses the directions in which the
// given pairs correlate best. Its matches are better than a rotation's, and so is a rotation fitted to them.
func (t *task) pairReweighted(ctx context.Context, given []vectors.Pair, sides [2]*matrix.Dense) ([]vectors.Pair, error) {
	a, b := t.pairedRows(given)
	maps, err := reweight(a, b, correlationPower)
	if err != nil {
		return nil, err
	}
	for s, rows := range sides {
		if sides[s], err = Apply(ctx, rows, maps[s], t.threads); err != nil {
			return nil, err
		}
	}
	m, err := matched(ctx, sides[0], unit(sides[1]), t.threads)
	if err != nil {
		return nil, err
	}
	return t.located(m.pairs()), nil
}

// reweight returns each side's map in the symmetric re-weighting of Artetxe et al. (2018). It whitens the side,
// rotates it onto the canonical axes, weights those by a power of their correlations, and undoes the whitening.
func reweight(x, y *matrix.Dense, power float64) (maps [2]*matrix.Dense, err error) {
	var sides [2]spectrum
	for s, rows := range []*matrix.Dense{x, y} {
		if sides[s], err = spectrumOf(rows); err != nil {
			return maps, err
		}
		maps[s] = sides[s].power(-0.5)
	}
	whitened := product(maps[0], crossProduct(x, y), maps[1])
	squares, err := spectrumOf(whitened) // of the correlations
	if err != nil {
		return maps, err
	}
	canonical := [2]spectrum{{squares.values, product(squares.scaled(-0.5), whitened.Transposed())}, {squares.values, squares.scaled(0)}}
	for s, c := range canonical {
		maps[s] = product(maps[s], c.power(power/2), sides[s].power(0.5), c.axes.Transposed())
	}
	return maps, nil
}
