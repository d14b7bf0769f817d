package exact

import (
	"math"

	"github.com/sparselex/sparselex/internal/norm"
	"github.com/sparselex/sparselex/matrix"
)

const (
	// FaceRows is the number of rows that Faces codes at a time, one in each lane.
	FaceRows   = 120
	batchBytes = 8 * FaceRows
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
	*Problem
	sides     int
	tests     []float64 // for each face and side, the negated weights of the correlations and of 1
	gains     []float64 // for each face and side, 1 if the side is in use
	negated   []float64 // the atoms
	columns   []float64 // for each dimension, its value in each side
	curvature float64

	x, correlations, tried, code, residual block // a vector of lanes in each row
	squares, errors, scores                []float64
	counting                               []int32
	factor                                 Factor
}

// Set follows each Set of the problem, which must have few faces.
func (f *Faces) Set(p *Problem) {
	f.Problem, f.sides = p, p.count
	if p.Signed {
		f.sides *= 2
	}
	if f.counting == nil {
		f.x, f.residual, f.correlations = newBlock(p.dim, FaceRows), newBlock(p.dim, FaceRows), newBlock(p.count+1, FaceRows)
		f.tried, f.code = newBlock(2*p.count, FaceRows), newBlock(2*p.count, FaceRows)
		f.squares, f.errors, f.scores = aligned(FaceRows), aligned(FaceRows), aligned(FaceRows)
		for i := range max(p.dim, 2*p.count+1) {
			f.counting = append(f.counting, int32(i))
		}
		for lane := range FaceRows {
			f.correlations.row(p.count)[lane] = 1
		}
	}
	f.negated, f.columns = resize(f.negated, p.count*p.dim), resize(f.columns, f.sides*p.dim)
	for side := range f.sides {
		atom, sign := f.atomOf(side)
		for t, v := range p.unit.row(atom)[:p.dim] {
			f.negated[atom*p.dim+t], f.columns[t*f.sides+side] = -v, sign*v
		}
	}
	f.tests, f.gains, f.curvature, f.factor.Size = f.tests[:0], f.gains[:0], p.curvature, 0
	var used [maxSides]int
	f.addFaces(used[:0], 0)
}

const maxSides = 8

func (f *Faces) atomOf(side int) (atom int, sign float64) {
	if side >= f.count {
		return side - f.count, -1
	}
	return side, 1
}

// meet returns the dot products of a side with some others, in the storage of dst.
func (f *Faces) meet(dst []float64, side int, others []int) []float64 {
	for _, other := range others {
		sum := 0.0
		for t := range f.dim {
			sum += f.columns[t*f.sides+side] * f.columns[t*f.sides+other]
		}
		dst = append(dst, sum)
	}
	return dst
}

// addFaces adds the face of the sides in use, which the factor has, and all that add atoms from next on.
func (f *Faces) addFaces(used []int, next int) {
	f.addFace(used)
	for atom := next; atom < f.count; atom++ {
		for side := atom; side < f.sides && !math.IsNaN(f.weight[atom]); side += f.count {
			var room [maxSides]float64
			if f.factor.Append(f.meet(room[:0], side, used), 1+f.ridge[atom], faceFloor) {
				f.addFaces(append(used, side), atom+1)
				f.factor.Size--
			}
		}
	}
}

func (f *Faces) addFace(used []int) {
	// Each side starts as its slack at the empty code.
	terms := f.count + 1
	f.tests, f.gains = resize(f.tests, len(f.tests)+f.sides*terms), resize(f.gains, len(f.gains)+f.sides)
	tests, gains := f.tests[len(f.tests)-f.sides*terms:], f.gains[len(f.gains)-f.sides:]
	clear(tests)
	clear(gains)
	for side := range f.sides {
		atom, sign := f.atomOf(side)
		tests[side*terms+atom], tests[side*terms+f.count] = sign, -f.penaltyOf(atom)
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
			if side%f.count == term {
				trace += math.Abs(code[i])
			}
		}
	}
	if len(used) == f.count { // the trace of the inverse Gram matrix is above its largest eigenvalue
		f.curvature = max(f.curvature, 1/(trace*float64(f.count)))
	}
}

// penaltyOf is beyond any correlation for an atom that cannot be used.
func (f *Faces) penaltyOf(atom int) float64 {
	if penalty := f.Lambda * f.weight[atom]; penalty < 1e200 {
		return penalty
	}
	return 1e200
}

