package vectors

import (
	"bytes"
	"slices"
	"strings"
)

// firstColumnNames say that the column holds words, where the other columns have names too.
var firstColumnNames = append([]string{"", "unnamed: 0", "label", "name"}, indexNames...)

// namedLayout recognises a table whose first line names its columns, as pandas, R and spreadsheets write it.
func namedLayout(lines []sampleLine) (l layout, ok bool) {
	if len(lines) < 2 || string(lines[0].fields[0]) == "#" {
		return l, false
	}
	for _, separator := range []byte{'\t', ';', ',', 0} {
		rows := make([][][]byte, len(lines))
		for i, line := range lines {
			rows[i] = splitCells(line, separator)
		}
		names, rows := rows[0], rows[1:]
		if separator == 0 && isSpace(lines[0].text[0]) && len(names) == len(rows[0])-1 {
			names = append([][]byte{nil}, names...) // the words' column has no name
		}
		if separator != 0 && len(names) < 2 || !areNamesOf(names, rows, separator) {
			continue
		}
		isIndex := slices.Contains(firstColumnNames, strings.ToLower(string(names[0])))
		hasWords := len(names) > 1 && (isIndex || mostly(rows, func(row [][]byte) bool { return !looksNumeric(row[0]) }))
		if hasWords && separator == 0 && !isIndex { // any title has words between spaces
			return l, false
		}
		l = layout{dim: len(names), wordless: !hasWords, separator: separator, titles: lines[0].number}
		if hasWords {
			l.dim--
		} else if len(names) > 1 && len(rows) > 2 && startWithDistinctWholeNumbers(rows) {
			l.doubt = `took the first column, of whole numbers, for a dimension; if it names the rows, call it "id"`
		}
		return l, true
	}
	return l, false
}

// areNamesOf reports whether names stands above rows of numbers, and is not one of them.
func areNamesOf(names [][]byte, rows [][][]byte, separator byte) bool {
	isRow := func(row [][]byte) bool { return len(row) == len(names) && mostly(afterFirst(row), looksNumeric) }
	if !mostly(rows, isRow) {
		return false
	}
	if mostly(afterFirst(names), func(name []byte) bool { return len(name) > 0 && !looksNumeric(name) }) {
		return true
	}
	if separator != ',' && separator != ';' {
		return false
	}
	if len(names[0]) == 0 { // numbers name the columns, unless this is a row that lacks its first value
		return startWithDistinctWholeNumbers(rows) || mostly(rows, func(row [][]byte) bool { return !looksNumeric(row[0]) })
	}
	return !isWhole(names[0]) && namesColumns(names, rows[0])
}

// afterFirst leaves out the cell that may be a word.
func afterFirst(cells [][]byte) [][]byte { return cells[min(1, len(cells)-1):] }

func mostly[T any](items []T, test func(T) bool) bool {
	passed := 0
	for _, item := range items {
		if test(item) {
			passed++
		}
	}
	return 2*passed > len(items)
}

// splitCells returns at least one cell, and drops the empty ones at the end. A separator of 0 is any white space.
func splitCells(line sampleLine, separator byte) (cells [][]byte) {
	if separator == 0 {
		return line.fields
	}
	rest := bytes.TrimRight(line.text, " \t\r\n"+string(separator))
	for len(cells) == 0 || len(rest) > 0 && len(cells) < maxFields {
		var cell []byte
		cell, rest = cutCell(rest, separator)
		cells = append(cells, cell)
	}
	return cells
}

// cutCell returns the first cell of line, without a spreadsheet's quotes or else its padding. Other quotes are text.
func cutCell(line []byte, separator byte) (cell, rest []byte) {
	for at := 1; at < len(line) && line[0] == '"'; at++ {
		if line[at] != '"' {
			continue
		}
		if at+1 == len(line) || line[at+1] == separator {
			return bytes.ReplaceAll(line[1:at], []byte(`""`), []byte(`"`)), line[min(at+2, len(line)):]
		}
		if line[at+1] != '"' {
			break
		}
		at++
	}
	cell, rest, _ = bytes.Cut(line, []byte{separator})
	return trimSpace(cell), rest
}

// parseCells is parseRow for a line with a separator.
func (l layout) parseCells(row []float32, line []byte) (word []byte, err error) {
	if !l.wordless {
		word, line = cutCell(line, l.separator)
	}
	line = trimSpace(blankOut(line, l.separator))
	if parseNumbers(row, line) {
		return word, nil
	}
	return nil, l.explainTableRow(row, line)
}

// blankOut overwrites the separators and quotes between numbers with spaces.
func blankOut(line []byte, separator byte) []byte {
	for i, c := range line {
		if c == separator || c == '"' {
			line[i] = ' '
		}
	}
	return line
}
