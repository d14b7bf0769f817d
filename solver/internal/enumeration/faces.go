// Package enumeration solves the lasso over a few atoms by trying every support, with a row in each SIMD lane.
package enumeration

import (
	"math"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/solver/internal/activeset64"
)

const (
	// Lanes is the number of values that kernels take at a time.
	Lanes    = double.Lanes
	maxSides = 8
	// A face whose atoms are nearer to each other's span would lose too many digits.
	faceFloor = 1e-4
)

// HasFewFaces reports whether it is quicker to try every support than to search for it.
func HasFewFaces(atoms, dim int, signed bool) bool {
	return dim <= 64 && (atoms <= 4 || atoms <= 6 && !signed)
}

// Faces codes rows over a few atoms, by trying every face: each support, with each choice of signs.
// On a face, the code and the other atoms' slacks are linear in the row's correlations, and the optimal face has none
// of the wrong sign. For signed codes, the atoms' negations follow them, and these are all called sides.
type Faces struct {
	*activeset64.Problem
	madeFor   int // the problem's version
	sides     int
	tests     []float64 // for each face and side, the negated weights of 1 and of the correlations
	gains     []float64 // for each face and side, 1 if the side is in use
	negated   []float64 // each side's atom
	costs     []cost    // of each side
	columns   []float64 // for each dimension, its value in each side
	curvature float64
	factor    double.Factor

	lanes
}

// Set takes a problem with few faces, unless that is as it was.
func (f *Faces) Set(p *activeset64.Problem) {
	if f.madeFor == p.Version {
		return
	}
	f.Problem, f.madeFor, f.sides, f.curvature = p, p.Version, p.Count, p.Curvature
	if p.Signed {
		f.sides *= 2
	}
	f.makeLanes()
	f.negated, f.columns = memory.Resize(f.negated, f.sides*f.Dim), memory.Resize(f.columns, f.sides*f.Dim)
	f.costs = f.costs[:0]
	for side := range f.sides {
		atom, sign := f.atomOf(side)
		for t, v := range f.Unit.Row(atom)[:f.Dim] {
			f.negated[side*f.Dim+t], f.columns[t*f.sides+side] = -sign*v, sign*v
		}
		f.costs = append(f.costs, f.costOf(atom, sign))
	}
	f.tests, f.gains, f.factor.Size = f.tests[:0], f.gains[:0], 0
	var used [maxSides]int
	f.addFaces(used[:0], 0)
}

func (f *Faces) atomOf(side int) (atom int, sign float64) {
	if side >= f.Count {
		return side - f.Count, -1
	}
	return side, 1
}

// meet returns the dot products of a side with some others, in the storage of dst.
func (f *Faces) meet(dst []float64, side int, others []int) []float64 {
	for _, other := range others {
		sum := 0.0
		for t := range f.Dim {
			sum += f.columns[t*f.sides+side] * f.columns[t*f.sides+other]
		}
		dst = append(dst, sum)
	}
	return dst
}

// addFaces adds the face of the sides in use, which the factor has, and all that add atoms from next on.
func (f *Faces) addFaces(used []int, next int) {
	f.addFace(used)
	for atom := next; atom < f.Count; atom++ {
		for side := atom; side < f.sides && !math.IsNaN(f.Weight[atom]); side += f.Count {
			var room [maxSides]float64
			if f.factor.Append(f.meet(room[:0], side, used), 1+f.Ridge[atom], faceFloor) {
				f.addFaces(append(used, side), atom+1)
				f.factor.Size--
			}
		}
	}
}

func (f *Faces) addFace(used []int) {
	// Each side starts as its slack at the empty code.
	terms := f.Count + 1
	f.tests, f.gains = memory.Resize(f.tests, len(f.tests)+f.sides*terms), memory.Resize(f.gains, len(f.gains)+f.sides)
	tests, gains := f.tests[len(f.tests)-f.sides*terms:], f.gains[len(f.gains)-f.sides:]
	clear(tests)
	clear(gains)
	for side := range f.sides {
		atom, sign := f.atomOf(side)
		tests[side*terms+1+atom], tests[side*terms] = sign, -f.costs[side].penalty
	}
	var room, entries [maxSides]float64
	trace := 0.0
	for term := range terms {
		code := room[:len(used)]
		for i, side := range used {
			code[i] = tests[side*terms+term]
		}
		f.factor.Solve(code)
		for side := range f.sides {
			for i, entry := range f.meet(entries[:0], side, used) {
				tests[side*terms+term] -= entry * code[i]
			}
		}
		for i, side := range used {
			tests[side*terms+term], gains[side] = -code[i], 1
			if side%f.Count == term-1 {
				trace += math.Abs(code[i])
			}
		}
	}
	if len(used) == f.Count { // the trace of the inverse Gram matrix is above its largest eigenvalue
		f.curvature = max(f.curvature, 1/(trace*float64(f.Count)))
	}
}

// cost is what a side's coefficient is weighed by. The weight has the side's sign.
type cost struct{ penalty, ridge, weight float64 }

// costOf gives an atom that cannot be used a penalty beyond any correlation.
func (f *Faces) costOf(atom int, sign float64) cost {
	if penalty := f.Lambda * f.Weight[atom]; penalty < 1e200 {
		return cost{penalty, f.Ridge[atom], sign * f.Weight[atom]}
	}
	return cost{penalty: 1e200}
}
