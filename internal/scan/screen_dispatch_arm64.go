//go:build !purego

package scan

import "github.com/sparselex/sparselex/internal/cpu"

//go:noescape
func screenNEON(out *float32, row *chunk, panel *uint32, panels, steps int, add, hasSDOT bool)

// CanScreen reports whether a Screen is faster than float32 at the active level.
func CanScreen() bool { return cpu.Active != cpu.Go }

func quantize(dst *chunk, x []float32) (kept, lost float32) { return quantizeGo(dst, x) }

func screen(out []float32, stride int, rows []chunk, panel []uint32, panels, steps int, add bool) {
	if !CanScreen() {
		screenGo(out, stride, rows, panel, panels, steps, add)
		return
	}
	for i := range rows {
		screenNEON(&out[i*stride], &rows[i], &panel[0], panels, steps, add, cpu.ByteDot)
	}
}
