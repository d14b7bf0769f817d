package solver

import (
	"context"

	"github.com/sparselex/sparselex/kernels"
)

// Without inertia, the first batch would move every atom all the way to what suits that batch alone. That is right for
// poor atoms, and spoils good ones. So given atoms get the inertia of as many batches as they seem to stand for.

// warmStart codes the first batch on trial. Of the pull on the atoms, only a share is more than sampling noise,
// and the inertia then holds each atom in place so that it takes that share of its step.
func (l *learner) warmStart(ctx context.Context) error {
	if err := l.codeBatch(ctx); err != nil {
		return err
	}
	const mostRowsPerAtom = 100
	u := l.updater
	signal := min(max(u.signal(), float64(len(l.batch.which))/float64(mostRowsPerAtom*l.Dictionary.Rows)), 1)
	signal /= (l.schedule.stretch(1) + 1) / 2 // which is about the run's mean stretch
	l.schedule.Memory.LeastKept, l.schedule.Memory.StartedWith = max(l.schedule.Memory.LeastKept, 1-signal), 1/signal
	mean := 0.0
	for _, own := range u.loads {
		mean += own.stiffness / float64(len(u.loads))
	}
	for j, own := range u.loads {
		u.inertia[j] = (own.stiffness + mean) / 2 / signal // one batch may hardly use an atom that others do
	}
	return nil
}

// signal sets the loads, and returns the share of what the atoms' steps would gain that is no noise.
// An atom is pulled by Σ a·r over its rows, and independent rows would give that a square of Σ a²‖r‖².
// What lies along the atom only lengthens it, which the constraint undoes.
func (u *updater) signal() float64 {
	u.takeCodes(1)
	gains := make([]struct{ found, byChance float64 }, len(u.users))
	u.eachAtom(true, func(j int, s *scratch) {
		u.weigh(j)
		l, atom, noise := &u.loads[j], u.dictionary.Row(j), 0.0
		if l.bound == 0 {
			return
		}
		for p, i := range u.users[j].indices {
			a, along := float64(u.users[j].values[p]), float64(kernels.Dot(u.residuals.Row(int(i)), atom))
			l.stiffness, noise = l.stiffness+max(a*along, 0), noise+a*a*(u.batch.codes[i].Error-along*along)
		}
		pull := u.pull(j, s, 1/l.stiffness)
		kernels.Axpy(-kernels.Dot(pull, atom), atom, pull)
		gains[j].found, gains[j].byChance = float64(kernels.Dot(pull, pull))*l.stiffness, noise/l.stiffness
	})
	found, byChance := 1e-300, 0.0
	for _, gain := range gains {
		found, byChance = found+gain.found, byChance+gain.byChance
	}
	return 1 - byChance/found
}
