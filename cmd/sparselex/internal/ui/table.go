package ui

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/mattn/go-runewidth"
)

// Table is rows of cells under a heading row.
type Table [][]string

// NewTable starts a table.
func NewTable(headings ...any) *Table {
	t := &Table{}
	t.Add(headings...)
	return t
}

// Add appends a row.
func (t *Table) Add(cells ...any) {
	row := make([]string, len(cells))
	for i, cell := range cells {
		row[i] = Printable(fmt.Sprint(cell))
	}
	*t = append(*t, row)
}

var figure = regexp.MustCompile(`^(-|[-+]?[0-9][0-9.,e+-]*[%×]?)$`)

// String lines the columns up, those of figures to the right. It leaves out a column that has only "-".
func (t *Table) String() string {
	widths, textual := make([]int, len((*t)[0])), make([]bool, len((*t)[0]))
	used := make([]bool, len(widths))
	for r, row := range *t {
		for i, cell := range row {
			widths[i] = max(widths[i], runewidth.StringWidth(cell))
			used[i] = used[i] || r > 0 && cell != "-" || len(*t) == 1
			textual[i] = textual[i] || r > 0 && cell != "" && !figure.MatchString(cell)
		}
	}
	var text strings.Builder
	for _, row := range *t {
		var cells []string
		for i, cell := range row {
			if textual[i] {
				cells = append(cells, runewidth.FillRight(cell, widths[i]))
			} else if used[i] {
				cells = append(cells, runewidth.FillLeft(cell, widths[i]))
			}
		}
		text.WriteString(strings.TrimRight(strings.Join(cells, "  "), " ") + "\n")
	}
	return text.String()
}

// Fixed formats v with so many decimals.
func Fixed(v float64, decimals int) string { return strconv.FormatFloat(v, 'f', decimals, 64) }
