// Package trackers holds the lasso's solvers in float32, by name.
package trackers

import (
	"fmt"

	"github.com/sparselex/sparselex/internal/lasso"
	"github.com/sparselex/sparselex/lars"
)

var solvers = map[string]*lasso.Solver{
	"active": {NewTracker: newActiveSet, Shortcuts: true},
	"cd":     {NewTracker: newDescent},
	"lars":   {NewTracker: lars.NewTracker},
	"fista":  {NewTracker: newFISTA},
}

// Named returns a solver.
func Named(name string) (*lasso.Solver, error) {
	if solver, found := solvers[name]; found {
		return solver, nil
	}
	return nil, fmt.Errorf("there is no solver %q; use active, cd, lars or fista", name)
}