// Solve codes up to FaceRows rows, for Code to fetch.
func (f *Faces) Solve(rows matrix.Floats, first, end int) {
	if narrow, ok := rows.(*matrix.Dense); ok {
		spread(f.x.data, narrow.Data[first*f.dim:end*f.dim], f.dim)
	} else {
		spread(f.x.data, rows.(*matrix.Dense64).Data[first*f.dim:end*f.dim], f.dim)
	}
	lanes, terms := roundUp(end-first, line), f.count+1
	scores := f.scores[:lanes]
	for lane := range scores {
		scores[lane] = math.Inf(-1)
	}
	f.correlateLanes(&f.x, lanes)
	for face := 0; face < len(f.gains); face += f.sides {
		for side := range f.sides {
			f.correlations.subtract(f.tried.row(side)[:lanes], noLanes[:], f.tests[(face+side)*terms:], f.counting[:terms])
		}
		keepBetter(scores, f.code.data, f.tried.data, f.gains[face:][:f.sides])
	}
	for t := range f.dim {
		f.code.subtract(f.residual.row(t)[:lanes], f.x.row(t), f.columns[t*f.sides:], f.counting[:f.sides])
	}
	f.correlateLanes(&f.residual, lanes)
	sumSquares(f.squares[:lanes], f.x.data, f.dim)
	sumSquares(f.errors[:lanes], f.residual.data, f.dim)
}

var noLanes [FaceRows]float64

func (f *Faces) correlateLanes(vectors *block, lanes int) {
	for atom := range f.count {
		vectors.subtract(f.correlations.row(atom)[:lanes], noLanes[:], f.negated[atom*f.dim:], f.counting[:f.dim])
	}
}

// spread puts each row in a lane.
func spread[T norm.Float](lanes []float64, rows []T, dim int) {
	for t := range dim {
		for lane, out := 0, lanes[t*FaceRows:][:len(rows)/dim]; lane < len(out); lane++ {
			out[lane] = float64(rows[lane*dim+t])
		}
	}
}

// Code sets code to that of a row of the last Solve, in the storage of buffer, which has room for all atoms.
// It reports false if the row needs a Solver: a face was left out that it needs, or its scale is extreme.
func (f *Faces) Code(code *Code, lane int, buffer []Entry) (certified bool) {
	const accurate, narrowing = 1e-13, 0x1p-24
	squares := f.squares[lane]
	if !(squares > 1e-60 && squares < 1e60) {
		return false
	}
	buffer = buffer[:f.count]
	n, ridges, penalty, mass, worst := 0, 0.0, 0.0, 0.0, 0.0
	for atom := range buffer {
		at, sign := atom*FaceRows+lane, 1.0
		size, correlation := f.code.data[at], f.correlations.data[at]
		if f.Signed {
			size -= f.code.data[f.count*FaceRows+at]
			sign = math.Copysign(1, correlation+size)
			size *= sign
		}
		own, ridge := f.penaltyOf(atom), f.ridge[atom]*size
		slack := sign*correlation - own - ridge
		if size != 0 {
			value := size * f.weight[atom]
			if !(value > 1e-36 && value < 1e36) {
				return false
			}
			if f.Narrow {
				value = float64(float32(value))
			}
			buffer[n], slack = Entry{int32(atom), sign * value}, math.Abs(slack)
			n, ridges, penalty, mass = n+1, ridges+ridge*size, penalty+own*size, mass+size+ridge
		}
		worst = max(worst, slack)
	}
	perLength := 1 / math.Sqrt(squares)
	perSquare := perLength * perLength
	e := Evidence{Squares: (f.errors[lane] + ridges) * perSquare, Penalty: penalty * perSquare, Mass: mass * perLength}
	e.Violation, e.Blur = worst*perLength+rounding, rounding*(1+e.Mass)
	violation := e.Violation
	if f.Narrow {
		e.Blur += narrowing * e.Mass
		violation += e.Blur
	}
	objective, gap := e.Objective(), e.Violation*(e.Violation/(2*f.curvature)+e.Blur)+e.Blur*e.Blur
	if !(gap <= negligible) {
		gap = e.Gap(f.Lambda*f.leastWeight*perLength, f.curvature)
	}
	code.Entries, code.Objective, code.Violation, code.Excess, code.Rung = buffer[:n], objective*squares, float32(violation), Excess(gap, objective), Face
	return e.Violation < accurate && code.Converged(Excess64)
}

func keepBetterGo(scores, best, tests, gains []float64) {
	for lane, old := range scores {
		score := tests[lane]
		for side := range gains {
			score = min(score, tests[side*FaceRows+lane])
		}
		if score > old {
			scores[lane] = score
			for side, gain := range gains {
				best[side*FaceRows+lane] = gain * tests[side*FaceRows+lane]
			}
		}
	}
}

func sumSquaresGo(sums, rows []float64, count int) {
	clear(sums)
	for t := range count {
		for lane, v := range rows[t*FaceRows:][:len(sums)] {
			sums[lane] += v * v
		}
	}
}
