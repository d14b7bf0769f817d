package tiled

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sparselex/sparselex/internal/kerneltest"
	"github.com/sparselex/sparselex/internal/memory"
	"github.com/sparselex/sparselex/internal/testkit"
	"github.com/sparselex/sparselex/kernels"
)

func paddedRows(t *testing.T, rng *rand.Rand, rows, cols int) kernels.Block {
	stride := memory.RoundUp(cols, Lanes)
	m := kernels.Block{Data: kerneltest.Floats(t, rng, rows*stride), Rows: rows, Cols: cols, Stride: stride}
	for i := range rows {
		clear(m.Data[i*stride+cols : (i+1)*stride])
	}
	return m
}

func someRows(rng *rand.Rand, n, of int) (which []int32) {
	for range n {
		which = append(which, rng.Int32N(int32(of)))
	}
	return which
}

func TestScoreRows(t *testing.T) {
	kerneltest.EachLevel(t, func(t *testing.T) {
		rng := testkit.Rand(1)
		for cols := 1; cols < 120; cols += 3 {
			m, which := paddedRows(t, rng, 9, cols), someRows(rng, 1+cols%23, 9)
			panel, out := kerneltest.Floats(t, rng, m.Stride*Lanes), kerneltest.Floats(t, rng, len(which)*Lanes)
			ScoreRows(out, panel, &m, which)
			for at, got := range out {
				var want kerneltest.Sum
				for p, v := range m.Row(int(which[at/Lanes])) {
					want.Add(v, panel[p*Lanes+at%Lanes])
				}
				if !want.Matches(got) {
					t.Fatalf("%d columns, entry %d: got %g, want %g", cols, at, got, want.Value)
				}
			}
		}
	})
}

func TestSigmoid(t *testing.T) {
	kerneltest.EachLevel(t, func(t *testing.T) {
		rng := testkit.Rand(2)
		var band Band
		for lane := range Lanes {
			band[Weight][lane], band[First][lane], band[Last][lane], band[Skip][lane] = 1+rng.Float32(), float32(lane-3), float32(lane+20), float32(lane+1)
		}
		for _, sign := range []float32{1, -1} {
			scores := kerneltest.Floats(t, rng, 40*Lanes)
			for i := range scores {
				scores[i] *= float32(math.Pow(10, float64(i%5-1)))
			}
			before := slices.Clone(scores)
			Sigmoid(scores, &band, sign)
			for at, got := range scores {
				row, lane, want := at/Lanes, at%Lanes, 0.0
				if row >= lane-3 && row <= lane+20 && row != lane+1 {
					want = float64(band[Weight][lane]) / (1 + math.Exp(-float64(sign*before[at])))
				}
				testkit.WantNear(t, "a sigmoid", got, want, 2e-6)
			}
		}
	})
}

func TestScatter(t *testing.T) {
	kerneltest.EachLevel(t, func(t *testing.T) {
		rng := testkit.Rand(3)
		for cols := 1; cols < 150; cols += 3 {
			transposed := cols%2 == 0
			dst, src := paddedRows(t, rng, 7, cols), paddedRows(t, rng, 9, cols)
			rows, lanes := 1+rng.IntN(30), 1+rng.IntN(Lanes)
			tile, before := kerneltest.Floats(t, rng, rows*Lanes), slices.Clone(dst.Data)
			to, from, rowStep, depthStep := someRows(rng, rows, 7), someRows(rng, lanes, 9), Lanes, 1
			if transposed {
				to, from, rowStep, depthStep = someRows(rng, lanes, 7), someRows(rng, rows, 9), 1, Lanes
				ScatterTransposed(&dst, to, tile, &src, from)
			} else {
				Scatter(&dst, to, tile, &src, from)
			}
			for at, got := range dst.Data {
				var want kerneltest.Sum
				want.Add(1, before[at])
				for i, target := range to {
					for p := 0; p < len(from) && int(target) == at/dst.Stride; p++ {
						want.Add(tile[i*rowStep+p*depthStep], src.Data[int(from[p])*src.Stride+at%dst.Stride])
					}
				}
				if !want.Matches(got) {
					t.Fatalf("%d columns, entry %d: got %g, want %g", cols, at, got, want.Value)
				}
			}
		}
	})
}
