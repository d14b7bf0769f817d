package engine

import (
	"context"
	"math"
	"sync/atomic"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver/internal/activeset64"
	"github.com/sparselex/sparselex/solver/internal/certificate"
	"github.com/sparselex/sparselex/solver/internal/enumeration"
	"github.com/sparselex/sparselex/solver/problem"
)

// route is the algorithm that rows start with. But for byPath, it depends on the dictionary, the goal and the rows' type alone.
type route int

const (
	byLadder  route = iota // pivoting, if the table suits; then the solver's tracker in float32; then activeset64
	byFaces                // enumeration
	byFloat64              // activeset64, or greedy
	byPath                 // homotopy
	byMask                 // those three, on each row's own atoms
	byGroups               // proximal
	bySimplex              // an engine of its own, for a bound in one more dimension
)

// routes is the choice of algorithm: the first line that holds decides, and otherwise rows climb the ladder.
var routes = []struct {
	when func(e *Engine, g *Goal) bool
	then route
}{
	{func(_ *Engine, g *Goal) bool { return g.Groups != nil }, byGroups},
	{func(_ *Engine, g *Goal) bool { return g.Kind == problem.Simplex }, bySimplex},
	{func(_ *Engine, g *Goal) bool { return g.Mask != nil }, byMask},
	// These codes are no optima.
	{func(_ *Engine, g *Goal) bool { return g.Stop != nil && (g.Stop.KeepsAtoms || g.Stop.RefitError > 0) }, byPath},
	{func(_ *Engine, g *Goal) bool { return g.IsGreedy() }, byFloat64},
	{func(_ *Engine, g *Goal) bool { return g.Solver.NewTracker == nil }, byPath},
	{func(e *Engine, g *Goal) bool { return !e.hasTable && !g.suitsTrackers() }, byFloat64},
	// The tableau's error leaves out the ridge.
	{func(e *Engine, g *Goal) bool {
		return g.Kind == problem.MaxError && g.Lambda2 > 1e-6*e.problem.longest*e.problem.longest
	}, byFloat64},
	// A solver that was asked for by name gets its rows.
	{func(_ *Engine, g *Goal) bool { return !g.Solver.Shortcuts }, byLadder},
	{func(e *Engine, g *Goal) bool { return g.IsLasso() && e.problem.hasFewFaces() }, byFaces},
	{func(e *Engine, _ *Goal) bool { return e.problem.needsFloat64() }, byFloat64},
	// A ridge alone spreads a code over many atoms.
	{func(e *Engine, g *Goal) bool { return g.Lambda == 0 && e.mostActive() < e.problem.Count() }, byFloat64},
}

func (e *Engine) chooseRoute() route {
	for _, line := range routes {
		if line.when(e, &e.goal) {
			return line.then
		}
	}
	return byLadder
}

func (p *Problem) hasFewFaces() bool {
	return enumeration.HasFewFaces(p.Count(), p.Dim(), p.Signed) && !p.hasExtremeLengths()
}

// mostActive returns the size past which a code is left to the dual in float64.
func (e *Engine) mostActive() int {
	if !e.goal.Solver.Shortcuts || e.goal.Kind != problem.Penalised || e.goal.Stop != nil {
		return math.MaxInt
	}
	return activeset64.MostActive(e.goal.Objective, e.problem.Count(), e.problem.Dim())
}

// routeFor leaves out the ladder where it would only add to the work in float64.
func (e *Engine) routeFor(wide bool) route {
	const fewAtoms = 32
	if e.route == byLadder && e.goal.Solver.Shortcuts && (wide || e.goal.IsWeighed()) && e.problem.Count() <= fewAtoms {
		return byFloat64
	}
	return e.route
}

// isBarelyPenalised tells the rows that float32 could not certify, and for which the table would admit atoms until they span all dimensions.
func (r *Row) isBarelyPenalised() bool {
	const fewValues = 1 << 16
	return !r.form.IsBounded() && r.leastPenalty < 1e-3*float64(r.Length) && r.curvature < 1e-7 && (r.Signed || r.Count()*r.Dim() <= fewValues)
}

func (d *Dictionary) needsFloat64() bool {
	return *d.demanding.get(func(needs *bool) { *needs = d.hasExtremeLengths() || d.isCoherent() })
}

func (d *Dictionary) hasExtremeLengths() bool {
	for _, length := range d.norms {
		if length > 1e15 || length < 1e-15 && length > 0 {
			return true
		}
	}
	return false
}

// isCoherent reports whether most of a few atoms have a near twin, so that 16 bits would seldom do.
// Only a small dictionary is looked at: with a large one, a failed try costs little beside what follows.
func (d *Dictionary) isCoherent() bool {
	const tried, mostValues = 5, 1 << 18
	if d.Count()*d.Dim() > mostValues {
		return false
	}
	var with, without atomic.Int32
	_ = parallel.Ranges(context.Background(), d.threads, tried, 1, func(_, i, _ int) {
		switch {
		case max(with.Load(), without.Load()) > tried/2: // it is settled
		case d.hasTwin((2*i + 1) * d.Count() / (2 * tried)):
			with.Add(1)
		default:
			without.Add(1)
		}
	})
	return with.Load() > tried/2
}

func (d *Dictionary) hasTwin(atom int) bool {
	const near, same = 0.995, 1 - 1e-12
	for i := 1; i < d.Count(); i++ {
		other := atom + i
		if other >= d.Count() {
			other -= d.Count()
		}
		dot, lengths := 0.0, d.norms[atom]*d.norms[other]
		if narrow, ok := d.source.(*matrix.Dense); ok {
			if dot = float64(kernels.Dot(narrow.Row(atom), narrow.Row(other))); math.Abs(dot) > near*lengths {
				dot = norm.Dot(narrow.Row(atom), narrow.Row(other))
			}
		} else {
			wide := d.source.(*matrix.Dense64)
			dot = double.DotAny(wide.Row(atom), wide.Row(other))
		}
		if dot = math.Abs(dot); dot > near*lengths && dot < same*lengths {
			return true
		}
	}
	return false
}

// unstopped returns the most non-zeros of an optimum that the goal's Stop is taken not to bind. On the way there,
// a path seldom has more than a few other atoms, or more than a few knots for each.
func (g *Goal) unstopped() int {
	if g.Stop == nil {
		return math.MaxInt
	}
	most := min(g.Stop.NonZeros, g.Stop.Knots/3)
	return max(most-most/8-2, 0)
}

// tryStop sends all rows along their paths, if the Stop binds many of a few. Otherwise each first tries for its optimum.
func (e *Engine) tryStop(ctx context.Context, rows matrix.Floats) error {
	const trialRows = 8
	n, _ := rows.Shape()
	if e.goal.Stop == nil || e.route == byPath || e.route == byMask || e.goal.Kind != problem.Penalised || e.goal.unstopped() > 0 && n < 4*trialRows {
		return nil
	}
	stopped := trialRows
	if e.goal.unstopped() > 0 {
		stopped, e.codes = 0, memory.Resize(e.codes, 1)
		for i := 0; i < trialRows && 2*stopped <= trialRows; i++ {
			if err := e.solvePart(ctx, rows, i*n/trialRows, nil); err != nil {
				return err
			}
			if e.codes[0].Rung == certificate.Path {
				stopped++
			}
		}
	}
	if 2*stopped > trialRows {
		e.route = byPath
	}
	return nil
}
