package solver

import (
	"errors"
	"fmt"
	"sync"

	"github.com/sparselex/sparselex/internal/lasso"
	"github.com/sparselex/sparselex/matrix"
)

// Coder codes one row at a time over a dictionary that it has prepared, as a
// service would. Many goroutines may use one Coder at once.
type Coder struct {
	dim  int
	idle sync.Pool // of *lasso.Single
}

// Code is the code of one row.
type Code struct {
	Atoms     []int32 // rising
	Values    []float32
	Objective float64
	Violation float64 // at most Tolerance if the row converged
	Excess    float64 // at most 10⁻⁴ if the row converged; see Result
}

// NewCoder prepares a copy of the dictionary. It ignores opts.Threads and opts.Progress.
func NewCoder(dictionary *matrix.Dense, opts Options) (*Coder, error) {
	prepared, err := Prepare(dictionary)
	if err != nil {
		return nil, errors.Join(opts.Check(), err)
	}
	return prepared.NewCoder(opts)
}

// NewCoder returns a Coder that shares the dictionary. It ignores opts.Threads and opts.Progress.
func (d *Dictionary) NewCoder(opts Options) (*Coder, error) {
	if err := opts.Check(); err != nil {
		return nil, err
	}
	if d.form != (Form{}) {
		return nil, errors.New("a Coder solves only the lasso; for another form, call the dictionary's Encode")
	}
	newSingle := d.prepared.Singles(opts.goal())
	return &Coder{d.Dim(), sync.Pool{New: func() any { return newSingle() }}}, nil
}

// Encode sets code to the code of x, the same as the function Encode gives. It reuses
// the code's slices, and so does not allocate once they and the Coder are warm.
func (c *Coder) Encode(code *Code, x []float32) error {
	if len(x) != c.dim {
		return fmt.Errorf("the row has %d dimensions but the atoms have %d", len(x), c.dim)
	}
	single := c.idle.Get().(*lasso.Single)
	defer c.idle.Put(single)
	solved, err := single.Solve(x)
	if err != nil {
		return err
	}
	*code = Code{code.Atoms[:0], code.Values[:0], solved.Objective, float64(solved.Violation), float64(solved.Excess)}
	for _, entry := range solved.Entries {
		code.Atoms, code.Values = append(code.Atoms, entry.Atom), append(code.Values, float32(entry.Value))
	}
	return nil
}
