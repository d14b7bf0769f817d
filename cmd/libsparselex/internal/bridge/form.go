package bridge

import (
	"context"
	"slices"
	"unsafe"

	"github.com/sparselex/sparselex/cmd/internal/flags"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver"
	"github.com/sparselex/sparselex/solver/problem"
)

// Form is the part of a Coding that departs from the lasso. An absent matrix is all zeros.
type Form struct {
	Kind, NonZeros   int
	Bound, LeastGain float64
	Flags            int
	Weights, Mask    Matrix
	Groups           Matrix // one row of int32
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

// choose replies with the kind of code that the command would make, given these flags and this solver.
func (q request) choose(_ context.Context, _ []matrix.Floats, reply *Reply) error {
	call := flags.Call{Given: map[string]bool{}}
	for _, flag := range q.Given {
		call.Given[flag] = true
	}
	kind, err := flags.KindOf(call, q.Method)
	if err != nil {
		return wrongCall{err}
	}
	reply.addStrings("kind", []string{string(kind)})
	return nil
}

// has reports false if f is nil.
func (f *Form) has(flag int) bool { return f != nil && f.Flags&flag != 0 }

// with returns the solver's form for so many rows. f may be nil, and so may stop.
func (f *Form) with(stop *problem.Stop, rows int) solver.Form {
	if f == nil {
		return solver.Form{Stop: stop}
	}
	form := solver.Form{Kind: kinds[f.Kind], Bound: f.Bound, NonZeros: f.NonZeros, LeastGain: f.LeastGain, Stop: stop, Refit: f.has(refit), FreeRefit: f.has(freeRefit)}
	if f.Weights.ValueSize > 0 {
		form.Weights = f.Weights.floats()
	}
	if f.Mask.ValueSize > 0 {
		form.Mask = f.Mask.floats()
	}
	if f.Groups.ValueSize > 0 {
		form.Groups = &solver.Groups{Of: slices.Clone(unsafe.Slice((*int32)(f.Groups.Data), f.Groups.Cols))}
	}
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
