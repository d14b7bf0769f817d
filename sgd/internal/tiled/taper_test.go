package tiled

import (
	"math"
	"slices"
	"testing"

	"github.com/sparselex/sparselex/internal/kerneltest"
	"github.com/sparselex/sparselex/internal/testkit"
)

func TestTaperInTwoCallsMatchesFloat64(t *testing.T) {
	kerneltest.EachLevel(t, func(t *testing.T) {
		rng := testkit.Rand(4)
		for rows := 1; rows < 70; rows++ {
			var tent Tent
			for lane := range Lanes {
				tent[Rising][lane], tent[Falling][lane] = rng.Float32(), 20*rng.Float32()
			}
			start, ratio, split := tent, 1+4*rng.Float32()/float32(rows), rng.IntN(rows+1)
			tile := kerneltest.Floats(t, rng, rows*Lanes)
			before := slices.Clone(tile)
			Taper(tile[:split*Lanes], &tent, ratio)
			Taper(tile[split*Lanes:], &tent, ratio)
			for lane := range Lanes {
				total := 0.0
				for row := range rows {
					growth, at := math.Pow(float64(ratio), float64(row)), row*Lanes+lane
					weight := min(float64(start[Rising][lane])*growth, float64(start[Falling][lane])/growth)
					want := weight * float64(before[at])
					testkit.WantNear(t, "an entry", float64(tile[at]), want, float64(row+1)*0x1p-23*math.Abs(want))
					if row >= split {
						total += weight
					}
				}
				testkit.WantNear(t, "the last call's total", float64(tent[Total][lane]), total, float64(2*rows)*0x1p-23*total)
			}
		}
	})
}
