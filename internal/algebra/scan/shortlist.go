package scan

import (
	"math"
	"math/bits"

	"github.com/sparselex/sparselex/internal/machine/memory"
)

// Candidate is an atom, and about how far its correlation stands above its penalty.
type Candidate struct {
	Atom  int32
	Slack float32
}

// Wish says which atoms a Shortlist is for.
type Wish struct {
	Penalty []float32 // of all atoms, and +Inf for the padding
	Scale   float32   // of the penalties
	Signed  bool      // negative correlations count too
	Depth   float32   // all atoms whose true slack may be above −Depth are listed,
	Enough  int       // but so many of the best will do, if they all seem to be above their penalties
}

// Shortlist is a Probe that keeps only the atoms with the highest slacks.
type Shortlist struct {
	Probe
	Candidates []Candidate // by rising atom
	// No atom's true slack is more than Bound above its Slack, or above Floor if it is not listed.
	Floor, Bound float32

	wish      Wish
	magnitude uint32 // the bits of a correlation that count
	extraLoss []float32
	crowded   int // the number of candidates at which to thin them
}

// Ask readies the list for a Sweep of a row.
func (l *Shortlist) Ask(s *Screen, row []float32, wish Wish) {
	s.Round(&l.Probe, row)
	l.start(s, s.bound(l.Length, l.Loss, s.usualLoss), wish)
}

// Fill makes the list from estimates that come from elsewhere, each off by at most a bound. It overwrites them.
func (l *Shortlist) Fill(s *Screen, estimates []float32, bound float32, wish Wish) {
	l.Length = 0
	l.start(s, bound, wish)
	l.TakeAll(estimates)
}

func (l *Shortlist) start(s *Screen, bound float32, wish Wish) {
	if l.Take == nil {
		l.Take = l.take
	}
	l.wish, l.Bound, l.extraLoss, l.magnitude = wish, bound, s.extraLoss, math.MaxUint32
	if wish.Signed {
		l.magnitude >>= 1
	}
	l.Candidates, l.Floor, l.crowded = l.Candidates[:0], -l.Bound-wish.Depth, 2*wish.Enough
}

// IsWhole reports whether the list goes as deep as was wished.
func (l *Shortlist) IsWhole() bool { return l.Floor <= -l.Bound-l.wish.Depth }

func (l *Shortlist) take(first int, estimates []float32) {
	var marks Marks
	slacks(marks.Of(estimates), estimates, l.wish.Penalty[first:][:len(estimates)], l.extraLoss[first:][:len(estimates)], l)
	list := l.Candidates
	for j := range marks.All {
		list = append(list, Candidate{int32(first + j), estimates[j]})
	}
	if l.Candidates = list; len(list) >= l.crowded {
		l.thin()
	}
}

func (l *Shortlist) thin() {
	if bar := Bar(l.Candidates, l.Floor, l.wish.Enough); bar > max(l.Floor, 0) {
		l.Floor, l.Candidates = bar, KeepAbove(l.Candidates[:0], l.Candidates, bar)
	}
	l.crowded = len(l.Candidates) + max(len(l.Candidates), l.wish.Enough)
}

// KeepAbove overwrites dst, which may be the candidates' own storage, with those whose slack is above a bar.
func KeepAbove(dst, candidates []Candidate, bar float32) []Candidate {
	dst, n := memory.Resize(dst, len(candidates)), 0
	for _, c := range candidates {
		dst[n] = c
		n += int(math.Float32bits(bar-c.Slack) >> 31)
	}
	return dst[:n]
}

// Bar returns a slack that at least n candidates are above, and few more but for ties, or else the floor that they all are above.
// In place of a sort, it counts them by their height above the floor, in steps of an eighth.
func Bar(candidates []Candidate, floor float32, n int) float32 {
	const stepBits, lowestStep = 20, (127 - 14) << 3 // a float32's exponent and three more bits, from 2⁻¹⁴ up
	var counts [128]int32
	for _, c := range candidates {
		counts[min(max(int(math.Float32bits(c.Slack-floor)>>stepBits)-lowestStep, 0), len(counts)-1)]++
	}
	for step := len(counts) - 1; step > 0; step-- {
		if n -= int(counts[step]); n <= 0 {
			return floor + math.Float32frombits(uint32(step+lowestStep)<<stepBits) - 1e-6
		}
	}
	return floor
}

// Marks has a bit for each atom of a band.
type Marks [SweepBand / Lanes]uint32

// Of returns the words for so many values, for a kernel to fill.
func (m *Marks) Of(values []float32) []uint32 { return m[:len(values)/Lanes] }

// All yields the positions of the bits that are set.
func (m *Marks) All(yield func(int) bool) {
	for i := 0; i < len(m); i += 2 { // two words at a time, as the end of each inner loop is a mispredicted branch
		for pair := uint64(m[i]) | uint64(m[i+1])<<Lanes; pair != 0; pair &= pair - 1 {
			if !yield(i*Lanes + bits.TrailingZeros64(pair)) {
				return
			}
		}
	}
}

// slacksGo turns estimates into slacks, each raised by what its atom's rounding may hide beyond the usual, and marks those above the floor.
func slacksGo(marks []uint32, estimates, penalty, extraLoss []float32, l *Shortlist) {
	for j, estimate := range estimates {
		estimates[j] = math.Float32frombits(math.Float32bits(estimate)&l.magnitude) - l.wish.Scale*penalty[j] + l.Length*extraLoss[j]
		if estimates[j] > l.Floor {
			marks[j/Lanes] |= 1 << (j % Lanes)
		}
	}
}
