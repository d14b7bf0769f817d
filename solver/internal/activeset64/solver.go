package activeset64

import (
	"context"
	"math"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/solver/internal/certificate"
	"github.com/sparselex/sparselex/solver/problem"
)

const (
	maxRounds = 30
	// The passes' rounding is far below these, for each unit of a code's mass.
	worthEntering, inDoubt = 0x1p-44, 0x1p-32
)

// Solver codes one row at a time, after Lawson and Hanson. Passes over the Gram matrix find the
// atoms. A polish then measures those in use and those in doubt on the residual, and only its figures certify the code.
type Solver struct {
	active
	// Most, if positive, makes Solve give up once a code has more atoms.
	Most int
	// These count work, so that tests can see a path that has gone slow.
	Passes, Measurements, Redone int

	sorter  certificate.Sorter
	batch   *Batch
	index   int
	x       []float64
	length  float64
	kind    problem.Kind
	miss    float64 // of the bound
	ownCost []float64

	now, falls, earlier []float64 // of all atoms
	leaders             leaders
	screening

	residual, mark, spare []float64
	drift                 []float64 // of the active atoms
	doubtful              []int32   // all that can be violated while the residual is within reach of the mark
	slacks                []float64 // theirs
	saved, savedEntries   []float64 // while a knot is certified

	halfway []float64 // a path's direction, after the forward half of its solve
	dual
	pursuer  pursuer
	ranker   ranker
	scout    scout
	scouting bool
	scouted  float64 // the sum of the sizes of the scout's changes, which bounds its rounding
}

// NewSolver returns one goroutine's Solver. It outlasts a Set that keeps Signed, but needs Weigh after it.
func (p *Problem) NewSolver() *Solver {
	all, one := double.NewBlock(7, p.width), double.NewBlock(4, p.dim)
	s := &Solver{
		active:  active{Problem: p, open: all.Row(0), distances: all.Row(4), change: all.Row(5), outside: one.Row(3)},
		ownCost: all.Row(6),
		now:     all.Row(1), falls: all.Row(2), earlier: all.Row(3), residual: one.Row(0), mark: one.Row(1), spare: one.Row(2),
	}
	s.leaders.prepare(p.width, p.Signed)
	s.Weigh(nil, 0)
	return s
}

// Guess is what a lower precision has found, for the row and the atoms at unit length.
type Guess struct {
	Entries []certificate.Entry
	// If Reach is positive, only the Doubtful atoms can be violated while the residual stays so near that of the Entries.
	Doubtful []int32
	Reach    float64
	Level    float64          // under a bound, the λ that the guess is for
	Polished bool             // it is as good as float32 can tell, and may lack only a closer measurement
	Rung     certificate.Rung // that polished it
}

func (s *Solver) start(batch *Batch, i int, fromGram bool) {
	s.batch, s.index, s.x, s.length = batch, i, batch.unit.Row(i), batch.lengths[i]
	s.reset(min(s.Lambda*double.Reciprocal(s.length), math.MaxFloat64), fromGram && s.useGram())
	s.doubtful, s.near, s.scouted, s.kind, s.miss = s.doubtful[:0], s.near[:0], 0, s.Kind, 0
}

// Solve codes row i of a batch, in the storage of buffer. It fails only for Most.
func (s *Solver) Solve(ctx context.Context, batch *Batch, i int, guess *Guess, buffer []certificate.Entry) (code certificate.Code, solved bool) {
	if length := batch.lengths[i]; length == 0 || s.Kind == problem.MaxError && length*length <= s.Bound {
		s.level = math.MaxFloat64
		return certificate.Code{Entries: buffer, Error: length * length, Rung: certificate.Float64}, true
	}
	if guess.Polished {
		s.start(batch, i, false)
		if code = s.measureGuess(guess, buffer); s.isCertified(&code) {
			return code, true
		}
	}
	if most := MostActive(s.Objective, s.count, s.dim); most < s.count && s.Kind == problem.Penalised && s.Most == 0 {
		if s.Most = most; most > len(guess.Entries) {
			code, solved = s.solveByActiveSet(ctx, batch, i, guess, buffer)
		}
		if s.Most = 0; !solved {
			s.start(batch, i, false)
			code = s.solveDual(ctx, buffer)
		}
		if solved || s.isCertified(&code) || ctx.Err() != nil {
			return code, true
		}
		s.Redone++
	}
	return s.solveByActiveSet(ctx, batch, i, guess, buffer)
}

