// Package scan holds the kernels that find a few large values among many: leaders, values above
// a floor, and products in 8 bits that rule most out. They follow the rules of package kernels.
package scan

import "math"

// Lanes is the number of candidates that one pass over the dictionary yields.
// Arrays are padded to a multiple of it, so these kernels have no tails.
const Lanes = 32

// Pad rounds n up to a multiple of Lanes.
func Pad(n int) int { return (n + Lanes - 1) / Lanes * Lanes }

// Leaders holds the largest value in each lane of an array, where lane l is the
// positions l, l+Lanes, l+2·Lanes and so on. It stands in for a sort. NaN never
// leads, the first of equal values does, and a lane with no leader holds −Inf.
type Leaders struct {
	Value [Lanes]float32
	start [Lanes]int32
}

// Position returns where the leader of a lane stands in the array.
func (l *Leaders) Position(lane int) int32 { return l.start[lane] + int32(lane) }

// Positive returns a bit for each lane whose leader is above zero.
func (l *Leaders) Positive() uint32 {
	var marks [1]uint32
	exceeding(marks[:], l.Value[:], noLimits[:], 0)
	return marks[0]
}

var noLimits [Lanes]float32

// Excess finds the leaders of x[j] − limit[j].
func (l *Leaders) Excess(x, limit []float32) {
	if len(x) == 0 || len(x)%Lanes != 0 || len(limit) != len(x) {
		panic("scan: Excess: lengths are unequal or not padded")
	}
	laneExcess(l, x, limit)
}

// Place makes any position the leader of a lane.
func (l *Leaders) Place(lane int, position int32, value float32) {
	l.Value[lane], l.start[lane] = value, position-int32(lane)
}

// Reset leaves every lane without a leader.
func (l *Leaders) Reset() {
	for lane := range Lanes {
		l.Value[lane], l.start[lane] = float32(math.Inf(-1)), 0
	}
}

func (l *Leaders) offer(j int, v float32) {
	if lane := j & (Lanes - 1); v > l.Value[lane] {
		l.Value[lane], l.start[lane] = v, int32(j-lane)
	}
}

func laneExcessGo(l *Leaders, x, limit []float32) {
	l.Reset()
	for j, v := range x {
		l.offer(j, v-limit[j])
	}
}
