package solver

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/option"
	"github.com/sparselex/sparselex/solver/internal/engine"
)

// ArchetypeOptions configure FindArchetypes. Start from DefaultArchetypeOptions.
type ArchetypeOptions struct {
	Count   int
	Initial matrix.Floats // Count archetypes to start near, or nil for random rows
	// Huber, if positive, makes the fit robust. A row's error e then costs e, or below Huber ½(e²/Huber + Huber), and not e².
	Huber float64
	// The search ends when an iteration lowers the objective by less than the share Tolerance, or else after so many.
	Tolerance           float64
	Iterations, Threads int
	Seed                uint64
}

// DefaultArchetypeOptions returns the plain fit of ten archetypes.
func DefaultArchetypeOptions() ArchetypeOptions {
	return ArchetypeOptions{Count: 10, Tolerance: 1e-6, Iterations: 500, Threads: parallel.DefaultThreads(), Seed: 1}
}

// Archetypes are mixtures of rows, of which the rows are nearly mixtures. Weights are not negative, and each set sums to one.
type Archetypes struct {
	Atoms           *matrix.Dense64
	Codes, Mixtures Sparse[float64] // of each row over the archetypes, and of each archetype over the rows
	Objective       float64         // the sum of the rows' costs
	Status          Status
	Unconverged     []int // rows whose codes are not shown to be optimal
}

// FindArchetypes is archetypal analysis (Cutler and Breiman 1994; robust as in Chen et al. 2014). It finds a local optimum,
// in float64. Codes and archetypes take turns, and the codes are those for archetypes that have gone on in their last direction.
func FindArchetypes(ctx context.Context, rows matrix.Floats, opts ArchetypeOptions) (*Archetypes, error) {
	a, err := newAnalysis(ctx, rows, opts)
	if err != nil {
		return nil, err
	}
	result, before, objective, momentum := &Archetypes{Status: IterationLimit}, a.hull, math.Inf(1), 0.0
	for i := 0; i < opts.Iterations && result.Status != Converged; i++ {
		ahead := matrix.Clone(a.atoms).(*matrix.Dense64)
		for at, v := range ahead.Data {
			ahead.Data[at] += momentum * (v - before.atoms.Data[at])
		}
		next, cost, err := a.iterate(ctx, ahead)
		if err != nil {
			return nil, err
		}
		isStill := objective-cost <= opts.Tolerance*cost+1e-14*a.spread
		if isStill && momentum == 0 {
			result.Status = Converged
		}
		if momentum = min((1+2*momentum)/3, 0.95); isStill {
			momentum = 0
		}
		if cost < objective {
			before, a.hull, objective = a.hull, next, cost
		}
	}
	coded, err := a.code(ctx, a.atoms, false)
	if err != nil {
		return nil, err
	}
	result.Atoms, result.Objective, result.Unconverged = a.atoms, a.measure(a.atoms), coded.Unconverged
	result.Codes, result.Mixtures = stack(a.codes), stack(a.mixtures)
	for j := range a.Count {
		floats.Add(a.atoms.Row(j), a.mean)
	}
	return result, nil
}

// stack joins matrices of one row.
func stack(rows []Sparse[float64]) Sparse[float64] {
	m := Sparse[float64]{Offsets: []int{0}}
	for _, row := range rows {
		m.Indices, m.Values = append(m.Indices, row.Indices...), append(m.Values, row.Values...)
		m.Offsets = append(m.Offsets, len(m.Values))
	}
	return m
}

// hull is archetypes, each with its mixture of rows.
type hull struct {
	atoms    *matrix.Dense64
	mixtures []Sparse[float64]
}

type analysis struct {
	ArchetypeOptions
	hull
	rows   double.Matrix // less their mean
	mean   []float64
	spread float64           // the cost of that mean as the only archetype
	codes  []Sparse[float64] // one for each row
	// These are from measure: AᵀWA and AᵀWR for the codes A, the rows' weights W and the residuals R, and the costliest row.
	gram, pulls double.Matrix
	worst       int32

	small    double.Matrix
	products double.Block
}

func newAnalysis(ctx context.Context, rows matrix.Floats, opts ArchetypeOptions) (*analysis, error) {
	n, dim := rows.Shape()
	if opts.Count < 1 || opts.Count > n || dim < 1 {
		return nil, fmt.Errorf("%d rows of %d values cannot have %d archetypes; ask for at least one, and no more than the rows", n, dim, opts.Count)
	}
	err := errors.Join(option.AtLeast("huber", opts.Huber, 0), option.AtLeast("tolerance", opts.Tolerance, 0), option.AtLeast("iterations", opts.Iterations, 0),
		parallel.CheckThreads(opts.Threads), engine.CheckFinite(rows, 1))
	if err != nil {
		return nil, err
	}
	a := &analysis{ArchetypeOptions: opts, hull: hull{newDense64(opts.Count, dim), make([]Sparse[float64], opts.Count)}, codes: make([]Sparse[float64], n)}
	a.mean = norm.Center(a.rows.Set(rows).Data[:n*a.rows.Stride], a.rows.Stride, 1)[:dim]
	for i := range n {
		cost, _ := a.cost(a.rows.Squared(i))
		a.spread += cost
	}
	if opts.Initial == nil {
		for j, i := range rand.New(rand.NewPCG(opts.Seed, 0)).Perm(n)[:opts.Count] {
			a.mixtures[j] = Sparse[float64]{Indices: []int32{int32(i)}, Values: []float64{1}}
			copy(a.atoms.Row(j), a.rows.Row(i))
		}
		return a, nil
	}
	if count, cols := opts.Initial.Shape(); count != opts.Count || cols != dim || opts.Initial.NonFiniteRow() >= 0 {
		return nil, option.Errorf("{initial} has %d archetypes of %d values; there must be %d of %d, all finite", count, cols, opts.Count, dim)
	}
	all := a.simplexOf(a.rows.All)
	for j := range opts.Count {
		double.WidenRow(a.atoms.Row(j), opts.Initial, j, 1)
		floats.Sub(a.atoms.Row(j), a.mean)
		if err := a.mix(ctx, a.hull, j, all, a.rows.All); err != nil {
			return nil, err
		}
	}
	return a, nil
}

