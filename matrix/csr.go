package matrix

import (
	"cmp"
	"slices"
)

// CSR is a sparse matrix in compressed sparse row form. Row i has the entries
// Offsets[i] to Offsets[i+1] of Indices and Values, with rising indices.
type CSR struct {
	Rows, Cols int
	Offsets    []int
	Indices    []int32
	Values     []float32
}

// Row returns the columns and values of row i, sharing their storage.
func (m *CSR) Row(i int) (indices []int32, values []float32) {
	from, to := m.Offsets[i], m.Offsets[i+1]
	return m.Indices[from:to:to], m.Values[from:to:to]
}

// Expand writes row i into dst, which must have Cols entries.
func (m *CSR) Expand(dst []float32, i int) {
	clear(dst)
	indices, values := m.Row(i)
	for p, j := range indices {
		dst[j] = values[p]
	}
}

// MeanNonZeros returns the mean number of entries in a row, or 0 without rows.
func (m *CSR) MeanNonZeros() float64 {
	return float64(m.Offsets[m.Rows]-m.Offsets[0]) / float64(max(m.Rows, 1))
}

// Transposed returns a transposed copy.
func (m *CSR) Transposed() *CSR {
	used := m.Indices[m.Offsets[0]:m.Offsets[m.Rows]]
	out := &CSR{Rows: m.Cols, Cols: m.Rows, Indices: make([]int32, len(used)), Values: make([]float32, len(used))}
	// Counts start two places up, so that filling leaves each offset where it belongs.
	offsets := make([]int, m.Cols+2)
	for _, j := range used {
		offsets[j+2]++
	}
	for j := 2; j < len(offsets); j++ {
		offsets[j] += offsets[j-1]
	}
	for i := range m.Rows {
		indices, values := m.Row(i)
		for p, j := range indices {
			at := offsets[j+1]
			out.Indices[at], out.Values[at] = int32(i), values[p]
			offsets[j+1]++
		}
	}
	out.Offsets = offsets[:m.Cols+1]
	return out
}

// AppendRow adds a row, given all its Cols values.
func (m *CSR) AppendRow(row []float32) {
	if len(m.Offsets) == 0 {
		m.Offsets = []int{0}
	}
	for j, v := range row {
		if v != 0 {
			m.Indices, m.Values = append(m.Indices, int32(j)), append(m.Values, v)
		}
	}
	m.Rows, m.Offsets = m.Rows+1, append(m.Offsets, len(m.Values))
}

// Select returns a copy of the given rows, in the given order.
func (m *CSR) Select(rows []int) *CSR {
	out := &CSR{Rows: len(rows), Cols: m.Cols, Offsets: make([]int, 1, len(rows)+1)}
	for _, row := range rows {
		indices, values := m.Row(row)
		out.Indices, out.Values = append(out.Indices, indices...), append(out.Values, values...)
		out.Offsets = append(out.Offsets, len(out.Values))
	}
	return out
}

// Append adds the rows of other, which must have as many columns.
func (m *CSR) Append(other *CSR) {
	if len(m.Offsets) == 0 {
		m.Offsets = []int{0}
	}
	for i := range other.Rows {
		indices, values := other.Row(i)
		m.Indices, m.Values = append(m.Indices, indices...), append(m.Values, values...)
		m.Rows, m.Offsets = m.Rows+1, append(m.Offsets, len(m.Values))
	}
}

// sumDuplicates makes each row's indices rise, in place, adding up the values of equal ones.
func (m *CSR) sumDuplicates() {
	kept, from := 0, 0
	for i := range m.Rows {
		start, to := kept, m.Offsets[i+1]
		sortEntries(m.Indices[from:to], m.Values[from:to])
		for p := from; p < to; p++ {
			if kept > start && m.Indices[kept-1] == m.Indices[p] {
				m.Values[kept-1] += m.Values[p]
				continue
			}
			m.Indices[kept], m.Values[kept] = m.Indices[p], m.Values[p]
			kept++
		}
		from, m.Offsets[i+1] = to, kept
	}
	m.Indices, m.Values = m.Indices[:kept], m.Values[:kept]
}

func sortEntries(indices []int32, values []float32) {
	if slices.IsSorted(indices) {
		return
	}
	type entry struct {
		index int32
		value float32
	}
	entries := make([]entry, len(indices))
	for p := range entries {
		entries[p] = entry{indices[p], values[p]}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.index, b.index) })
	for p, e := range entries {
		indices[p], values[p] = e.index, e.value
	}
}
