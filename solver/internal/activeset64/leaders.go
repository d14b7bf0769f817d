package activeset64

import (
	"math"
	"math/bits"
	"slices"

	"github.com/sparselex/sparselex/internal/algebra/double"
)

// Leaders has the atom with the highest value in each lane, which is every Lanes-th atom.
// A key is that value, with the atom's number in place of its last bits.
type Leaders struct {
	key    [Lanes]float64
	number [Lanes + 1]uint64 // 0, 1, 2, …
	keep   uint64            // the bits that a key has of its value
	mirror uint64            // the sign bit, if negative correlations count too
	Least  float64           // lower values and NaN are raised to this
}

func (l *Leaders) prepare(width int, signed bool) {
	*l = Leaders{keep: math.MaxUint64 << bits.Len(uint(width))}
	for i := range l.number {
		l.number[i] = uint64(i)
	}
	if signed {
		l.mirror = 1 << 63
	}
}

// SignOf returns the side on which an atom with this correlation would enter.
func (l *Leaders) SignOf(correlation float64) float64 {
	return math.Float64frombits(math.Float64bits(1) | math.Float64bits(correlation)&l.mirror)
}

// BySlack ranks atoms by how far their correlations stand above level·weights.
func (l *Leaders) BySlack(correlations, weights []float64, level float64) {
	l.Least = -1
	price(l, correlations, weights[:len(correlations)], level)
}

// ByCrossing ranks atoms by the level, from least up to the present one, at which they would enter a path. On a
// segment, correlations are ends − level·falls. It first moves the ends over from the earlier segment's falls.
func (l *Leaders) ByCrossing(ends, falls, earlier, weights []float64, level, least float64) {
	l.Least = max(least, 0x1p-1000)
	crossing(l, ends, falls[:len(ends)], earlier[:len(ends)], weights[:len(ends)], level)
}

// Best returns the leader with the highest value. It names no atom if that is the least.
func (l *Leaders) Best() (atom int32, value float64) {
	return l.Split(highest(l))
}

// KeyOf returns an atom's key.
func (l *Leaders) KeyOf(atom int32, value float64) float64 {
	return math.Float64frombits(math.Float64bits(value)&l.keep | uint64(atom))
}

// Split is the inverse of KeyOf.
func (l *Leaders) Split(key float64) (atom int32, value float64) {
	word := math.Float64bits(key)
	return int32(word &^ l.keep), math.Float64frombits(word & l.keep)
}

// Empty leaves no leaders.
func (l *Leaders) Empty() {
	for lane := range l.key {
		l.key[lane] = -1
	}
}

// Offer makes an atom the leader of its lane, if it has the higher value.
func (l *Leaders) Offer(atom int32, value float64) {
	l.key[atom%Lanes] = max(l.key[atom%Lanes], l.KeyOf(atom, value))
}

// CrossingOf is one atom's value in ByCrossing.
func (l *Leaders) CrossingOf(end, fall, weight, level, least float64) float64 {
	sign := l.SignOf(end)
	return min(double.AtLeast(double.AtLeast(sign*end, 0)/(weight+sign*fall), least), level)
}

// dismiss empties an atom's lane.
func (l *Leaders) dismiss(atom int32) { l.key[atom%Lanes] = -1 }

func (l *Leaders) rank(width int, value func(atom int) float64) {
	for lane := range l.key {
		l.key[lane] = l.Least
	}
	for atom := range width {
		if key := l.KeyOf(int32(atom), value(atom)); key > l.key[atom%Lanes] {
			l.key[atom%Lanes] = key
		}
	}
}

func highestGo(l *Leaders) float64 { return slices.Max(l.key[:]) }

func priceGo(l *Leaders, correlations, weights []float64, level float64) {
	l.rank(len(correlations), func(j int) float64 {
		return double.AtLeast(l.SignOf(correlations[j])*correlations[j]-level*weights[j], l.Least)
	})
}

func crossingGo(l *Leaders, ends, falls, earlier, weights []float64, level float64) {
	l.rank(len(ends), func(j int) float64 {
		ends[j] += level * (falls[j] - earlier[j])
		return l.CrossingOf(ends[j], falls[j], weights[j], level, l.Least)
	})
}
