package engine

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver/internal/certificate"
	"github.com/sparselex/sparselex/solver/problem"
)

// Codes that sum to one are codes under a bound of 1 on ‖α‖₁, in one more dimension. All atoms have the same height
// there, so every code that sums to one misses a row's height by as much. The row stands so high that the bound always binds.
//
// That height can drown the shorter atoms. A row that it leaves uncertified moves to the origin instead, with atoms of its own.

func (d *Dictionary) height() float64 {
	if d.longest == 0 {
		return 1
	}
	return d.longest
}

// lift copies rows, and gives each a height.
func lift(rows matrix.Floats, height func(i int) float64) *matrix.Dense64 {
	n, dim := rows.Shape()
	lifted := &matrix.Dense64{Rows: n, Cols: dim + 1, Data: make([]float64, n*(dim+1))}
	for i := range n {
		double.WidenRow(lifted.Row(i), rows, i, 1)
		lifted.Row(i)[dim] = height(i)
	}
	return lifted
}

func (e *Engine) solveOnSimplex(ctx context.Context, j *job) error {
	const rowsPerTask = 64
	d, goal := e.problem.Dictionary, &e.goal
	atoms := *d.lifted.get(func(lifted **Dictionary) {
		*lifted = NewDictionary(lift(d.source, func(int) float64 { return d.height() }), d.threads)
	})
	rows := lift(j.rows, func(i int) float64 { return double.LengthOf(j.rows, i) + 3*d.height() + goal.Lambda2/d.height() })
	if err := CheckFinite(rows, goal.Threads); err != nil {
		return err
	}
	bounded := goal.inFloat64(problem.Form{Kind: problem.MaxL1, Bound: 1, Excluded: j.form.Excluded}, goal.Threads)
	e.lifted = atoms.Engine(bounded, e.lifted)
	if err := e.lifted.Solve(ctx, rows, bounded.Form, j.codes, j.meter.Report); err != nil {
		return err
	}
	mixers := slices.Repeat([]mixer{{atoms: atoms.source.(*matrix.Dense64), goal: goal}}, goal.Threads)
	return parallel.Ranges(ctx, goal.Threads, len(j.codes), rowsPerTask, func(worker, from, to int) {
		for i, m := from, &mixers[worker]; i < to; i++ {
			if !m.lower(&j.codes[i], rows.Row(i)) {
				m.solveAtOrigin(ctx, &j.codes[i], rows.Row(i)[:d.dim], j.form.Part(i, i+1).Excluded)
			}
		}
	})
}

// inFloat64 returns the goal of another form, with the same ridge.
func (g *Goal) inFloat64(form problem.Form, threads int) Goal {
	return Goal{Objective: problem.Objective{Lambda2: g.Lambda2}, Form: form, Solver: g.Solver, Threads: threads, Wide: true}
}

// mixer is one goroutine's means to finish codes on the simplex.
type mixer struct {
	atoms    *matrix.Dense64 // lifted
	goal     *Goal
	residual []float64
	shifted  *Dictionary
}

// lower turns the code of a lifted row into that of the row, and reports whether it has converged.
func (m *mixer) lower(code *certificate.Code, lifted []float64) bool {
	x, height := lifted[:len(lifted)-1], m.atoms.Row(0)[len(lifted)-1]
	miss := math.Abs(normalise(code.Entries) - 1)
	// No mixture gains more than the spread of the atoms' slopes, which the violation and the change of scale bound.
	gap := 2 * (float64(code.Violation)*norm.Length(lifted)*math.Sqrt2*height + miss*(height*height+m.goal.Lambda2))
	m.certify(code, x, gap, norm.Dot(x, x))
	return len(code.Entries) > 0 && code.Converged(m.goal.Excess())
}

// solveAtOrigin takes the non-negative least squares of (0, h) on the atoms (d − x, h), which is the code but for its scale.
// With h the error of the best single atom, that problem's objective is between half and all of this one's.
func (m *mixer) solveAtOrigin(ctx context.Context, code *certificate.Code, x []float64, excluded *problem.Excluded) {
	if m.shifted == nil {
		m.shifted = NewDictionary(matrix.Clone(m.atoms), 1)
	}
	shifted, nearest, height := m.shifted.source.(*matrix.Dense64), 0, math.Inf(1)
	for j := range shifted.Rows {
		difference := floats.SubTo(shifted.Row(j)[:len(x)], m.atoms.Row(j)[:len(x)], x)
		if distance := math.Hypot(norm.Length(difference), math.Sqrt(m.goal.Lambda2)); distance < height && (excluded == nil || excluded.Atom[0] != int32(j)) {
			nearest, height = j, distance
		}
	}
	*code = certificate.Code{Entries: []certificate.Entry{{Atom: int32(nearest), Value: 1}}, Rung: certificate.Float64}
	if height == 0 {
		return
	}
	for j := range shifted.Rows {
		shifted.Row(j)[len(x)] = height
	}
	m.shifted.Refresh()
	top := &matrix.Dense64{Rows: 1, Cols: shifted.Cols, Data: append(make([]float64, len(x)), height)}
	err := m.shifted.Encode(ctx, top, m.goal.inFloat64(problem.Form{Excluded: excluded}, 1), nil, func(codes []certificate.Code) {
		*code = codes[0]
		code.Entries = slices.Clone(code.Entries)
	})
	if normalise(code.Entries); err != nil {
		code.Violation = Inf
	}
	m.certify(code, x, 4*float64(code.Excess)*code.Objective, max(norm.Dot(x, x), height*height))
}

// normalise scales a code to sum to one, and returns the sum that it had.
func normalise(entries []certificate.Entry) (sum float64) {
	for _, entry := range entries {
		sum += entry.Value
	}
	for p := range entries {
		entries[p].Value /= sum
	}
	return sum
}

// certify rounds a code that is within a gap of the optimum as the goal asks, and sets its figures.
func (m *mixer) certify(code *certificate.Code, x []float64, gap, scale float64) {
	before := m.measure(code, x)
	if !m.goal.Wide {
		for p, entry := range code.Entries {
			code.Entries[p].Value = float64(float32(entry.Value))
		}
		code.Entries = slices.DeleteFunc(code.Entries, func(entry certificate.Entry) bool { return entry.Value == 0 })
		gap += max(m.measure(code, x)-before, 0)
	}
	code.Excess = certificate.Excess(gap/scale, code.Objective/scale)
}

// measure sets a code's error and objective, and returns the objective.
func (m *mixer) measure(code *certificate.Code, x []float64) float64 {
	m.residual = memory.Resize(m.residual, len(x))
	copy(m.residual, x)
	squares := 0.0
	for _, entry := range code.Entries {
		floats.AddScaled(m.residual, -entry.Value, m.atoms.Row(int(entry.Atom))[:len(x)])
		squares += entry.Value * entry.Value
	}
	code.Error = floats.Dot(m.residual, m.residual)
	code.Objective = (code.Error + m.goal.Lambda2*squares) / 2
	return code.Objective
}
