package lasso

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/sparselex/sparselex/internal/norm"
)

const (
	refineAim        = Aim / 10
	refineFloor      = 1e-13 // see Cholesky.Append
	refineCandidates = 32
)

// refiner is an active-set solver in float64, after Lawson and Hanson. It is
// tens of times slower than the others, and takes only the rows that defeat them.
type refiner struct {
	*Problem
	x       []float32
	support []int32
	coef    []float64
	factor  Cholesky

	residual, atom, move []float64
	candidates           []candidate
}

type candidate struct {
	atom  int32
	score float64
}

// refine solves the row, starting from its code, and appends the entries to buffer.
func (f *refiner) refine(ctx context.Context, r *Row, buffer []Entry) Code {
	f.Problem, f.x = r.Problem, r.X[:r.Dim()]
	f.support, f.coef, f.factor.Size = f.support[:0], f.coef[:0], 0
	f.residual, f.atom = Resize(f.residual, len(f.x)), Resize(f.atom, len(f.x))
	length := norm.Length(f.x)
	if length == 0 {
		return Code{}
	}
	for i, atom := range r.Support {
		if c := float64(r.Coef[i]); c > 0 && c < 1e3*length {
			f.append(atom, c)
		}
	}
	f.settle()
	f.settle() // the first left the rounding error of a step that may have been long
	for pass := 0; pass < 100+10*len(f.support) && ctx.Err() == nil; pass++ {
		if !f.enterViolators(refineAim * length) {
			break
		}
	}

	code := Code{Entries: buffer, Rung: Float64}
	for i, atom := range f.support {
		if entry := newEntry(f.Original(atom, f.coef[i])); entry.Value() != 0 && !math.IsInf(float64(entry.Value()), 0) {
			code.Entries = append(code.Entries, entry)
		}
	}
	slices.Sort(code.Entries)
	objective, violation := f.Measure(f.x, code.Entries, f.Lambda, f.residual)
	code.Objective, code.Violation = objective, float32(violation)
	return code
}

// unit describes a prepared atom without its rounding: it is scale times values.
func (f *refiner) unit(atom int32) (values []float32, scale float64) {
	j := int(atom) % f.mirror()
	if j != int(atom) {
		return f.source.Row(j), -1 / f.norms[j]
	}
	return f.source.Row(j), 1 / f.norms[j]
}

// score is the rate at which raising the atom's coefficient lowers the objective.
func (f *refiner) score(atom int32, coef float64) float64 {
	values, scale := f.unit(atom)
	return scale*dot64(f.residual, values) - f.Lambda*math.Abs(scale) - f.Lambda2*scale*scale*coef
}

func (f *refiner) updateResidual() {
	clear(f.residual)
	addScaled(f.residual, 1, f.x)
	for i, atom := range f.support {
		values, scale := f.unit(atom)
		addScaled(f.residual, -f.coef[i]*scale, values)
	}
}

// enterViolators makes one pass over all atoms, and reports whether it changed the code.
func (f *refiner) enterViolators(threshold float64) (changed bool) {
	f.candidates = f.candidates[:0]
	for atom := range int32(f.Width()) {
		if f.Weight[atom] == 0 {
			continue
		}
		if score := f.score(atom, 0); score > threshold && !slices.Contains(f.support, atom) {
			f.candidates = append(f.candidates, candidate{atom, score})
		}
	}
	slices.SortFunc(f.candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	for _, c := range f.candidates[:min(len(f.candidates), refineCandidates)] {
		if f.score(c.atom, 0) > threshold {
			changed = f.enter(c.atom) || changed
			f.settle()
		}
	}
	return changed
}

// enter adds an atom. One that lies in the span of the support takes over from
// its members, which leaves the residual as it is, until one of them drops out.
func (f *refiner) enter(atom int32) bool {
	for coef := 0.0; !f.append(atom, coef); {
		f.factor.Solve(f.move)
		for i := range f.move {
			f.move[i] = -f.move[i]
		}
		step, blocked := f.advance(math.Inf(1))
		if !blocked {
			return false
		}
		coef += step
	}
	return true
}

// append extends the factor if it can. It leaves the atom's Gram entries in f.move.
func (f *refiner) append(atom int32, coef float64) bool {
	values, scale := f.unit(atom)
	clear(f.atom)
	addScaled(f.atom, scale, values)
	f.move = Resize(f.move, len(f.support))
	for i, other := range f.support {
		values, scale := f.unit(other)
		f.move[i] = scale * dot64(f.atom, values)
	}
	if !f.factor.Append(f.move, 1+f.Lambda2*scale*scale, refineFloor) {
		return false
	}
	f.support, f.coef = append(f.support, atom), append(f.coef, coef)
	return true
}

// settle takes Newton steps to the optimum on the support, dropping atoms that reach zero.
func (f *refiner) settle() {
	for blocked := true; blocked; {
		f.updateResidual()
		f.move = Resize(f.move, len(f.support))
		for i, atom := range f.support {
			f.move[i] = f.score(atom, f.coef[i])
		}
		f.factor.Solve(f.move)
		_, blocked = f.advance(1)
	}
	f.updateResidual()
}

// advance moves along f.move by limit, or until a coefficient reaches zero, and then drops that atom.
func (f *refiner) advance(limit float64) (step float64, blocked bool) {
	step, blocker := limit, -1
	for i, m := range f.move {
		if m < 0 && f.coef[i] < -m*step {
			step, blocker = f.coef[i]/-m, i
		}
	}
	if math.IsInf(step, 0) {
		return 0, false
	}
	for i, m := range f.move {
		f.coef[i] = max(f.coef[i]+step*m, 0)
	}
	if blocker >= 0 {
		f.factor.Remove(blocker)
		f.support, f.coef = slices.Delete(f.support, blocker, blocker+1), slices.Delete(f.coef, blocker, blocker+1)
	}
	return step, blocker >= 0
}
