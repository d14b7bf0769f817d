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
	WorthEntering, inDoubt = 0x1p-44, 0x1p-32
)

// Solver codes one row at a time, after Lawson and Hanson. Passes over the Gram matrix find the
// atoms. A polish then measures those in use and those in doubt on the residual, and only its figures certify the code.
// A code's entries are valid until the solver finishes the next.
type Solver struct {
	active
	*certificate.Effort

	sorter  certificate.Sorter
	code    []certificate.Entry // the storage of the last one
	batch   batch
	x       []float64 // the row in hand
	Length  float64   // that it had
	most    int       // if positive, a search gives up once a code has more atoms
	kind    problem.Kind
	miss    float64 // of the bound
	ownCost []float64

	Correlations []float64 // of the residual, with all atoms
	Leaders      Leaders
	screening

	Residual, mark, Spare []float64
	drift                 []float64 // of the active atoms
	Doubtful              []int32   // all that can be violated while the residual is within reach of the mark
	slacks                []float64 // theirs
	dual
}

// NewSolver returns one goroutine's Solver. It outlasts a Set that keeps Signed. Weigh must follow both.
func (p *Problem) NewSolver(effort *certificate.Effort) *Solver {
	all, one := double.NewBlock(5, p.Width), double.NewBlock(4, p.Dim)
	s := &Solver{
		active:       active{Problem: p, Open: all.Row(0), Distances: all.Row(2), Change: all.Row(3), Outside: one.Row(3)},
		Effort:       effort,
		ownCost:      all.Row(4),
		Correlations: all.Row(1), Residual: one.Row(0), mark: one.Row(1), Spare: one.Row(2),
	}
	s.Leaders.prepare(p.Width, p.Signed)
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

// Start empties the code of the row in hand. Passes then read the Gram matrix, if that is wanted and there is one.
func (s *Solver) Start(fromGram bool) {
	s.reset(min(s.Lambda*double.Reciprocal(s.Length), math.MaxFloat64), fromGram && s.useGram())
	s.Doubtful, s.slacks, s.Near, s.kind, s.miss = s.Doubtful[:0], s.slacks[:0], s.Near[:0], s.Kind, 0
}

// Solve codes the row in hand. It fails only if most is positive, and the code has come to more atoms.
func (s *Solver) Solve(ctx context.Context, guess *Guess, most int) (code certificate.Code, solved bool) {
	if s.Length == 0 || s.Kind == problem.MaxError && s.Length*s.Length <= s.Bound {
		s.Level = math.MaxFloat64
		return certificate.Code{Error: s.Length * s.Length, Rung: certificate.Float64}, true
	}
	if guess.Polished {
		s.Start(false)
		if code = s.measureGuess(guess); s.isCertified(&code) {
			return code, true
		}
	}
	if worthwhile := MostActive(s.Objective, s.Count, s.Dim); worthwhile < s.Count && s.Kind == problem.Penalised && most == 0 {
		if worthwhile > len(guess.Entries) {
			code, solved = s.solveByActiveSet(ctx, guess, worthwhile)
		}
		if !solved {
			s.Start(false)
			code = s.solveDual(ctx)
		}
		if solved || s.isCertified(&code) || ctx.Err() != nil {
			return code, true
		}
		s.Redone++
	}
	return s.solveByActiveSet(ctx, guess, most)
}

// measureGuess certifies a guess as it stands, which needs no factor.
func (s *Solver) measureGuess(guess *Guess) certificate.Code {
	for _, entry := range guess.Entries {
		if math.IsNaN(s.Open[entry.Atom]) { // a tracker may hold an atom beside its mirror image
			return certificate.Code{Violation: math.MaxFloat32}
		}
		s.Support, s.Coef, s.Sign = append(s.Support, entry.Atom), append(s.Coef, entry.Value), append(s.Sign, s.Leaders.SignOf(entry.Value))
		s.Open[entry.Atom] = math.NaN()
	}
	s.Doubtful = append(s.Doubtful, guess.Doubtful...)
	s.Measure()
	s.MeasureDoubtful()
	return s.Finish(guess.Rung, false)
}

func (s *Solver) isCertified(code *certificate.Code) bool {
	return code.Converged(certificate.Excess64) || s.Narrow && code.Converged(certificate.Excess32)
}

func (s *Solver) solveByActiveSet(ctx context.Context, guess *Guess, most int) (code certificate.Code, solved bool) {
	s.most = most
	defer func() { s.most = 0 }()
	if len(guess.Entries) > 0 || guess.Reach > 0 {
		s.Start(false)
		code, solved = s.solveFrom(ctx, guess)
		if !solved || s.isCertified(&code) {
			return code, solved
		}
		// Where optima are many, a guess can lead to one whose coefficients cancel.
	}
	s.Start(true)
	if s.IsBounded() {
		s.SetLevel(0.25 * double.Reciprocal(s.mostCost))
	}
	if s.Coherent && s.Signed && s.fromGram {
		s.searchByGain()
	}
	return s.Conclude(ctx, certificate.Float64)
}

func (s *Solver) solveFrom(ctx context.Context, guess *Guess) (code certificate.Code, solved bool) {
	if !s.IsBounded() {
		if s.adopt(guess, guess.Reach) {
			return s.Finish(certificate.Float64, true), true
		}
		return s.Conclude(ctx, certificate.Float64)
	}
	s.SetLevel(guess.Level)
	if s.adopt(guess, guess.Reach/2) {
		return s.Finish(certificate.Float64, s.meetBound(ctx, guess.Reach/2)), true
	}
	return s.Conclude(ctx, certificate.Float64)
}

// adopt starts from a guess, and reports whether that was near enough to need no pass.
func (s *Solver) adopt(guess *Guess, reach float64) (optimal bool) {
	whole := true
	for _, entry := range guess.Entries {
		size := math.Abs(entry.Value)
		if !(size < 1e3) || math.IsNaN(s.Open[entry.Atom]) {
			whole = false
			continue
		}
		s.Meet(entry.Atom)
		whole = s.Place(entry.Atom, s.Leaders.SignOf(entry.Value), size) && whole
	}
	s.Release()
	if whole && reach > 0 {
		s.Doubtful = append(s.Doubtful, guess.Doubtful...)
		return s.Polish(reach) && double.Squared(s.mark) <= 2 // or the 16-bit sums may have wrapped around
	}
	s.Measure()
	s.Settle()
	return false
}

// Conclude takes a code that is optimal on its own atoms to the optimum.
func (s *Solver) Conclude(ctx context.Context, rung certificate.Rung) (code certificate.Code, solved bool) {
	settled := s.optimise(ctx)
	if s.isTooLarge() {
		return certificate.Code{}, false
	}
	if settled && s.kind != problem.Penalised {
		settled = s.meetBound(ctx, 0)
	}
	return s.Finish(rung, settled), true
}

// optimise ends with the code measured, and reports whether it is optimal at its level.
func (s *Solver) optimise(ctx context.Context) bool {
	for round := 0; round < maxRounds && ctx.Err() == nil; round++ {
		s.search(ctx)
		if s.isTooLarge() {
			return false
		}
		if s.Polish(s.ListDoubtful()) {
			return true
		}
	}
	s.pass()
	s.ListDoubtful()
	s.Measure()
	s.MeasureDoubtful()
	return false
}

func (s *Solver) isTooLarge() bool { return s.most > 0 && len(s.Support) > s.most }

// searchByGain does the bulk of a search. It leaves to the plain one whatever is unusual.
func (s *Solver) searchByGain() {
	s.StartDistances()
	for passes := 0; passes < 100+10*len(s.Support) && passes < 1000 && !s.isTooLarge(); passes++ {
		s.CorrelateResidual()
		s.Leaders.ByGain(s.Correlations, s.Open, s.Distances, s.Level, WorthEntering*(1+s.Mass()))
		atom, gain := s.Leaders.Best()
		if gain <= s.Leaders.Least {
			break
		}
		sign := s.Leaders.SignOf(s.Correlations[atom])
		s.Meet(atom)
		s.Enter(atom, sign, sign*s.Correlations[atom]-s.Level*s.Cost[atom])
	}
	s.Tracking = false
}

// search ends with a pass that found nothing to enter, unless it seems to cycle.
func (s *Solver) search(ctx context.Context) {
	const passesWithoutGram = 3 // most guesses need no more, and would not pay for their rows of it
	for passes, most := 0, 0; ; passes++ {
		if passes == passesWithoutGram && !s.fromGram && s.useGram() {
			for _, atom := range s.Support {
				s.needGramRow(atom)
			}
			s.fromGram = true
		}
		s.pass()
		most = max(most, len(s.Support))
		if passes > 100+20*most || s.isTooLarge() || passes > 8 && ctx.Err() != nil || !s.enterLeaders() {
			return
		}
	}
}

// pass works out the residual's correlations with all atoms, and ranks the atoms by slack.
func (s *Solver) pass() {
	if s.IsScreened() {
		s.ScreenedPass(Lanes + len(s.Support))
		return
	}
	s.CorrelateResidual()
	s.Leaders.BySlack(s.Correlations, s.Open, s.Level)
}

// CorrelateResidual sets Correlations.
func (s *Solver) CorrelateResidual() {
	s.Passes64++
	if s.fromGram && len(s.Support) <= 2*s.Dim {
		s.gramRows().Subtract(s.Correlations, s.RowCorrelations(), s.Coef, s.Support)
	} else {
		s.SetResidual()
		s.correlateOne(s.Correlations, s.Residual)
	}
}

// enterLeaders tries the best atoms of a pass, and more of them the more a pass costs. It reports whether any was violated.
func (s *Solver) enterLeaders() (found bool) {
	const valuesPerTry = 1024
	threshold, tries := WorthEntering*(1+s.Mass()), 1+s.Width*len(s.Support)/valuesPerTry
	if !s.fromGram {
		tries = Lanes
	}
	for changed := false; tries > 0; tries-- {
		atom, key := s.Leaders.Best()
		if key <= threshold {
			break
		}
		s.Leaders.dismiss(atom)
		found = true
		s.Meet(atom)
		correlation := s.Correlations[atom]
		if changed {
			correlation = s.CorrelationOf(atom)
		}
		sign := s.Leaders.SignOf(correlation)
		if slack := sign*correlation - s.Level*s.Cost[atom]; slack > key/2 {
			changed = s.Enter(atom, sign, slack) || changed
		}
	}
	return found
}

// CorrelationOf follows Meet.
func (s *Solver) CorrelationOf(atom int32) float64 {
	var correlation float64
	if s.fromGram {
		correlation = s.RowCorrelations()[atom]
	} else {
		correlation = double.Dot(s.x, s.Unit.Row(int(atom)))
	}
	for i, entry := range s.Cross {
		correlation -= entry * s.Coef[i]
	}
	return correlation
}

// ListDoubtful follows a pass, and returns how far the residual may move before another atom could be violated.
func (s *Solver) ListDoubtful() (reach float64) {
	margin := inDoubt * (1 + s.Mass())
	s.Doubtful = append(s.Doubtful[:0], s.Spanned...)
	doubt := func(atom int32) {
		if s.slackOf(atom) > -margin {
			s.Doubtful = append(s.Doubtful, atom)
		}
	}
	if s.IsScreened() {
		if !s.list.IsWhole() {
			s.ScreenedPass(s.Count)
		}
		for _, atom := range s.Near {
			doubt(atom)
		}
		s.Leaders.Empty()
	}
	for lane, key := range &s.Leaders.key {
		for atom := lane; key > -margin && atom < s.Count; atom += Lanes {
			doubt(int32(atom))
		}
	}
	s.Release()
	return margin / 2
}

// Refit gives the atoms of a code of the row in hand their least-squares values. Unless the form has a
// FreeRefit, those of a non-negative problem stay so. The objective is then that of the refit.
func (s *Solver) Refit(code certificate.Code) certificate.Code {
	s.Start(false)
	if s.Length == 0 {
		return code
	}
	s.Level, s.Free, s.kind = 0, s.Signed || s.FreeRefit, problem.Penalised
	for _, entry := range code.Entries {
		s.Meet(entry.Atom)
		s.Place(entry.Atom, s.Leaders.SignOf(entry.Value), math.Abs(entry.Value)/s.Length/s.Weight[entry.Atom])
	}
	s.Release()
	refit := s.Finish(code.Rung, s.Polish(math.Inf(1)))
	refit.Violation, refit.Excess, refit.Unmet = max(refit.Violation, code.Violation), max(refit.Excess, code.Excess), code.Unmet
	return refit
}
