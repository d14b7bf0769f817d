package lasso

import (
	"math"
	"slices"

	"github.com/sparselex/sparselex/internal/norm"
)

// Entry is one non-zero coefficient, of an atom of the caller's dictionary.
// It is one word, so that entries sort by atom as plain integers.
type Entry uint64

func newEntry(atom int32, value float32) Entry {
	return Entry(atom)<<32 | Entry(math.Float32bits(value))
}

// Atom returns the index of the atom.
func (e Entry) Atom() int32 { return int32(e >> 32) }

// Value returns the coefficient.
func (e Entry) Value() float32 { return math.Float32frombits(uint32(e)) }

// Code is a finished row.
type Code struct {
	Entries   []Entry // by rising atom
	Objective float64
	Violation float32
	Rung      Rung // that finished it
}

// Rung is a precision. A row goes on to the next only if one cannot finish it.
type Rung uint8

// The rungs.
const (
	Table Rung = iota
	Float32
	Float64
)

// AppendEntries appends the row's code as it stands, in terms of the caller's dictionary.
func (r *Row) AppendEntries(entries []Entry) []Entry {
	first := len(entries)
	for i, atom := range r.Support {
		if r.Coef[i] > 0 {
			entries = append(entries, newEntry(r.Original(atom, float64(r.Coef[i]))))
		}
	}
	slices.Sort(entries[first:])
	return entries
}

// certify turns a row that Examine found optimal into a code, if float32 can vouch for it.
func (r *Row) certify(buffer []Entry) (code Code, trusted bool) {
	var mass float32
	for _, c := range r.Coef {
		mass += c
	}
	code = Code{Entries: r.AppendEntries(buffer), Objective: float64(r.squaredError) / 2, Violation: r.violation(), Rung: Float32}
	trusted = r.addPenalties(&code, mass/r.Length)
	return code, trusted
}

// addPenalties completes a code's objective. It fails where float32 cannot vouch for the code: if large
// coefficients cancel in the residual, or if one has left the range of float32 on being scaled back.
func (o *Objective) addPenalties(code *Code, relativeMass float32) (trusted bool) {
	const maxCancellation = 30
	var sizes, squares float64
	for _, entry := range code.Entries {
		size := float64(math.Float32frombits(uint32(entry) & math.MaxInt32))
		if !(size > 1e-36 && size < 1e38) {
			return false
		}
		sizes, squares = sizes+size, squares+size*size
	}
	code.Objective += o.Lambda*sizes + o.Lambda2*squares/2
	return relativeMass <= maxCancellation
}

// Measure returns the objective and violation of a code of x at the given
// lambda, computed in float64 from the caller's own dictionary. residual is
// scratch space of the length of x.
func (p *Problem) Measure(x []float32, entries []Entry, lambda float64, residual []float64) (objective, violation float64) {
	for i, v := range x {
		residual[i] = float64(v)
	}
	for _, entry := range entries {
		value := float64(entry.Value())
		addScaled(residual, -value, p.source.Row(int(entry.Atom())))
		objective += lambda*math.Abs(value) + p.Lambda2*value*value/2
	}
	for _, v := range residual {
		objective += v * v / 2
	}
	length := norm.Length(x)
	for j, atomLength := range p.norms {
		gradient := dot64(residual, p.source.Row(j))
		off := gradient - lambda
		if len(entries) > 0 && int(entries[0].Atom()) == j {
			value := float64(entries[0].Value())
			off, entries = math.Abs(gradient-p.Lambda2*value-math.Copysign(lambda, value)), entries[1:]
		} else if p.Signed {
			off = math.Abs(gradient) - lambda
		}
		if !(off <= 0) {
			violation = max(violation, off/(length*atomLength))
		}
	}
	return objective, violation
}

func dot64[T float32 | float64](x []float64, y []T) float64 {
	var a, b, c, d float64
	for len(x) >= 4 && len(y) >= 4 {
		a, b, c, d = a+x[0]*float64(y[0]), b+x[1]*float64(y[1]), c+x[2]*float64(y[2]), d+x[3]*float64(y[3])
		x, y = x[4:], y[4:]
	}
	for i, v := range x {
		a += v * float64(y[i])
	}
	return (a + b) + (c + d)
}

func addScaled[T float32 | float64](y []float64, a float64, x []T) {
	y = y[:len(x)]
	for i, v := range x {
		y[i] += a * float64(v)
	}
}
