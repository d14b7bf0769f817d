package lars

import (
	"github.com/sparselex/sparselex/internal/lasso"
	"github.com/sparselex/sparselex/internal/trackers"
)

// NewTracker returns the part of package solver's engine that follows one row by LARS.
//
// Deprecated: Its types are internal. Code rows with solver.Encode and solver.LARS, or call [Path].
func NewTracker(row *lasso.Row) lasso.Tracker { return trackers.NewLARS(row) }
