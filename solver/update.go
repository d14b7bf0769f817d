package solver

import (
	"context"
	"math"
	"math/bits"

	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/matrix"
)

// updater moves the atoms D to suit a batch X with the codes A. From the atoms D⁰, it minimises
//
//	½‖X − AD‖² + ½ Σ hⱼ‖dⱼ − dⱼ⁰‖²
//
// by a few steps of accelerated projected gradient. The inertia hⱼ stands for all earlier batches, which were in balance at D⁰.
// A step works out every row's residual, and then moves every atom, so neither stage has any order, and each costs m for a non-zero.
type updater struct {
	dictionary *matrix.Dense
	constraint constraint
	threads    int
	inertia    []float64

	batch     *batch
	codes     []sparse  // negated
	sizes     []float64 // ‖α‖₁ of each
	residuals kernels.Block
	parts     []part
	shift     int // a block has 1<<shift atoms

	users         []sparse
	loads         []load
	ahead, latest kernels.Block // where the next gradient is taken, and the last step's atoms
	scratch       []*scratch    // of each worker, made when it first needs it
}

// load is what a batch asks of an atom. All are sums over its users.
type load struct {
	stiffness float64 // a² + a·dᵀr: the curvature if it alone moves, along the edge of the unit ball
	bound     float64 // |a|·‖α‖₁: the most curvature that falls to it when all move
}

type scratch struct{ pull, weights []float32 }

func newUpdater(dictionary *matrix.Dense, b *batch, threads int, set constraint) *updater {
	const leastBlocks = 128
	k, m, n := dictionary.Rows, dictionary.Cols, b.rows.Rows
	return &updater{
		dictionary: dictionary, constraint: set, threads: threads, inertia: make([]float64, k),
		batch: b, codes: make([]sparse, n), sizes: make([]float64, n), residuals: kernels.NewBlock(n, m), shift: bits.Len(uint(k / leastBlocks / 2)),
		users: make([]sparse, k), loads: make([]load, k), ahead: kernels.NewHugeBlock(k, m), latest: kernels.NewBlock(k, m), scratch: make([]*scratch, threads),
	}
}

func (u *updater) eachPart(work func(part, from, to int)) {
	size := max(rowsPerPart, len(u.codes)/mostParts)
	u.parts = memory.Resize(u.parts, (len(u.codes)+size-1)/size)
	_ = parallel.Ranges(context.Background(), u.threads, len(u.codes), size, func(_, from, to int) { work(from/size, from, to) })
}

// eachAtom first lists the atoms' users, if the batch is new.
func (u *updater) eachAtom(isNew bool, work func(j int, s *scratch)) {
	_ = parallel.Ranges(context.Background(), u.threads, len(u.users), 1<<u.shift, func(worker, from, to int) {
		if u.scratch[worker] == nil {
			u.scratch[worker] = &scratch{pull: kernels.NewBlock(1, u.dictionary.Cols).Row(0)}
		}
		if isNew {
			gather(u.users, u.parts, from>>u.shift, u.shift)
		}
		for j := from; j < to; j++ {
			work(j, u.scratch[worker])
		}
	})
}

// takeCodes sets the residuals. It moves each row so that its residual is stretched by a factor.
func (u *updater) takeCodes(stretch float64) {
	atoms, blocks := u.dictionary.Block(), (len(u.users)-1)>>u.shift+1
	u.eachPart(func(part, from, to int) {
		u.parts[part].group(u.batch.codes[from:to], from, blocks, u.shift)
		for i := from; i < to; i++ {
			code, size := &u.codes[i], 0.0
			code.reset()
			for _, entry := range u.batch.codes[i].Entries {
				code.add(entry.Atom, float32(-entry.Value))
				size += math.Abs(entry.Value)
			}
			u.sizes[i] = size
			residual := u.setResidual(i, &atoms)
			kernels.Axpy(float32(stretch-1), residual, u.batch.rows.Row(i))
			kernels.Axpy(float32(stretch-1), residual, residual)
		}
	})
}

