package align

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/algebra/search"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/option"
)

// Blend mixes a mapped word with its 10 nearest source words by CSLS. A word and its translation
// lie far apart for a sparse coder, and their codes share more atoms once that gap is narrowed.
type Blend struct {
	Share     float64 `json:"share"`     // of the neighbours in the mixture, from 0 to 1
	Sharpness float64 `json:"sharpness"` // a neighbour's weight is exp(Sharpness · CSLS)
	Words     int     `json:"words"`     // of each language, only the first so many that are not zero can be neighbours
}

// NewBlend returns the usual blend with the given share.
func NewBlend(share float64) Blend { return Blend{Share: share, Sharpness: 20, Words: 50_000} }

func (b Blend) String() string {
	return fmt.Sprintf("%v (sharpness %v, %d words)", b.Share, b.Sharpness, b.Words)
}

// Check reports what is wrong with b, if anything. The zero value blends nothing.
func (b Blend) Check() error {
	if b.Share > 0 && (!(b.Sharpness >= 0) || math.IsInf(b.Sharpness, 0) || b.Words < 1) {
		return fmt.Errorf("a blend's sharpness (%v) must be finite and not negative, and its words (%d) at least 1", b.Sharpness, b.Words)
	}
	return option.Within("blend", b.Share, 0, 1)
}

// Apply is Prepare, and then the Blender's Apply.
func (b Blend) Apply(ctx context.Context, rows, home, source *matrix.Dense, threads int) (*matrix.Dense, error) {
	blender, err := b.Prepare(ctx, home, source, threads)
	if err != nil {
		return nil, err
	}
	return blender.Apply(ctx, rows, threads)
}

// Blender is a Blend that knows the source words' neighbourhoods in one language. Many goroutines may use it at once.
type Blender struct {
	blend    Blend
	anchors  *search.Index // the source words that can be neighbours, at unit length
	handicap []float32     // of each; nil if nothing is blended
}

// Prepare does the work that is the same for all rows of the language whose mapped vectors are home.
func (b Blend) Prepare(ctx context.Context, home, source *matrix.Dense, threads int) (_ *Blender, err error) {
	if err := errors.Join(b.Check(), parallel.CheckThreads(threads), checkMapped(home, source)); err != nil {
		return nil, err
	}
	anchors, _ := directions(source, b.Words)
	frequent, _ := directions(home, b.Words)
	blender := &Blender{blend: b, anchors: search.NewIndex(search.Points{Dense: anchors})}
	if b.Share > 0 && anchors.Rows > 0 && frequent.Rows > 0 {
		blender.handicap, err = search.NewIndex(search.Points{Dense: head(frequent, search.CSLSWords)}).Handicap(ctx, blender.anchors.Points, threads)
	}
	return blender, err
}

func checkMapped(rows, source *matrix.Dense) error {
	if rows.Cols != source.Cols {
		return fmt.Errorf("rows of %d dimensions cannot blend with rows of %d; map them first", rows.Cols, source.Cols)
	}
	return nil
}

// Apply returns the blend of each row, at that row's length.
// A row's result does not depend on the other rows, or on the number of threads.
func (b *Blender) Apply(ctx context.Context, rows *matrix.Dense, threads int) (*matrix.Dense, error) {
	if err := errors.Join(parallel.CheckThreads(threads), checkMapped(rows, b.anchors.Dense)); err != nil {
		return nil, err
	}
	blended := rows.Clone()
	if b.handicap == nil {
		return blended, nil
	}
	lists, err := b.anchors.Top(ctx, search.Points{Dense: unit(blended)}, search.CSLSNeighbors, b.handicap, threads)
	if err != nil {
		return nil, err
	}
	return blended, parallel.Ranges(ctx, threads, rows.Rows, 256, func(_, from, to int) {
		for i := from; i < to; i++ {
			length := norm.Length(rows.Row(i))
			if length > 0 && len(lists[i]) > 0 { // NaN has none
				b.blend.mix(blended.Row(i), b.anchors.Dense, lists[i])
				norm.Scale(blended.Row(i), blended.Row(i), length)
			}
		}
	})
}

// mix moves a unit row towards its neighbours, whose scores are half their CSLS but for a constant.
func (b Blend) mix(row []float32, anchors *matrix.Dense, neighbors search.Best) {
	var weights [search.CSLSNeighbors]float64
	total := 0.0
	for n, hit := range neighbors {
		weights[n] = math.Exp(2 * b.Sharpness * float64(hit.Score-neighbors[0].Score))
		total += weights[n]
	}
	norm.Scale(row, row, 1-b.Share)
	for n, hit := range neighbors {
		kernels.Axpy(float32(b.Share*weights[n]/total), anchors.Row(hit.Row), row)
	}
	norm.Unit(row)
}
