//go:build !purego

package tiled

import (
	"github.com/sparselex/sparselex/internal/cpu"
	"github.com/sparselex/sparselex/internal/memory"
	"github.com/sparselex/sparselex/kernels"
)

func scoreRows(out, panel []float32, m *kernels.Block, which []int32) {
	switch cpu.Active {
	case cpu.AVX512:
		scoreRowsAVX512(&out[0], &panel[0], memory.RoundUp(m.Cols, 4), &m.Data[0], 4*m.Stride, &which[0], len(which))
	case cpu.AVX2:
		scoreRowsAVX2(&out[0], &panel[0], memory.RoundUp(m.Cols, 4), &m.Data[0], 4*m.Stride, &which[0], len(which))
	default:
		scoreRowsGo(out, panel, m, which)
	}
}

func sigmoidRows(scores []float32, band *Band, scale float32) {
	switch cpu.Active {
	case cpu.AVX512:
		sigmoidRowsAVX512(&scores[0], len(scores)/Lanes, (*[4][Lanes]float32)(band), scale)
	case cpu.AVX2:
		sigmoidRowsAVX2(&scores[0], len(scores)/Lanes, (*[4][Lanes]float32)(band), scale)
	default:
		sigmoidRowsGo(scores, band, scale)
	}
}

func taperRows(tile []float32, tent *Tent, up, down float32) {
	switch cpu.Active {
	case cpu.AVX512:
		taperRowsAVX512(&tile[0], len(tile)/Lanes, (*[3][Lanes]float32)(tent), up, down)
	case cpu.AVX2:
		taperRowsAVX2(&tile[0], len(tile)/Lanes, (*[3][Lanes]float32)(tent), up, down)
	default:
		taperRowsGo(tile, tent, up, down)
	}
}

func scatter(dst *kernels.Block, to []int32, tile []float32, src *kernels.Block, from []int32, transposed bool) {
	d, s, stride := &dst.Data[0], &src.Data[0], 4*dst.Stride
	switch {
	case cpu.Active == cpu.AVX512 && transposed:
		scatterTAVX512(d, &to[0], len(to), &tile[0], s, &from[0], len(from), memory.RoundUp(dst.Cols, 16), stride)
	case cpu.Active == cpu.AVX512:
		scatterAVX512(d, &to[0], len(to), &tile[0], s, &from[0], len(from), memory.RoundUp(dst.Cols, 16), stride)
	case cpu.Active == cpu.AVX2 && transposed:
		scatterTAVX2(d, &to[0], len(to), &tile[0], s, &from[0], len(from), memory.RoundUp(dst.Cols, 8), stride)
	case cpu.Active == cpu.AVX2:
		scatterAVX2(d, &to[0], len(to), &tile[0], s, &from[0], len(from), memory.RoundUp(dst.Cols, 8), stride)
	default:
		scatterGo(dst, to, tile, src, from, transposed)
	}
}

// Prefetch starts to pull rows of m into the cache.
func Prefetch(m *kernels.Block, which []int32) {
	if cpu.Active != cpu.Go && len(which) > 0 {
		prefetchRowsAVX2(&m.Data[0], 4*m.Stride, &which[0], len(which))
	}
}
