package job

import (
	"context"
	"fmt"

	"github.com/sparselex/sparselex/align"
)

// Map moves a target's vectors into the source's space.
func (l *Loader) Map(ctx context.Context, target, source *Language, method align.Method) error {
	pairs, err := l.Pair(target, source)
	if err != nil {
		return err
	}
	defer Time(&target.Record.Statistics, "map")()
	from, to := PairedRows(pairs, target.Vectors, source.Vectors)
	if target.Map, err = align.Fit(from, to, method); err != nil {
		return fmt.Errorf("%s: %w", target.Name, err)
	}
	if target.Vectors, err = align.Apply(ctx, target.Vectors, target.Map, l.Threads); err != nil {
		return err
	}
	target.Record.Statistics.MeanCosine = align.MeanCosine(PairedRows(pairs, target.Vectors, source.Vectors))
	return nil
}