func newDense64(rows, cols int) *matrix.Dense64 {
	return &matrix.Dense64{Rows: rows, Cols: cols, Data: make([]float64, rows*cols)}
}

// cost returns that of a row's squared error, and the weight with which a least-squares fit is sure to lower it.
func (a *analysis) cost(squares float64) (cost, weight float64) {
	if a.Huber == 0 {
		return squares, 1
	}
	size := max(math.Sqrt(squares), a.Huber)
	return (squares/size + size) / 2, 1 / (2 * size)
}

// correlate sets products to those of each row with a few vectors.
func (a *analysis) correlate(ctx context.Context, few *double.Matrix) error {
	few.Pack()
	a.products.Reset(len(a.rows.All), memory.RoundUp(len(few.All), double.Lanes))
	return parallel.Ranges(ctx, a.Threads, len(a.rows.All), 96, func(_, from, to int) { few.Mul(a.products.From(from, 0), a.rows.From(from, 0), to-from) })
}

// measure returns the cost of the codes over these archetypes, and sets the sums that moving them needs.
func (a *analysis) measure(atoms *matrix.Dense64) (total float64) {
	a.small.Set(atoms)
	a.gram.Reset(a.Count, a.Count)
	a.pulls.Reset(atoms.Shape())
	residual, most := make([]float64, a.rows.Stride), 0.0
	for i := range a.rows.All {
		used, values := a.codes[i].Indices, a.codes[i].Values
		a.small.Subtract(residual, a.rows.Row(i), values, used)
		cost, weight := a.cost(double.Squared(residual))
		if total += cost; cost > most {
			a.worst, most = int32(i), cost
		}
		for p, j := range used {
			double.SubtractScaled(a.pulls.Row(int(j)), a.pulls.Row(int(j)), -weight*values[p], residual)
			for q, other := range used {
				a.gram.Row(int(j))[other] += weight * values[p] * values[q]
			}
		}
	}
	return total
}

// iterate codes the rows over atoms, and then moves each of those to its best place among the rows that it mixes and
// some that lie furthest in the direction that it is pulled. It returns the new hull, and a bound on its cost.
func (a *analysis) iterate(ctx context.Context, atoms *matrix.Dense64) (next hull, cost float64, _ error) {
	const lanes = 32 // each offers its best row, which spares a sort
	if _, err := a.code(ctx, atoms, true); err != nil {
		return next, 0, err
	}
	next, cost = hull{atoms, make([]Sparse[float64], a.Count)}, a.measure(atoms)
	for j := range a.Count { // from the last feasible archetype to the target
		for t, v := range atoms.Row(j) {
			a.small.Row(j)[t] = a.pulls.Row(j)[t] + a.gram.Row(j)[j]*(v-a.atoms.Row(j)[t])
		}
	}
	if err := a.correlate(ctx, &a.small); err != nil {
		return next, 0, err
	}
	leaders, leads := make([]int32, lanes*a.Count), slices.Repeat([]float64{math.Inf(-1)}, lanes*a.Count)
	for i := range a.rows.All {
		for j, v := range a.products.Row(i)[:a.Count] {
			if at := j*lanes + i%lanes; v > leads[at] {
				leaders[at], leads[at] = int32(i), v
			}
		}
	}
	move := make([]float64, atoms.Cols)
	for j := range a.Count {
		atom, pull, mass := atoms.Row(j), a.pulls.Row(j)[:atoms.Cols], a.gram.Row(j)[j]
		candidates := slices.Concat(a.mixtures[j].Indices, leaders[j*lanes:][:lanes])
		if copy(move, atom); mass > 0 {
			floats.AddScaled(atom, 1/mass, pull)
		} else { // no row uses it
			candidates = []int32{a.worst}
		}
		slices.Sort(candidates)
		candidates = slices.Compact(candidates)
		if err := a.mix(ctx, next, j, a.simplexOf(candidates), candidates); err != nil {
			return next, 0, err
		}
		floats.SubTo(move, atom, move)
		cost += mass*floats.Dot(move, move) - 2*floats.Dot(move, pull)
		for other := j + 1; other < a.Count; other++ {
			floats.AddScaled(a.pulls.Row(other)[:atoms.Cols], -a.gram.Row(j)[other], move)
		}
	}
	return next, cost, nil
}

func (a *analysis) simplexOf(rows []int32) *Dictionary {
	atoms := newDense64(len(rows), len(a.mean))
	for p, i := range rows {
		copy(atoms.Row(p), a.rows.Row(int(i)))
	}
	return Borrow(atoms, 1).With(Form{Kind: Simplex})
}

// mix moves an archetype to the nearest point of the simplex of some rows.
func (a *analysis) mix(ctx context.Context, h hull, j int, simplex *Dictionary, rows []int32) error {
	own := &h.mixtures[j]
	if err := EncodeInto(ctx, simplex, h.atoms.Part(j, j+1), Options{Method: ActiveSet, Threads: 1}, own, &Result{}); err != nil {
		return err
	}
	clear(h.atoms.Row(j))
	for p, place := range own.Indices {
		own.Indices[p] = rows[place]
		floats.AddScaled(h.atoms.Row(j), own.Values[p], a.rows.Row(int(rows[place]))[:len(a.mean)])
	}
	return nil
}
