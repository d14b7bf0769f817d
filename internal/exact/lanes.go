package exact

import (
	"math"

	"github.com/sparselex/sparselex/internal/memory"
	"github.com/sparselex/sparselex/internal/norm"
	"github.com/sparselex/sparselex/matrix"
)

const (
	// FaceRows is the number of rows that Faces codes at a time, one in each lane.
	FaceRows   = 240
	batchBytes = 8 * FaceRows
)

// lanes holds the rows that Faces has in hand. Each row of a block has a value for each of them.
type lanes struct {
	x, residual, tried, code block
	correlations             block // ones, and then each side's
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
	f.x, f.residual, f.correlations = newBlock(f.dim, FaceRows), newBlock(f.dim, FaceRows), newBlock(1+f.sides, FaceRows)
	f.tried, f.code = newBlock(f.sides, FaceRows), newBlock(f.sides, FaceRows)
	f.scores, f.lanes.zeros, f.verdicts = memory.Aligned[float64](FaceRows), memory.Aligned[float64](FaceRows), &verdicts{}
	for i := range max(f.dim, f.sides+1) {
		f.counting = append(f.counting, int32(i))
	}
	for lane := range FaceRows {
		f.correlations.data[lane] = 1
	}
}

// Solve codes up to FaceRows rows, for Codes to fetch.
func (f *Faces) Solve(rows matrix.Floats, first, end int) {
	if narrow, ok := rows.(*matrix.Dense); ok {
		spread(f.x.data, narrow.Data[first*f.dim:end*f.dim], f.dim)
	} else {
		spread(f.x.data, rows.(*matrix.Dense64).Data[first*f.dim:end*f.dim], f.dim)
	}
	n, terms, zeros := memory.RoundUp(end-first, line), f.count+1, f.lanes.zeros
	scores := f.scores[:n]
	f.correlateLanes(&f.x, n, f.count)
	f.correlations.subtract(scores, zeros, []float64{math.MaxFloat64}, f.counting[:1])
	for face := 0; face < len(f.gains); face += f.sides {
		for side := range f.sides {
			f.correlations.subtract(f.tried.row(side)[:n], zeros, f.tests[(face+side)*terms:], f.counting[:terms])
		}
		keepBetter(scores, f.code.data, f.tried.data, f.gains[face:][:f.sides])
	}
	for t := range f.dim {
		f.code.subtract(f.residual.row(t)[:n], f.x.row(t), f.columns[t*f.sides:], f.counting[:f.sides])
	}
	f.correlateLanes(&f.residual, n, f.sides)
	sumSquares(f.verdicts.squares[:n], f.x.data, f.dim)
	sumSquares(f.verdicts.errors[:n], f.residual.data, f.dim)
	copy(f.verdicts.twice[:n], f.verdicts.errors[:n])
	judge(f.verdicts, n, f.code.data, f.correlations.data[FaceRows:], f.costs)
}

func (f *Faces) correlateLanes(vectors *block, n, sides int) {
	for side := range sides {
		vectors.subtract(f.correlations.row(1 + side)[:n], f.lanes.zeros, f.negated[side*f.dim:], f.counting[:f.dim])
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
func (f *Faces) Codes(codes []Code, most int, buffer []Entry) (entries int, failed []int) {
	const accurate = 1e-13
	blur, heaviest := rounding, 1e3
	if f.Narrow {
		blur, heaviest = 0x1p-24, 10
	}
	// With enough curvature, the gap of any accurate code is negligible.
	worst := Evidence{Squares: 1, Penalty: 1, Mass: heaviest, Violation: 2 * accurate, Blur: blur * (1 + heaviest)}
	isCurved, v := worst.Gap(0, f.curvature) <= negligible, f.verdicts
	f.failed = f.failed[:0]
	f.gatherEntries(codes, buffer[:cap(buffer)])
	for lane := range codes[:min(len(codes), FaceRows)] {
		code, squares := &codes[lane], v.squares[lane]
		entries += len(code.Entries)
		code.Objective, code.Violation, code.Excess, code.Rung = v.twice[lane]/2, float32(v.violation[lane]+blur*v.mass[lane]), 0, Face
		code.Error, code.Unmet = v.errors[lane], false
		if !isCurved {
			worst.Squares, worst.Penalty, worst.Mass = v.twice[lane]/squares, code.Objective/squares, v.mass[lane]
			worst.Violation = v.violation[lane] + rounding
			code.Excess = Excess(worst.Gap(f.Lambda*f.leastWeight/math.Sqrt(squares), f.curvature), worst.Penalty)
		}
		if !(v.violation[lane] < accurate && v.mass[lane] < heaviest && squares > 1e-30 && squares < 1e30 && code.Excess <= Excess64) || len(code.Entries) > most {
			f.failed = append(f.failed, lane)
		}
	}
	return entries, f.failed
}

// gatherEntries writes every atom's, and keeps those that are not zero, as a branch would be mispredicted.
func (f *Faces) gatherEntries(codes []Code, buffer []Entry) {
	values := f.code.data[:f.count*FaceRows]
	if f.Signed {
		subtractRows(values, values, []float64{-1}, f.code.data, []int32{1}, len(values))
	}
	n, narrow := 0, f.Narrow
	for lane := range codes {
		first := n
		for atom, at := int32(0), uint(lane); at < uint(len(values)); atom, at = atom+1, at+FaceRows {
			value := values[at]
			if narrow {
				value = float64(float32(value))
			}
			buffer[n] = Entry{atom, value}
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
			a := atLeast(code[at], 0)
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
