package bisparse

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/algebra/scan"
	"github.com/sparselex/sparselex/internal/fitting/splitting"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver"
)

const (
	codeSteps     = 20   // at most, on a tied code in one iteration; it starts from where the last left it
	codeTolerance = 1e-3 // of the residual, as a share of the row's length
	wordsPerBlock = 24
)

// improveCodes replaces a side's codes, and returns the largest residual of any, relative to its row. With all else
// fixed, each word is a problem of its own. That of a word without a translation is the lasso, and is solved as MAMUS's are.
func (r *run) improveCodes(ctx context.Context, s *side) (float64, error) {
	var free, tied []int
	for i := range s.Codes.Rows {
		if _, weights := s.linksOf(i); norm.IsZero(weights) {
			free = append(free, i)
		} else {
			tied = append(tied, i)
		}
	}
	rows := s.Vectors
	if len(tied) > 0 {
		rows = rows.Select(free)
	}
	lasso, err := solver.Encode(ctx, rows, s.Dictionary, r.lasso(s.lambda))
	if err != nil {
		return 0, fmt.Errorf("%s: %w", s.Name, err)
	}
	blocks, worst, err := r.improveTied(ctx, s, tied)
	if err != nil {
		return 0, err
	}
	codes := s.Codes
	codes.Offsets, codes.Indices, codes.Values = codes.Offsets[:1], codes.Indices[:0], codes.Values[:0]
	for i, t := 0, 0; i < codes.Rows; i++ {
		from, row := lasso.Codes, i-t
		if t < len(tied) && tied[t] == i {
			from, row = blocks[t/wordsPerBlock], t%wordsPerBlock
			t++
		}
		atoms, values := from.Row(row)
		codes.Indices, codes.Values = append(codes.Indices, atoms...), append(codes.Values, values...)
		codes.Offsets = append(codes.Offsets, len(codes.Values))
	}
	return max(worst, lasso.Violation), nil
}

func (r *run) improveTied(ctx context.Context, s *side, tied []int) (blocks []*matrix.CSR, residual float64, err error) {
	var packed kernels.Packed
	packed.Set(s.Dictionary.Block())
	coders, worst := make([]*coder, r.Threads), make([]float64, r.Threads)
	blocks = make([]*matrix.CSR, (len(tied)+wordsPerBlock-1)/wordsPerBlock)
	err = parallel.Ranges(ctx, r.Threads, len(tied), wordsPerBlock, func(worker, from, to int) {
		if coders[worker] == nil {
			coders[worker] = newCoder(s, &packed, splitting.Mode(r.Mode))
		}
		codes, residual := coders[worker].improve(tied[from:to])
		blocks[from/wordsPerBlock], worst[worker] = codes, max(worst[worker], residual)
	})
	return blocks, slices.Max(worst), err
}

// coder improves the codes of words that have translations. One product for a block of words finds
// each one's working set: the atoms that it or its translations use, and those that should enter.
type coder struct {
	*side
	*splitting.Iteration[float32] // over the working set, padded with zeros
	atoms                         kernels.Block
	packed                        *kernels.Packed
	residuals, correlations       kernels.Block
	penalty, dense                []float32

	row      int
	set      []int32
	tie      float32   // the sum of the word's weights
	anchor   []float32 // the weighted mean of its translations' codes, on the set
	distance []float32 // from the anchor
}

func newCoder(s *side, packed *kernels.Packed, mode splitting.Mode) *coder {
	width := scan.Pad(s.Dictionary.Rows)
	c := &coder{side: s, atoms: s.Dictionary.Block(), packed: packed, penalty: slices.Repeat([]float32{float32(s.lambda)}, width)}
	c.residuals, c.correlations = kernels.NewBlock(wordsPerBlock, c.atoms.Cols), kernels.NewBlock(wordsPerBlock, width)
	c.dense, c.anchor, c.distance = make([]float32, width), make([]float32, width), make([]float32, width)
	c.Iteration = splitting.New(width, mode, func(x []float32, step float32) { scan.Shrink(x, c.penalty[:len(x)], step) })
	return c
}

// improve returns the words' new codes, and the largest residual.
func (c *coder) improve(rows []int) (codes *matrix.CSR, worst float64) {
	c.correlate(rows)
	codes = &matrix.CSR{Rows: len(rows), Cols: c.Codes.Cols, Offsets: make([]int, len(rows)+1)}
	for i, row := range rows {
		c.choose(row, c.correlations.Row(i))
		length, residual := max(norm.Length(c.Vectors.Row(row)), math.SmallestNonzeroFloat32), 1.0
		c.Start(c.steps[row])
		for step := 0; step < codeSteps && (step < 2 || residual > codeTolerance); step++ {
			if reached := float64(c.Advance(c.smooth())); reached < math.Inf(1) {
				residual = reached / length
			}
		}
		for q, value := range c.Solution()[:len(c.set)] {
			if value > 0 {
				codes.Indices, codes.Values = append(codes.Indices, c.set[q]), append(codes.Values, value)
			}
		}
		codes.Offsets[i+1], c.steps[row], worst = len(codes.Values), min(c.Step, 1), max(worst, residual)
	}
	return codes, worst
}

// correlate multiplies the words' residuals by all atoms.
func (c *coder) correlate(rows []int) {
	for i, row := range rows {
		atoms, values := c.Codes.Row(row)
		setResidual(c.residuals.Row(i), c.Vectors.Row(row), &c.atoms, atoms, values)
		norm.Scale(c.residuals.Row(i), c.residuals.Row(i), -1)
	}
	c.packed.Mul(c.correlations.RowRange(0, len(rows)).ColRange(0, c.atoms.Rows), c.residuals.RowRange(0, len(rows)))
}

// choose makes a word's working set, and puts its code in Point.
func (c *coder) choose(row int, correlations []float32) {
	c.row, c.tie = row, 0
	partners, weights := c.linksOf(row)
	for p, partner := range partners {
		c.tie += weights[p]
		atoms, values := c.partner.Codes.Row(int(partner))
		for q, atom := range atoms {
			c.dense[atom] += weights[p] * values[q]
			correlations[atom] = math.MaxFloat32
		}
	}
	atoms, values := c.Codes.Row(row)
	for _, atom := range atoms {
		correlations[atom] = math.MaxFloat32
	}
	c.set = scan.AppendExceeding(c.set[:0], correlations, c.penalty, 0)
	c.Resize(scan.Pad(max(len(c.set), 1)))
	clear(c.Point)
	for q, atom := range c.set {
		c.anchor[q], c.dense[atom] = c.dense[atom]/c.tie, 0
		if len(atoms) > 0 && atoms[0] == atom {
			c.Point[q], atoms, values = values[0], atoms[1:], values[1:]
		}
	}
}

// smooth sets the Gradient at Point, and returns the smooth term there, less a constant.
func (c *coder) smooth() float64 {
	n := len(c.set)
	residual, gradient, distance := c.residuals.Row(0), c.Gradient[:n], c.distance[:n]
	setResidual(residual, c.Vectors.Row(c.row), &c.atoms, c.set, c.Point[:n])
	kernels.DotRows(gradient, residual, &c.atoms, c.set)
	clear(c.Gradient[n:])
	copy(distance, c.Point)
	kernels.Axpy(-1, c.anchor[:n], distance)
	kernels.Axpy(c.tie, distance, gradient)
	return float64(kernels.Dot(residual, residual)+c.tie*kernels.Dot(distance, distance)) / 2
}
