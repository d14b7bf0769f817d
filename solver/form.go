package solver

import (
	"errors"

	"github.com/sparselex/sparselex/option"
	"github.com/sparselex/sparselex/solver/internal/engine"
	"github.com/sparselex/sparselex/solver/problem"
)

// What a code minimises is defined in package problem.
type (
	Objective = problem.Objective
	Form      = problem.Form
	Kind      = problem.Kind
	Groups    = problem.Groups
)

// The kinds of code.
const (
	Penalised           = problem.Penalised
	MaxError            = problem.MaxError
	MaxL1               = problem.MaxL1
	Simplex             = problem.Simplex
	Greedy              = problem.Greedy
	GreedyByCorrelation = problem.GreedyByCorrelation
)

// CheckForm reports what is wrong with the options, or with a form under them, if anything.
func (o Options) CheckForm(form Form) error {
	goal := o.goal(form)
	if goal.Solver == nil {
		return option.Errorf("there is no {solver} %q; use active, cd, lars or fista", o.Method)
	}
	return goal.Check()
}

func (o Options) goal(form Form) engine.Goal {
	return engine.Goal{Objective: o.Objective(), Form: form, Solver: methods[o.Method], Threads: o.Threads}
}

func (o LearnOptions) checkForm() error {
	if f := o.Form; f.Kind == Simplex || f.Stop != nil || f.Excluded != nil {
		return errors.New("a dictionary cannot be learned for codes that sum to one, stop early or exclude atoms")
	}
	return o.CheckForm(o.Form)
}
