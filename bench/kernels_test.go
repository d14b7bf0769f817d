package bench

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/sparselex/sparselex/internal/fixed"
	"github.com/sparselex/sparselex/internal/fused"
	"github.com/sparselex/sparselex/internal/kerneltest"
	"github.com/sparselex/sparselex/kernels"
)

func randomBlock(rows, cols int) kernels.Block {
	rng, block := rand.New(rand.NewPCG(1, 1)), kernels.NewBlock(rows, cols)
	for i := range block.Data {
		block.Data[i] = float32(rng.NormFloat64())
	}
	return block
}

// rate times op at every level, and reports its work in billions of units a second.
func rate(b *testing.B, name, unit string, work int, prepare func() (op func())) {
	b.Run(name, func(b *testing.B) {
		kerneltest.EachLevel(b, func(b *testing.B) {
			op := prepare()
			for b.Loop() {
				op()
			}
			b.ReportMetric(float64(work)*float64(b.N)/b.Elapsed().Seconds()/1e9, unit)
		})
	})
}

func flops(b *testing.B, name string, work int, op func()) {
	rate(b, name, "GFLOP/s", work, func() func() { return op })
}

func BenchmarkVector(b *testing.B) {
	for _, m := range []int{100, 300, 4096} {
		rows, dots, which := randomBlock(33, m), make([]float32, 32), make([]int32, 32)
		for i := range which {
			which[i] = int32(i)
		}
		x, y := rows.Row(0), rows.Row(32)
		flops(b, fmt.Sprint("Dot/", m), 2*m, func() { kernels.Dot(x, y) })
		flops(b, fmt.Sprint("Axpy/", m), 2*m, func() { kernels.Axpy(1e-9, x, y) })
		flops(b, fmt.Sprint("DotRows/32x", m), 64*m, func() { kernels.DotRows(dots, y, &rows, which) })
		flops(b, fmt.Sprint("AddRows/32x", m), 64*m, func() { kernels.AddRows(y, x[:32], &rows, which) })
	}
}

func BenchmarkGEMM(b *testing.B) {
	for _, s := range []struct{ rows, cols, depth int }{{1, 1200, 100}, {24, 64, 100}, {24, 1200, 100}, {48, 1200, 300}, {96, 3000, 768}} {
		name, work := fmt.Sprintf("%dx%dx%d", s.rows, s.cols, s.depth), 2*s.rows*s.cols*s.depth
		c, a, atoms := randomBlock(s.rows, s.cols), randomBlock(s.rows, s.depth), randomBlock(s.cols, s.depth)
		rate(b, "Packed/"+name, "GFLOP/s", work, func() func() {
			var packed kernels.Packed
			packed.Set(atoms)
			return func() { packed.Mul(c, a) }
		})
	}
	c, a, square := randomBlock(32, 112), randomBlock(32, 64), randomBlock(64, 112)
	aT := randomBlock(64, 32)
	flops(b, "MulAdd/32x112x64", 2*32*112*64, func() { kernels.MulAdd(c, a, square) })
	flops(b, "MulAddTransposed/32x112x64", 2*32*112*64, func() { kernels.MulAddTransposed(c, aT, square) })
	rate(b, "Set/64x112", "GB/s", 4*64*112, func() func() {
		var packed kernels.Packed
		return func() { packed.Set(square) }
	})
}

func BenchmarkFused(b *testing.B) {
	const k, size = 1216, 20
	var leaders fused.Leaders
	v := randomBlock(3, k)
	rate(b, "Excess", "GB/s", 8*k, func() func() { return func() { leaders.Excess(v.Row(0), v.Row(1)) } })
	rate(b, "Rate", "GB/s", 12*k, func() func() { return func() { leaders.Rate(v.Row(0), v.Row(1), v.Row(2)) } })

	atoms, residuals, estimates := randomBlock(k, 96), randomBlock(24, 96), kernels.NewBlock(24, k)
	rate(b, "Screen/24x1216x96", "Gop/s", 2*24*k*96, func() func() {
		var screen fused.Screen
		var room fused.Probes
		screen.Set(atoms, atoms.Cols)
		return func() { screen.Mul(estimates, residuals, &room) }
	})

	var table fixed.Table
	table.Set(atoms, 1)
	rate(b, "Product16/48x1216x96", "Gop/s", 2*48*k*96, func() func() {
		rows := table.NewRows(48)
		return func() { rows.Multiply(48) }
	})

	var set fused.ActiveSet
	flops(b, "Enter20", size*(size*size*4/3+size*fused.Lanes), func() {
		set.Reset()
		for lane := range size {
			set.Cross(lane)[lane] = 1
			set.Direction(lane)
			set.Advance(0.5)
			set.Enter(lane, 0.5)
		}
	})

	gram, state := randomBlock(32, 32), kernels.NewBlock(3, 32)
	flops(b, "Sweep32", 2*32*32, func() {
		for j := range 32 {
			state.Row(0)[j], state.Row(1)[j], state.Row(2)[j] = 1, 1, 1e-3
		}
		fused.Sweep(state.Row(0), state.Row(1), state.Row(2), &gram)
	})
}
