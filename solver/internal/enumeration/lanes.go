package enumeration

import (
	"math"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver/internal/certificate"
)

const (
	// FaceRows is the number of rows that Faces codes at a time, one in each lane.
	FaceRows   = 240
	batchBytes = 8 * FaceRows
)

// lanes holds the rows that Faces has in hand. Each row of a block has a value for each of them.
type lanes struct {
	x, residual, tried, code double.Block
	correlations             double.Block // ones, and then each side's
	scores, zeros            []float64
	verdicts                 *verdicts
	counting                 []int32
	failed                   []int
}

// verdicts say how good each lane's code is. The violation and the mass are for the row at unit length.
type verdicts struct {
	squares, errors [FaceRows]float64 // of the row, and of its residual
	twice           [FaceRows]float64 // its objective
	violation, mass [FaceRows]float64 // the mass counts the ridge too
}

func (f *Faces) makeLanes() {
	if f.verdicts != nil {
		return
	}
	f.x, f.residual, f.correlations = double.NewBlock(f.Dim, FaceRows), double.NewBlock(f.Dim, FaceRows), double.NewBlock(1+f.sides, FaceRows)
	f.tried, f.code = double.NewBlock(f.sides, FaceRows), double.NewBlock(f.sides, FaceRows)
	f.scores, f.zeros, f.verdicts = memory.Aligned[float64](FaceRows), memory.Aligned[float64](FaceRows), &verdicts{}
	for i := range max(f.Dim, f.sides+1) {
		f.counting = append(f.counting, int32(i))
	}
	for lane := range FaceRows {
		f.correlations.Data[lane] = 1
	}
}

// Solve codes up to FaceRows rows, for Codes to fetch.
func (f *Faces) Solve(rows matrix.Floats, first, end int) {
	if narrow, ok := rows.(*matrix.Dense); ok {
		spread(f.x.Data, narrow.Data[first*f.Dim:end*f.Dim], f.Dim)
	} else {
		spread(f.x.Data, rows.(*matrix.Dense64).Data[first*f.Dim:end*f.Dim], f.Dim)
	}
	n, terms, zeros := memory.RoundUp(end-first, double.Line), f.Count+1, f.zeros
	scores := f.scores[:n]
	f.correlateLanes(&f.x, n, f.Count)
	f.correlations.Subtract(scores, zeros, []float64{math.MaxFloat64}, f.counting[:1])
	for face := 0; face < len(f.gains); face += f.sides {
		for side := range f.sides {
			f.correlations.Subtract(f.tried.Row(side)[:n], zeros, f.tests[(face+side)*terms:], f.counting[:terms])
		}
		keepBetter(scores, f.code.Data, f.tried.Data, f.gains[face:][:f.sides])
	}
	for t := range f.Dim {
		f.code.Subtract(f.residual.Row(t)[:n], f.x.Row(t), f.columns[t*f.sides:], f.counting[:f.sides])
	}
	f.correlateLanes(&f.residual, n, f.sides)
	sumSquares(f.verdicts.squares[:n], f.x.Data, f.Dim)
	sumSquares(f.verdicts.errors[:n], f.residual.Data, f.Dim)
	copy(f.verdicts.twice[:n], f.verdicts.errors[:n])
	judge(f.verdicts, n, f.code.Data, f.correlations.Data[FaceRows:], f.costs)
}

func (f *Faces) correlateLanes(vectors *double.Block, n, sides int) {
	for side := range sides {
		vectors.Subtract(f.correlations.Row(1 + side)[:n], f.zeros, f.negated[side*f.Dim:], f.counting[:f.Dim])
	}
}

// spread puts each row in a lane.
func spread[T norm.Float](lanes []float64, rows []T, dim int) {
	for t := range dim {
		out := lanes[t*FaceRows:][:len(rows)/dim]
		for lane, at := 0, uint(t); lane < len(out) && at < uint(len(rows)); lane, at = lane+1, at+uint(dim) {
			out[lane] = float64(rows[at])
		}
	}
}

// Codes sets those of the last Solve, in the storage of buffer, which has room for all atoms, and returns how many entries they took.
// The failed rows need a Solver: their face was left out, their scale is extreme, or they have more than the most non-zeros.
func (f *Faces) Codes(codes []certificate.Code, most int, buffer []certificate.Entry) (entries int, failed []int) {
	const accurate = 1e-13
	blur, heaviest := double.Rounding, 1e3
	if f.Narrow {
		blur, heaviest = 0x1p-24, 10
	}
	// With enough curvature, the gap of any accurate code is negligible.
	worst := certificate.Evidence{Squares: 1, Penalty: 1, Mass: heaviest, Violation: 2 * accurate, Blur: blur * (1 + heaviest)}
	isCurved, v := worst.Gap(0, f.curvature) <= certificate.Negligible, f.verdicts
	f.failed = f.failed[:0]
	f.gatherEntries(codes, buffer[:cap(buffer)])
	for lane := range codes[:min(len(codes), FaceRows)] {
		code, squares := &codes[lane], v.squares[lane]
		entries += len(code.Entries)
		code.Objective, code.Violation, code.Excess, code.Rung = v.twice[lane]/2, float32(v.violation[lane]+blur*v.mass[lane]), 0, certificate.Face
		code.Error, code.Unmet, code.Missing = v.errors[lane], false, false
		if !isCurved {
			worst.Squares, worst.Penalty, worst.Mass = v.twice[lane]/squares, code.Objective/squares, v.mass[lane]
			worst.Violation = v.violation[lane] + double.Rounding
			code.Excess = certificate.Excess(worst.Gap(f.Lambda*f.LeastWeight/math.Sqrt(squares), f.curvature), worst.Penalty)
		}
		if !(v.violation[lane] < accurate && v.mass[lane] < heaviest && squares > 1e-30 && squares < 1e30 && code.Excess <= certificate.Excess64) || len(code.Entries) > most {
			f.failed = append(f.failed, lane)
		}
	}
	return entries, f.failed
}

// gatherEntries writes every atom's, and keeps those that are not zero, as a branch would be mispredicted.
func (f *Faces) gatherEntries(codes []certificate.Code, buffer []certificate.Entry) {
	values := f.code.Data[:f.Count*FaceRows]
	if f.Signed {
		double.SubtractScaled(values, values, -1, f.code.Data[len(values):])
	}
	n, narrow := 0, f.Narrow
	for lane := range codes {
		first := n
		for atom, at := int32(0), uint(lane); at < uint(len(values)); atom, at = atom+1, at+FaceRows {
			value := values[at]
			if narrow {
				value = float64(float32(value))
			}
			buffer[n] = certificate.Entry{Atom: atom, Value: value}
			n += int((math.Float64bits(value)&math.MaxInt64 + math.MaxInt64) >> 63)
		}
		codes[lane].Entries = buffer[first:n:n]
	}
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

// judgeGo completes the verdicts, in which twice starts as the residual's square, and scales the code for the caller's atoms.
func judgeGo(v *verdicts, lanes int, code, correlations []float64, costs []cost) {
	for lane := range lanes {
		worst, mass := 0.0, 0.0
		for side, c := range costs {
			at := side*FaceRows + lane
			a := double.AtLeast(code[at], 0)
			slack := correlations[at] - c.penalty - c.ridge*a
			if a > 0 {
				slack = math.Abs(slack)
			}
			v.twice[lane] += (2*c.penalty + c.ridge*a) * a
			code[at], worst, mass = a*c.weight, max(worst, slack), mass+a+c.ridge*a
		}
		length := math.Sqrt(v.squares[lane])
		v.violation[lane], v.mass[lane] = worst/length, mass/length
	}
}
