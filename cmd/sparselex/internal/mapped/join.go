package mapped

import (
	"os"

	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/matrix"
)

// Joiner puts the rows of several files end to end: in memory while they are few, and then in a scratch file.
type Joiner struct {
	Space  *Space
	joined matrix.Dense // whose Data is what the file lacks
	file   *os.File
}

// Append copies rows, which must be as long as those before them.
func (j *Joiner) Append(rows *matrix.Dense) (err error) {
	j.joined.Rows, j.joined.Cols = j.joined.Rows+rows.Rows, rows.Cols
	if !canMap || 4*int64(j.joined.Rows*j.joined.Cols) < memory.Limit()/12 {
		j.joined.Data = append(j.joined.Data, rows.Data...)
		return nil
	}
	if j.file == nil {
		if j.file, err = j.Space.scratch(); err != nil {
			return err
		}
		if err := write(j.file, j.joined.Data); err != nil {
			return err
		}
		j.joined.Data = nil
	}
	return write(j.file, rows.Data)
}

// Rows returns them all. They may be changed.
func (j *Joiner) Rows() (_ *matrix.Dense, err error) {
	if j.file != nil {
		j.joined.Data, err = view[float32](j.Space, j.file, 0, j.joined.Rows*j.joined.Cols, true)
	}
	return &j.joined, err
}
