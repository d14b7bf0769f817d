package engine

import (
	"fmt"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/matrix"
)

// CheckFinite names the first row that holds NaN or Inf.
func CheckFinite(rows matrix.Floats, threads int) error {
	row := matrix.NonFiniteRow(rows, threads)
	if row < 0 {
		return nil
	}
	return fmt.Errorf("row %d (counting from 0) holds %s; remove or repair it", row, rows.NonFinite())
}

// blankMissing zeroes the values that a mask hides, and then the rows that are still not finite, which it returns.
func blankMissing(rows, mask matrix.Floats) []int {
	if narrow, ok := rows.(*matrix.Dense); ok {
		return blank(rows, mask, narrow.Row)
	}
	return blank(rows, mask, rows.(*matrix.Dense64).Row)
}

func blank[T norm.Float](rows, mask matrix.Floats, row func(i int) []T) (missing []int) {
	n, dim := rows.Shape()
	kept := make([]float64, dim)
	for i := range n {
		if mask != nil {
			double.WidenRow(kept, mask, i, 1)
			for t := range kept {
				if kept[t] == 0 {
					row(i)[t] = 0
				}
			}
		}
		if rows.Part(i, i+1).NonFiniteRow() >= 0 {
			clear(row(i))
			missing = append(missing, i)
		}
	}
	return missing
}
