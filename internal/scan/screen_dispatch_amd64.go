//go:build !purego

package scan

import "github.com/sparselex/sparselex/internal/cpu"

// CanScreen reports whether a Screen is faster than float32 at the active level.
func CanScreen() bool { return cpu.Active != cpu.Go }

func quantize(dst *chunk, x []float32) (kept, lost float32) {
	if cpu.Active == cpu.Go {
		return quantizeGo(dst, x)
	}
	return quantizeAVX2(&dst.values[0], &x[0], len(x))
}

func screen(out []float32, stride int, rows []chunk, panel []uint32, panels, steps int, add bool) {
	one, tile := screen1AVX2, screen6AVX2
	switch {
	case cpu.Active == cpu.Go:
		screenGo(out, stride, rows, panel, panels, steps, add)
		return
	case cpu.Active == cpu.AVX512 && cpu.ByteDot:
		one, tile = screenVNNI1AVX512, screenVNNI6AVX512
	case cpu.Active == cpu.AVX512:
		one, tile = screen1AVX512, screen6AVX512
	}
	if len(rows) == 1 {
		tile = one
	}
	tile(&out[0], stride, &rows[0].values[0], &panel[0], panels, steps, add)
}
