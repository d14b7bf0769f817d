package activeset64

import (
	"math"
	"slices"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/machine/memory"
)

// spanFloor is what rounding leaves of an atom's square outside a span that holds it, for each unit of the square of its coordinates there.
const spanFloor = 0x1p-46

// active is a row's code so far, with the factor of its atoms' Gram matrix.
type active struct {
	*Problem
	level               float64   // λ, for the row at unit length
	cost                []float64 // each atom's penalty at level 1, or NaN
	leastCost, mostCost float64
	free                bool // signs do not matter
	changes             int  // how many times an atom came or went

	atoms      []int32
	coef, sign []float64
	factor     double.Factor
	open       []float64 // the costs, with NaN for each atom that cannot enter now
	spanned    []int32   // atoms that cannot, because the active ones span them
	stiffened  bool      // the factor has a pivot that was raised to the floor
	fromGram   bool      // the active atoms have their rows in the Gram matrix

	entries, row, direction []float64 // of an atom that is to enter

	tracking          bool      // distances are kept up
	distances, change []float64 // of all atoms
	outside           []float64 // a vector like a row

	request request
	await   func(*request) bool // nil outside a Crew
	alone   Crew
}

func (a *active) reset(level float64, fromGram bool) {
	a.level, a.fromGram, a.stiffened, a.tracking = level, fromGram, false, false
	a.free = a.Signed && level == 0
	a.atoms, a.coef, a.sign, a.spanned, a.factor.Size = a.atoms[:0], a.coef[:0], a.sign[:0], a.spanned[:0], 0
	copy(a.open, a.cost)
}

func (a *active) mass() float64 { return sumOfSizes(a.coef) }

func sumOfSizes(values []float64) (sum float64) {
	for _, v := range values {
		sum += math.Abs(v)
	}
	return sum
}

// meet sets entries to an atom's dot products with the active ones.
func (a *active) meet(atom int32) {
	a.entries = memory.Resize(a.entries, len(a.atoms))
	if !a.fromGram {
		a.needRows(atom)
		a.unit.Dots(a.entries, a.unit.Row(int(atom)), a.atoms)
		return
	}
	entries, column, width := a.entries[:len(a.atoms)], a.gram.entries, a.width
	for i, other := range a.atoms {
		entries[i] = column[int(other)*width+int(atom)]
	}
}

// project follows meet. It sets direction to the atom's coordinates in the span of the
// active ones. It returns the atom's square outside that, and the least that can be told from zero.
func (a *active) project(atom int32) (rest, floor float64) {
	self := 1 + a.ridge[atom]
	a.row = append(a.row[:0], a.entries...)
	rest = self - a.factor.Forward(a.row)
	a.direction = append(a.direction[:0], a.row...)
	return rest, spanFloor * (self + a.factor.Backward(a.direction))
}

// add follows project.
func (a *active) add(atom int32, sign, size, rest float64) {
	if a.fromGram {
		a.needGramRow(atom)
	}
	if a.tracking {
		a.noteEntry(atom, rest)
	}
	a.factor.Push(a.row, rest)
	a.changes++
	a.atoms, a.coef, a.sign, a.open[atom] = append(a.atoms, atom), append(a.coef, sign*size), append(a.sign, sign), math.NaN()
}

// place follows meet. It adds an atom with a given coefficient, unless the active ones span it.
func (a *active) place(atom int32, sign, size float64) bool {
	const clearlyOutside = 1e-3
	a.row = append(a.row[:0], a.entries...)
	rest, floor := 1+a.ridge[atom]-a.factor.Forward(a.row), 0.0
	if rest < clearlyOutside {
		rest, floor = a.project(atom)
	}
	if !(rest > floor) {
		a.holdBack(atom)
		return false
	}
	a.add(atom, sign, size, rest)
	return true
}

func (a *active) holdBack(atom int32) { a.spanned, a.open[atom] = append(a.spanned, atom), math.NaN() }

func (a *active) release() {
	for _, atom := range a.spanned {
		a.open[atom] = a.cost[atom]
	}
	a.spanned = a.spanned[:0]
}

func (a *active) drop(i int) {
	if a.tracking {
		a.noteExit(i)
	}
	a.open[a.atoms[i]] = a.cost[a.atoms[i]]
	a.factor.Remove(i)
	a.changes++
	a.atoms, a.coef, a.sign = slices.Delete(a.atoms, i, i+1), slices.Delete(a.coef, i, i+1), slices.Delete(a.sign, i, i+1)
	a.release()
}

// enter follows meet. It raises an atom until its slack is gone, while the active ones stay
// optimal, and drops each that reaches zero on the way. It reports whether the code changed.
func (a *active) enter(atom int32, sign, slack float64) bool {
	for size := 0.0; ; {
		rest, floor := a.project(atom)
		curvature := double.AtLeast(rest, floor)
		step, blocker := a.reach(-sign, slack/curvature)
		if blocker < 0 && rest < curvature {
			if size == 0 {
				a.holdBack(atom)
				return false
			}
			a.stiffened = true
		}
		a.move(-sign * step)
		size += step
		if blocker < 0 {
			a.add(atom, sign, size, curvature)
			return true
		}
		slack = double.AtLeast(slack-step*curvature, 0)
		a.drop(blocker)
		a.entries = slices.Delete(a.entries, blocker, blocker+1)
	}
}

// reach returns how far, up to a limit, the code can move along way·direction, and the atom that stops it, or −1.
func (a *active) reach(way, limit float64) (step float64, blocker int) {
	step, blocker = limit, -1
	if a.free {
		return step, blocker
	}
	coef, sign := a.coef[:len(a.direction)], a.sign[:len(a.direction)]
	for i, d := range a.direction {
		if size, fall := math.Abs(coef[i]), -way*sign[i]*d; size < fall*step {
			step, blocker = size/fall, i
		}
	}
	return step, blocker
}

func (a *active) move(step float64) {
	coef := a.coef[:len(a.direction)]
	for i, d := range a.direction {
		coef[i] += step * d
	}
}