// measureGuess certifies a guess as it stands, which needs no factor.
func (s *Solver) measureGuess(guess *Guess, buffer []certificate.Entry) certificate.Code {
	for _, entry := range guess.Entries {
		if math.IsNaN(s.open[entry.Atom]) { // a tracker may hold an atom beside its mirror image
			return certificate.Code{Entries: buffer, Violation: math.MaxFloat32}
		}
		s.atoms, s.coef, s.sign = append(s.atoms, entry.Atom), append(s.coef, entry.Value), append(s.sign, s.leaders.signOf(entry.Value))
		s.open[entry.Atom] = math.NaN()
	}
	s.doubtful = append(s.doubtful, guess.Doubtful...)
	s.measure()
	s.measureDoubtful()
	return s.finish(guess.Rung, false, buffer)
}

func (s *Solver) isCertified(code *certificate.Code) bool {
	return code.Converged(certificate.Excess64) || s.Narrow && code.Converged(certificate.Excess32)
}

func (s *Solver) solveByActiveSet(ctx context.Context, batch *Batch, i int, guess *Guess, buffer []certificate.Entry) (code certificate.Code, solved bool) {
	if len(guess.Entries) > 0 || guess.Reach > 0 {
		s.start(batch, i, false)
		code, solved = s.solveFrom(ctx, guess, buffer)
		if !solved || s.isCertified(&code) {
			return code, solved
		}
		// Where optima are many, a guess can lead to one whose coefficients cancel.
	}
	s.start(batch, i, true)
	if s.IsBounded() {
		s.setLevel(0.25 * double.Reciprocal(s.mostCost))
	}
	if s.Coherent && s.Signed && s.fromGram {
		s.searchByGain()
	}
	return s.conclude(ctx, certificate.Float64, buffer)
}

func (s *Solver) solveFrom(ctx context.Context, guess *Guess, buffer []certificate.Entry) (code certificate.Code, solved bool) {
	if !s.IsBounded() {
		if s.adopt(guess, guess.Reach) {
			return s.finish(certificate.Float64, true, buffer), true
		}
		return s.conclude(ctx, certificate.Float64, buffer)
	}
	s.setLevel(guess.Level)
	if s.adopt(guess, guess.Reach/2) {
		return s.finish(certificate.Float64, s.meetBound(ctx, guess.Reach/2), buffer), true
	}
	return s.conclude(ctx, certificate.Float64, buffer)
}

// adopt starts from a guess, and reports whether that was near enough to need no pass.
func (s *Solver) adopt(guess *Guess, reach float64) (optimal bool) {
	whole := true
	for _, entry := range guess.Entries {
		size := math.Abs(entry.Value)
		if !(size < 1e3) || math.IsNaN(s.open[entry.Atom]) {
			whole = false
			continue
		}
		s.meet(entry.Atom)
		whole = s.place(entry.Atom, s.leaders.signOf(entry.Value), size) && whole
	}
	s.release()
	if whole && reach > 0 {
		s.doubtful = append(s.doubtful, guess.Doubtful...)
		return s.polish(reach) && double.Squared(s.mark) <= 2 // or the 16-bit sums may have wrapped around
	}
	s.measure()
	s.settle()
	return false
}

// conclude takes a code that is optimal on its own atoms to the optimum.
func (s *Solver) conclude(ctx context.Context, rung certificate.Rung, buffer []certificate.Entry) (code certificate.Code, solved bool) {
	settled := s.optimise(ctx)
	if s.isTooLarge() {
		return certificate.Code{}, false
	}
	if settled && s.kind != problem.Penalised {
		settled = s.meetBound(ctx, 0)
	}
	return s.finish(rung, settled, buffer), true
}

// optimise ends with the code measured, and reports whether it is optimal at its level.
func (s *Solver) optimise(ctx context.Context) bool {
	for round := 0; round < maxRounds && ctx.Err() == nil; round++ {
		s.search(ctx)
		if s.isTooLarge() {
			return false
		}
		if s.polish(s.listDoubtful()) {
			return true
		}
	}
	s.pass()
	s.listDoubtful()
	s.measure()
	s.measureDoubtful()
	return false
}

