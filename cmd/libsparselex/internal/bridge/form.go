package bridge

import (
	"slices"

	"github.com/sparselex/sparselex/cmd/internal/flags"
	"github.com/sparselex/sparselex/solver"
	"github.com/sparselex/sparselex/solver/problem"
)

// Form is the part of a Coding that departs from the lasso.
type Form struct {
	Kind, NonZeros   int
	Bound, LeastGain float64
	Flags            int
	formArrays
}

type formArrays struct {
	Weights, Mask Matrix
	Groups        Matrix // of int32
}

func (a formArrays) addTo(form *solver.Form) {
	form.Weights, form.Mask = a.Weights.floats(), a.Mask.floats()
	if a.Groups.ValueSize > 0 {
		form.Groups = &solver.Groups{Of: slices.Clone(valuesOf[int32](a.Groups))}
	}
}

// kinds are those that a Form's Kind counts through.
var kinds = []solver.Kind{solver.Penalised, solver.MaxError, solver.MaxL1, solver.Simplex, solver.Greedy, solver.GreedyByCorrelation}

// The flags.
const (
	refit = 1 << iota
	freeRefit
	keepsAtoms
	boundsRefit // Bound is the Stop's RefitError
	findsLambda // for NonZeros
	excludesSelf
)

// choice has the solver of encode. The flags that it is given are the call's.
type choice struct{ Solver solver.Method }

// choose returns the Kind and Flags of the Form that the command would make, and the solver for it.
func (q choice) choose(c *call) (any, error) {
	kind, method, err := flags.KindOf(c.Call, q.Solver)
	if err != nil {
		return nil, wrongCall{err}
	}
	chosen := object{"kind": slices.Index(kinds, kind), "solver": method, "flags": 0}
	if kind == solver.Penalised && c.Given["nonzeros"] {
		chosen["flags"] = findsLambda
	}
	return chosen, nil
}

// has reports false if f is nil.
func (f *Form) has(flag int) bool { return f != nil && f.Flags&flag != 0 }

// with returns the solver's form for so many rows. f may be nil, and so may stop.
func (f *Form) with(stop *problem.Stop, rows int) solver.Form {
	if f == nil {
		return solver.Form{Stop: stop}
	}
	form := solver.Form{Kind: kinds[f.Kind], Bound: f.Bound, NonZeros: f.NonZeros, LeastGain: f.LeastGain, Stop: stop, Refit: f.has(refit), FreeRefit: f.has(freeRefit)}
	f.addTo(&form)
	if f.has(excludesSelf) {
		form.Excluded = problem.ExcludeSelf(rows)
	}
	if stop != nil {
		stop.KeepsAtoms = f.has(keepsAtoms)
	}
	if f.has(boundsRefit) {
		stop.RefitError = f.Bound
	}
	return form
}
