package bitext

import (
	"encoding/csv"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/sparselex/sparselex/internal/formats/files"
	"github.com/sparselex/sparselex/option"
)

// columns reads a record from each row of a table.
func (t *Text) columns(side Side) func([]byte) ([]byte, error) {
	const titleLines = 10 // may stand above a header
	read, column, least, most := t.separated(), -1, 0, 0
	if files.Extension(t.Name) == ".csv" {
		read = t.spreadsheet()
	}
	var untold error // the first line's fault, unless a header shows that it was a title
	untoldLine := 0
	return func(sentence []byte) ([]byte, error) {
		cells, err := read()
		for len(cells) > max(most, 2) && isBlank(cells[len(cells)-1]) && column >= 0 {
			cells = cells[:len(cells)-1]
		}
		switch {
		case untold != nil && (err != nil || t.line > titleLines):
			t.line = untoldLine
			return nil, untold
		case err != nil || !slices.ContainsFunc(cells, func(cell string) bool { return !isBlank(cell) }):
			return sentence, err
		case untold != nil && !side.isHeader(cells):
			return sentence, nil
		case column < 0 || t.line <= titleLines && side.isHeader(cells):
			places, isHeader, err := side.places(cells, t.Name)
			column, least, most = places[0], 1+max(places[0], places[1]), len(cells)
			if untold, untoldLine = err, t.line; err != nil || isHeader {
				return sentence, nil
			}
		}
		if len(cells) < least || len(cells) > most {
			return nil, fmt.Errorf("the line has %d columns, where the first had %d; keep each pair on one line, and the separator out of its sentences", len(cells), most)
		}
		return append(sentence, cells[column]...), nil
	}
}

func isBlank(cell string) bool { return strings.TrimSpace(cell) == "" }

// separated splits lines at ||| if the first that is not blank has it, and otherwise at tabs.
func (t *Text) separated() func() ([]string, error) {
	read, separator := t.lines(), ""
	return func() ([]string, error) {
		raw, err := read()
		line := string(raw)
		switch {
		case err != nil || isBlank(line):
			return nil, err
		case separator != "":
		case strings.Count(line, "\r") > 1:
			return nil, errors.New("lines end in a carriage return alone; save the file with Unix or Windows line ends")
		case strings.Contains(line, "|||"):
			separator = "|||"
		default:
			separator = "\t"
		}
		return strings.Split(line, separator), nil
	}
}

// spreadsheet splits at whichever of commas and semicolons gives the first line two cells or more, and fewer.
func (t *Text) spreadsheet() func() ([]string, error) {
	start, _ := t.content.Peek(t.content.Size()) // a failure comes again when it is read
	table, fewest := csv.NewReader(t.content), 0
	for _, comma := range ",;\t" {
		trial := csv.NewReader(strings.NewReader(string(start)))
		trial.Comma = comma
		if cells, err := trial.Read(); err == nil && len(cells) > 1 && (fewest == 0 || len(cells) < fewest) {
			table.Comma, fewest = comma, len(cells)
		}
	}
	table.FieldsPerRecord, table.ReuseRecord = -1, true
	return func() ([]string, error) {
		cells, err := table.Read()
		if fault, ok := errors.AsType[*csv.ParseError](err); ok {
			t.line = fault.StartLine
			return nil, fmt.Errorf("%w; put such a cell in quotes, and double the quotes in it", fault.Err)
		}
		if err == nil {
			t.line, _ = table.FieldPos(0)
		}
		return cells, err
	}
}

// places finds the columns of the side and of its partner, given the first row.
func (s Side) places(cells []string, path string) (places [2]int, isHeader bool, err error) {
	if len(cells) < 2 {
		return places, false, fmt.Errorf("the file is named for both %s and %s, but this line has no tab or ||| (or in a .csv, comma) between two sentences; remove it if it is a title, or for a file a language, put {side} in the name", s.Language, s.Partner)
	}
	places, isHeader = s.both(cells)
	if s.Columns != nil {
		places, found := s.both(s.Columns)
		if !found || len(s.Columns) > len(cells) {
			err = option.Errorf("{columns=%s} must name %s and %s among the line's %d columns", strings.Join(s.Columns, ","), s.Language, s.Partner, len(cells))
		}
		return places, isHeader, err
	}
	if isHeader {
		return places, true, nil
	}
	var texts []int // beside scores and ids
	for i, cell := range cells {
		if _, err := strconv.ParseFloat(strings.TrimSpace(cell), 64); len(cells) == 2 || err != nil && !isBlank(cell) {
			texts = append(texts, i)
		}
	}
	order, named := s.inName(path)
	if !named || len(texts) != 2 {
		return places, false, option.Errorf("neither a header nor the file's name tells which of its %d columns are %s and %s; give their order, as in {columns=%[2]s,%[3]s}, with - for a column to skip",
			len(cells), s.Language, s.Partner)
	}
	if order[0] > order[1] {
		slices.Reverse(texts)
	}
	return [2]int(texts), false, nil
}

func (s Side) isHeader(cells []string) bool {
	_, found := s.both(cells)
	return found
}

func (s Side) both(codes []string) (places [2]int, found bool) {
	places = [2]int{s.among(codes), s.other().among(codes)}
	return places, min(places[0], places[1]) >= 0 && places[0] != places[1]
}

func (s Side) inName(path string) (places [2]int, found bool) {
	return s.both(strings.FieldsFunc(filepath.Base(path), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) }))
}

// Names reports whether a file's name holds both languages, as pt-en.tsv does.
func Names(path, language, partner string) bool {
	_, found := Side{Language: language, Partner: partner}.inName(path)
	return found
}
