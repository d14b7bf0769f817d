//go:build !(amd64 || arm64) || purego

package scan

// CanScreen reports whether a Screen is faster than float32 at the active level.
func CanScreen() bool { return false }

func quantize(dst *chunk, x []float32) (kept, lost float32) { return quantizeGo(dst, x) }

func screen(out []float32, stride int, rows []chunk, panel []uint32, panels, steps int, add bool) {
	screenGo(out, stride, rows, panel, panels, steps, add)
}
