// Package trackers holds the lasso's solvers in float32, by name.
package trackers

import (
	"fmt"

	"github.com/sparselex/sparselex/internal/lasso"
)

var solvers = map[string]*lasso.Solver{
	"active": {NewTracker: newActiveSet, Shortcuts: true},
	"cd":     {NewTracker: newDescent},
	"lars":   {NewTracker: NewLARS},
	"fista":  {NewTracker: newFISTA},
}

// Named returns a solver.
func Named(name string) (*lasso.Solver, error) {
	if solver, found := solvers[name]; found {
		return solver, nil
	}
	return nil, fmt.Errorf("there is no solver %q; use active, cd, lars or fista", name)
}
