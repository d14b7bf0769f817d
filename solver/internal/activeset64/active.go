package activeset64

import (
	"math"
	"slices"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/machine/memory"
)

// SpanFloor is what rounding leaves of an atom's square outside a span that holds it, for each unit of the square of its coordinates there.
const SpanFloor = 0x1p-46

// active is a row's code so far, with the factor of its atoms' Gram matrix.
type active struct {
	*Problem
	Level               float64   // λ, for the row at unit length
	Cost                []float64 // each atom's penalty at level 1, or NaN
	LeastCost, mostCost float64
	Free                bool // signs do not matter
	Changes             int  // how many times an atom came or went

	Support    []int32
	Coef, Sign []float64
	Factor     double.Factor
	Open       []float64 // the costs, with NaN for each atom that cannot enter now
	Spanned    []int32   // atoms that cannot, because the active ones span them
	stiffened  bool      // the factor has a pivot that was raised to the floor
	fromGram   bool      // the active atoms have their rows in the Gram matrix

	// Of an atom that is to enter: its products with the active ones, its row of the factor, and its coordinates in their span.
	Cross, Row, Direction []float64

	Tracking          bool      // distances are kept up
	Distances, Change []float64 // of all atoms
	Outside           []float64 // a vector like a row

	request request
	await   func(*request) bool // nil outside a Crew
	alone   Crew
}

func (a *active) reset(level float64, fromGram bool) {
	a.Level, a.fromGram, a.stiffened, a.Tracking = level, fromGram, false, false
	a.Free = a.Signed && level == 0
	a.Support, a.Coef, a.Sign, a.Spanned, a.Factor.Size = a.Support[:0], a.Coef[:0], a.Sign[:0], a.Spanned[:0], 0
	copy(a.Open, a.Cost)
}

// Mass returns the sum of the coefficients' sizes.
func (a *active) Mass() float64 { return SumOfSizes(a.Coef) }

// SumOfSizes returns the L1 norm.
func SumOfSizes(values []float64) (sum float64) {
	for _, v := range values {
		sum += math.Abs(v)
	}
	return sum
}

// Meet sets Cross to an atom's dot products with the active ones.
func (a *active) Meet(atom int32) {
	a.Cross = memory.Resize(a.Cross, len(a.Support))
	if !a.fromGram {
		a.needRows(atom)
		a.Unit.Dots(a.Cross, a.Unit.Row(int(atom)), a.Support)
		return
	}
	entries, column, width := a.Cross[:len(a.Support)], a.gram.entries, a.Width
	for i, other := range a.Support {
		entries[i] = column[int(other)*width+int(atom)]
	}
}

// Project follows Meet. It sets Direction to the atom's coordinates in the span of the
// active ones. It returns the atom's square outside that, and the least that can be told from zero.
func (a *active) Project(atom int32) (rest, floor float64) {
	self := 1 + a.Ridge[atom]
	a.Row = append(a.Row[:0], a.Cross...)
	rest = self - a.Factor.Forward(a.Row)
	a.Direction = append(a.Direction[:0], a.Row...)
	return rest, SpanFloor * (self + a.Factor.Backward(a.Direction))
}

// Add follows Project.
func (a *active) Add(atom int32, sign, size, rest float64) {
	if a.fromGram {
		a.needGramRow(atom)
	}
	if a.Tracking {
		a.noteEntry(atom, rest)
	}
	a.Factor.Push(a.Row, rest)
	a.Changes++
	a.Support, a.Coef, a.Sign, a.Open[atom] = append(a.Support, atom), append(a.Coef, sign*size), append(a.Sign, sign), math.NaN()
}

// Place follows Meet. It adds an atom with a given coefficient, unless the active ones span it.
func (a *active) Place(atom int32, sign, size float64) bool {
	const clearlyOutside = 1e-3
	a.Row = append(a.Row[:0], a.Cross...)
	rest, floor := 1+a.Ridge[atom]-a.Factor.Forward(a.Row), 0.0
	if rest < clearlyOutside {
		rest, floor = a.Project(atom)
	}
	if !(rest > floor) {
		a.HoldBack(atom)
		return false
	}
	a.Add(atom, sign, size, rest)
	return true
}

// HoldBack keeps out an atom that the active ones span, until Release.
func (a *active) HoldBack(atom int32) { a.Spanned, a.Open[atom] = append(a.Spanned, atom), math.NaN() }

// Release lets such atoms try again.
func (a *active) Release() {
	for _, atom := range a.Spanned {
		a.Open[atom] = a.Cost[atom]
	}
	a.Spanned = a.Spanned[:0]
}

// Drop removes the active atom at place i.
func (a *active) Drop(i int) {
	if a.Tracking {
		a.noteExit(i)
	}
	a.Open[a.Support[i]] = a.Cost[a.Support[i]]
	a.Factor.Remove(i)
	a.Changes++
	a.Support, a.Coef, a.Sign = slices.Delete(a.Support, i, i+1), slices.Delete(a.Coef, i, i+1), slices.Delete(a.Sign, i, i+1)
	a.Release()
}

// Enter follows Meet. It raises an atom until its slack is gone, while the active ones stay
// optimal, and drops each that reaches zero on the way. It reports whether the code changed.
func (a *active) Enter(atom int32, sign, slack float64) bool {
	for size := 0.0; ; {
		rest, floor := a.Project(atom)
		curvature := double.AtLeast(rest, floor)
		step, blocker := a.Reach(-sign, slack/curvature)
		if blocker < 0 && rest < curvature {
			if size == 0 {
				a.HoldBack(atom)
				return false
			}
			a.stiffened = true
		}
		a.Move(-sign * step)
		size += step
		if blocker < 0 {
			a.Add(atom, sign, size, curvature)
			return true
		}
		slack = double.AtLeast(slack-step*curvature, 0)
		a.Drop(blocker)
		a.Cross = slices.Delete(a.Cross, blocker, blocker+1)
	}
}

// Reach returns how far, up to a limit, the code can move along way·direction, and the atom that stops it, or −1.
func (a *active) Reach(way, limit float64) (step float64, blocker int) {
	step, blocker = limit, -1
	if a.Free {
		return step, blocker
	}
	coef, sign := a.Coef[:len(a.Direction)], a.Sign[:len(a.Direction)]
	for i, d := range a.Direction {
		if size, fall := math.Abs(coef[i]), -way*sign[i]*d; size < fall*step {
			step, blocker = size/fall, i
		}
	}
	return step, blocker
}

// Move takes the code along Direction.
func (a *active) Move(step float64) {
	coef := a.Coef[:len(a.Direction)]
	for i, d := range a.Direction {
		coef[i] += step * d
	}
}
