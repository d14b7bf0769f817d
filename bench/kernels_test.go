package bench

import (
	"fmt"
	"testing"

	"github.com/sparselex/sparselex/internal/algebra/scan"
	"github.com/sparselex/sparselex/internal/testing/kerneltest"
	"github.com/sparselex/sparselex/kernels"
)

func BenchmarkVector(b *testing.B) {
	for _, m := range []int{100, 300, 4096} {
		rows, dots, which := kerneltest.RandomBlock(33, m), make([]float32, 32), make([]int32, 32)
		for i := range which {
			which[i] = int32(i)
		}
		x, y := rows.Row(0), rows.Row(32)
		kerneltest.Flops(b, fmt.Sprint("Dot/", m), 2*m, func() { kernels.Dot(x, y) })
		kerneltest.Flops(b, fmt.Sprint("Axpy/", m), 2*m, func() { kernels.Axpy(1e-9, x, y) })
		kerneltest.Flops(b, fmt.Sprint("DotRows/32x", m), 64*m, func() { kernels.DotRows(dots, y, &rows, which) })
		kerneltest.Flops(b, fmt.Sprint("AddRows/32x", m), 64*m, func() { kernels.AddRows(y, x[:32], &rows, which) })
	}
}

func BenchmarkGEMM(b *testing.B) {
	for _, s := range []struct{ rows, cols, depth int }{{1, 1200, 100}, {24, 64, 100}, {24, 1200, 100}, {48, 1200, 300}, {96, 3000, 768}} {
		name, work := fmt.Sprintf("%dx%dx%d", s.rows, s.cols, s.depth), 2*s.rows*s.cols*s.depth
		c, a, atoms := kerneltest.RandomBlock(s.rows, s.cols), kerneltest.RandomBlock(s.rows, s.depth), kerneltest.RandomBlock(s.cols, s.depth)
		kerneltest.Rate(b, "Packed/"+name, "GFLOP/s", work, func() func() {
			var packed kernels.Packed
			packed.Set(atoms)
			return func() { packed.Mul(c, a) }
		})
	}
	c, a, square := kerneltest.RandomBlock(32, 112), kerneltest.RandomBlock(32, 64), kerneltest.RandomBlock(64, 112)
	aT := kerneltest.RandomBlock(64, 32)
	kerneltest.Flops(b, "MulAdd/32x112x64", 2*32*112*64, func() { kernels.MulAdd(c, a, square) })
	kerneltest.Flops(b, "MulAddTransposed/32x112x64", 2*32*112*64, func() { kernels.MulAddTransposed(c, aT, square) })
	kerneltest.Rate(b, "Set/64x112", "GB/s", 4*64*112, func() func() {
		var packed kernels.Packed
		return func() { packed.Set(square) }
	})
}

func BenchmarkLassoKernels(b *testing.B) {
	const k = 1216
	var leaders scan.Leaders
	v := kerneltest.RandomBlock(2, k)
	kerneltest.Rate(b, "Excess", "GB/s", 8*k, func() func() { return func() { leaders.Excess(v.Row(0), v.Row(1)) } })

	atoms, residuals, estimates := kerneltest.RandomBlock(k, 96), kerneltest.RandomBlock(24, 96), kernels.NewBlock(24, k)
	kerneltest.Rate(b, "Screen/24x1216x96", "Gop/s", 2*24*k*96, func() func() {
		var screen scan.Screen
		var room scan.Probes
		screen.Set(atoms, atoms.Cols)
		return func() { screen.Mul(estimates, residuals, &room) }
	})
}
