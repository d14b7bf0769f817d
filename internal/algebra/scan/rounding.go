package scan

import (
	"math"
	"runtime"

	"github.com/sparselex/sparselex/internal/machine/cpu"
)

// grid says how vectors are rounded to bytes: in chunks, each to a unit of its own.
type grid struct {
	chunkLength         int
	perLength, perValue float32 // a unit is at least the chunk's length, and its largest value, times these
	offset              int32   // makes a row's bytes unsigned, as x86 wants one side
	perSum              float32 // undoes the place that a kernel leaves its sums in
}

const longestChunk = 1024

// activeGrid takes whole bytes where one instruction sums their products in 32 bits. Elsewhere values are within ±63, and
// a chunk's length is at most 175 before rounding and 181 after, so that the product of two chunks fits in 16 bits.
func activeGrid() grid {
	switch {
	case !cpu.ByteDot || cpu.Active != cpu.AVX512 && cpu.Active != cpu.NEON:
		return grid{128, 1.0 / 175, 1.0 / 63, 64, 0x1p-16}
	case runtime.GOARCH == "arm64":
		return grid{longestChunk, 0, 1.0 / 127, 0, 1}
	}
	return grid{longestChunk, 0, 1.0 / 127, 128, 1}
}

type chunk struct {
	values [longestChunk]uint8
	unit   float32
}

// round fills every stride-th chunk, and returns the lengths of the rounded row and of its error.
func (g *grid) round(chunks []chunk, stride int, row []float32) (length, loss float32) {
	var kept, lost float64
	for c := 0; c*g.chunkLength < len(row); c++ {
		dst := &chunks[c*stride]
		var squares [2]float32
		quantize(dst, row[c*g.chunkLength:min((c+1)*g.chunkLength, len(row))], g, &squares)
		squared := float64(dst.unit) * float64(dst.unit)
		kept, lost = kept+squared*float64(squares[0]), lost+squared*float64(squares[1])
	}
	return float32(math.Sqrt(kept)), float32(math.Sqrt(lost))
}

// quantizeGo gives the squared lengths, in units, of the rounded chunk and of its error.
func quantizeGo(dst *chunk, x []float32, g *grid, sums *[2]float32) {
	var kept, lost float32
	squares, largest := float32(1e-36), float32(1e-18) // above anything that underflows
	for _, v := range x {
		squares, largest = squares+v*v, max(largest, v, -v)
	}
	dst.unit = max(float32(math.Sqrt(float64(squares)))*g.perLength, largest*g.perValue)
	scale := 1 / dst.unit
	for i, v := range x {
		rounded := float32(math.RoundToEven(float64(v * scale)))
		kept, lost = kept+rounded*rounded, lost+(v*scale-rounded)*(v*scale-rounded)
		dst.values[i] = uint8(int32(rounded) + g.offset)
	}
	*sums = [2]float32{kept, lost}
}
