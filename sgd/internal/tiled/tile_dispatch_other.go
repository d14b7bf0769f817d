//go:build !amd64 || purego

package tiled

import "github.com/sparselex/sparselex/kernels"

func scoreRows(out, panel []float32, m *kernels.Block, which []int32) {
	scoreRowsGo(out, panel, m, which)
}

func sigmoidRows(scores []float32, band *Band, scale float32) { sigmoidRowsGo(scores, band, scale) }

func taperRows(tile []float32, tent *Tent, up, down float32) { taperRowsGo(tile, tent, up, down) }

func scatter(dst *kernels.Block, to []int32, tile []float32, src *kernels.Block, from []int32, transposed bool) {
	scatterGo(dst, to, tile, src, from, transposed)
}

// Prefetch is only a hint, which plain Go cannot give.
func Prefetch(*kernels.Block, []int32) {}