func (s *Solver) isTooLarge() bool { return s.Most > 0 && len(s.atoms) > s.Most }

// searchByGain does the bulk of a search. It leaves to the plain one whatever is unusual.
func (s *Solver) searchByGain() {
	s.startDistances()
	for passes := 0; passes < 100+10*len(s.atoms) && passes < 1000 && !s.isTooLarge(); passes++ {
		s.correlateResidual()
		s.leaders.byGain(s.now, s.open, s.distances, s.level, worthEntering*(1+s.mass()))
		atom, gain := s.leaders.best()
		if gain <= s.leaders.least {
			break
		}
		sign := s.leaders.signOf(s.now[atom])
		s.meet(atom)
		s.enter(atom, sign, sign*s.now[atom]-s.level*s.cost[atom])
	}
	s.tracking = false
}

// search ends with a pass that found nothing to enter, unless it seems to cycle.
func (s *Solver) search(ctx context.Context) {
	const passesWithoutGram = 3 // most guesses need no more, and would not pay for their rows of it
	for passes, most := 0, 0; ; passes++ {
		if passes == passesWithoutGram && !s.fromGram && s.useGram() {
			for _, atom := range s.atoms {
				s.needGramRow(atom)
			}
			s.fromGram = true
		}
		s.pass()
		most = max(most, len(s.atoms))
		if passes > 100+20*most || s.isTooLarge() || passes > 8 && ctx.Err() != nil || !s.enterLeaders() {
			return
		}
	}
}

// pass works out the residual's correlations with all atoms, and ranks the atoms by slack.
func (s *Solver) pass() {
	if s.isScreened() {
		s.screenedPass(Lanes + len(s.atoms))
		return
	}
	s.correlateResidual()
	s.leaders.bySlack(s.now, s.open, s.level)
}

func (s *Solver) correlateResidual() {
	s.Passes++
	if s.fromGram && len(s.atoms) <= 2*s.dim {
		s.gramRows().Subtract(s.now, s.batch.correlationsOf(s.index), s.coef, s.atoms)
	} else {
		s.unit.Subtract(s.residual, s.x, s.coef, s.atoms)
		s.correlateOne(s.now, s.residual)
	}
}

// enterLeaders tries the best atoms of a pass, and more of them the more a pass costs. It reports whether any was violated.
func (s *Solver) enterLeaders() (found bool) {
	const valuesPerTry = 1024
	threshold, tries := worthEntering*(1+s.mass()), 1+s.width*len(s.atoms)/valuesPerTry
	if !s.fromGram {
		tries = Lanes
	}
	for changed := false; tries > 0; tries-- {
		atom, key := s.leaders.best()
		if key <= threshold {
			break
		}
		s.leaders.dismiss(atom)
		found = true
		s.meet(atom)
		correlation := s.now[atom]
		if changed {
			correlation = s.correlationOf(atom)
		}
		sign := s.leaders.signOf(correlation)
		if slack := sign*correlation - s.level*s.cost[atom]; slack > key/2 {
			changed = s.enter(atom, sign, slack) || changed
		}
	}
	return found
}

// correlationOf follows meet.
func (s *Solver) correlationOf(atom int32) float64 {
	var correlation float64
	if s.fromGram {
		correlation = s.batch.correlationsOf(s.index)[atom]
	} else {
		correlation = double.Dot(s.x, s.unit.Row(int(atom)))
	}
	for i, entry := range s.entries {
		correlation -= entry * s.coef[i]
	}
	return correlation
}

// listDoubtful follows a pass, and returns how far the residual may move before another atom could be violated.
func (s *Solver) listDoubtful() (reach float64) {
	margin := inDoubt * (1 + s.mass())
	s.doubtful = append(s.doubtful[:0], s.spanned...)
	doubt := func(atom int32) {
		if s.slackOf(atom) > -margin {
			s.doubtful = append(s.doubtful, atom)
		}
	}
	if s.isScreened() {
		if !s.list.IsWhole() {
			s.screenedPass(s.count)
		}
		for _, atom := range s.near {
			doubt(atom)
		}
		s.leaders.empty()
	}
	for lane, key := range &s.leaders.key {
		for atom := lane; key > -margin && atom < s.count; atom += Lanes {
			doubt(int32(atom))
		}
	}
	s.release()
	return margin / 2
}