func (u *updater) setResidual(i int, atoms *kernels.Block) []float32 {
	residual := u.residuals.Row(i)
	copy(residual, u.batch.rows.Row(i))
	kernels.AddRows(residual, u.codes[i].values, atoms, u.codes[i].indices)
	u.batch.hide(i, residual)
	return residual
}

// update keeps a share of the inertia, and takes the atoms stretch times as far as the batch's codes alone would.
func (u *updater) update(keep, stretch float64) {
	u.takeCodes(stretch)
	u.eachAtom(true, func(j int, s *scratch) {
		u.inertia[j] *= keep
		if u.weigh(j); u.loads[j].bound > 0 {
			u.start(j, s, stretch)
		}
	})
	for step, last := 1, u.steps()-1; step <= last; step++ {
		u.eachPart(func(_, from, to int) {
			for i := from; i < to; i++ {
				u.setResidual(i, &u.ahead)
			}
		})
		u.eachAtom(false, func(j int, s *scratch) {
			if u.loads[j].bound > 0 {
				u.move(j, s, step, step == last)
			}
		})
	}
}

// steps grows as the root of how far the bounds overstate the curvature, and so falls as inertia builds up.
func (u *updater) steps() int {
	const least, most = 2, 16
	used, tightness := 0.0, 1e-9
	for j, l := range u.loads {
		if l.bound > 0 {
			used, tightness = used+1, tightness+min((l.stiffness+u.inertia[j])/(l.bound+u.inertia[j]), 1)
		}
	}
	return max(least, int(min(0.5+2.5*math.Sqrt(used/tightness), most)))
}

// weigh sets an atom's load, but for the part that needs its pull.
func (u *updater) weigh(j int) {
	var l load
	for p, i := range u.users[j].indices {
		a := float64(u.users[j].values[p])
		l.stiffness, l.bound = l.stiffness+a*a, l.bound+math.Abs(a)*u.sizes[i]
	}
	u.loads[j] = l
}

// pull returns Σ a·r over an atom's users, times a scale that keeps it within float32.
func (u *updater) pull(j int, s *scratch, scale float64) []float32 {
	users := &u.users[j]
	s.weights = memory.Resize(s.weights, len(users.values))
	for p, a := range users.values {
		s.weights[p] = float32(float64(a) * scale)
	}
	clear(s.pull)
	kernels.AddRows(s.pull, s.weights, &u.residuals, users.indices)
	return s.pull
}

// start takes an atom's first step.
func (u *updater) start(j int, s *scratch, stretch float64) {
	l, first := &u.loads[j], u.dictionary.Row(j)
	rate := 1 / (l.bound + u.inertia[j])
	atom := u.pull(j, s, rate)
	l.stiffness += max(float64(kernels.Dot(atom, first)), 0) / (rate * stretch)
	kernels.Axpy(1, first, atom)
	u.constraint.project(atom)
	u.lookAhead(j, atom, first, 0)
}

// move takes a later step. The last one puts the atom in the dictionary.
func (u *updater) move(j int, s *scratch, step int, isLast bool) {
	l, first := &u.loads[j], u.dictionary.Row(j)
	rate := 1 / (l.bound + u.inertia[j])
	atom, held := u.pull(j, s, rate), float32(u.inertia[j]*rate)
	kernels.Axpy(held, first, atom)
	kernels.Axpy(1-held, u.ahead.Row(j), atom)
	u.constraint.project(atom)
	if isLast {
		copy(first, atom)
		u.inertia[j] += l.stiffness
	} else {
		u.lookAhead(j, atom, u.latest.Row(j), step)
	}
}

// lookAhead goes on from an atom in the direction of its last step.
func (u *updater) lookAhead(j int, atom, before []float32, step int) {
	momentum, ahead := float32(step+1)/float32(step+3), u.ahead.Row(j)
	copy(ahead, atom)
	kernels.Axpy(momentum, atom, ahead)
	kernels.Axpy(-momentum, before, ahead)
	copy(u.latest.Row(j), atom)
}
