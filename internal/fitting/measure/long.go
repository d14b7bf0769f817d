package measure

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/matrix"
)

// Spread returns one of n rows from each of count equal stretches, or all if there are fewer.
// Its place in the stretch varies, so that no period of the rows is favoured.
func Spread(n, count int) []int {
	which := make([]int, min(n, count))
	for i := range which {
		from, to := i*n/len(which), (i+1)*n/len(which)
		_, place := math.Modf(float64(i) * math.Phi)
		which[i] = from + int(place*float64(to-from))
	}
	return which
}

// UsualLength returns the upper quartile of the lengths of a sample of the rows that are finite and not zero, or 0.
func UsualLength(rows matrix.Floats) float64 {
	n, _ := rows.Shape()
	var lengths []float64
	for _, i := range Spread(n, SampleRows) {
		if length := double.LengthOf(rows, i); length > 0 && length <= math.MaxFloat64 {
			lengths = append(lengths, length)
		}
	}
	if lengths == nil {
		return 0
	}
	slices.Sort(lengths)
	return lengths[3*len(lengths)/4]
}

// SampleRows is how many rows UsualLength looks at.
const SampleRows = 512

// IsLong tells a row that would outweigh a hundred usual ones in any sum of squares, as a transformer's first tokens do.
func IsLong(length, usual float64) bool { return length > 10*usual && usual > 0 }

// Long lists the long rows of a matrix.
type Long struct {
	Rows   []int
	Of     int     // how many rows there are
	Factor float64 // their mean length over the usual one
}

// FindLong reads every row.
func FindLong(rows matrix.Floats, threads int) Long {
	const rowsPerTask = 1024
	n, _ := rows.Shape()
	usual, found := UsualLength(rows), make([][]int, n/rowsPerTask+1)
	_ = parallel.Ranges(context.Background(), threads, n, rowsPerTask, func(_, from, to int) {
		for i := from; i < to; i++ {
			if IsLong(double.LengthOf(rows, i), usual) {
				found[from/rowsPerTask] = append(found[from/rowsPerTask], i)
			}
		}
	})
	return newLong(rows, slices.Concat(found...), usual)
}

func newLong(rows matrix.Floats, which []int, usual float64) Long {
	long := Long{Rows: which}
	long.Of, _ = rows.Shape()
	for _, i := range long.Rows {
		long.Factor += double.LengthOf(rows, i) / usual / float64(len(long.Rows))
	}
	return long
}

// String names the first of them.
func (l Long) String() string {
	first := fmt.Sprint(l.Rows[:min(len(l.Rows), 5)])
	if first = first[1 : len(first)-1]; len(l.Rows) > 5 {
		first += " …"
	}
	return fmt.Sprintf("%d of %d rows are very long, about %.0f times the usual length (rows %s, counting from 0)", len(l.Rows), l.Of, l.Factor, first)
}
