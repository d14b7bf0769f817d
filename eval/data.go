package eval

import (
	"errors"
	"fmt"
	"strings"

	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/algebra/search"
	"github.com/sparselex/sparselex/internal/formats/table"
)

// File is one language's data for an evaluation.
type File struct{ Language, Path string }

// visitLines puts the place in front of an error.
func visitLines(path string, lines []string, visit func(line string) error) error {
	for i, line := range lines {
		if err := visit(line); err != nil {
			return fmt.Errorf("%s:%d: %w", path, i+1, err)
		}
	}
	return nil
}

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

// tabFields splits at every tab, even between quotes: published sets leave theirs unbalanced.
func tabFields(line string) []string {
	fields := strings.Split(strings.TrimRight(line, " \t"), "\t")
	for i, field := range fields {
		fields[i] = strings.TrimSpace(table.Unquote(strings.TrimSpace(field)))
	}
	return fields
}

// examples are what a task takes from a file.
type examples[T any] struct {
	items []T
	used  []bool // for each example in the file, whether it is among the items
}

func (e *examples[T]) add(item T, used bool) {
	e.used = append(e.used, used)
	if used {
		e.items = append(e.items, item)
	}
}

// A reader is told whether its file is for training.
type reader[T any] = func(s *Subject, file File, training bool) (examples[T], error)

// dataset is what was read from a File.
type dataset[T any] struct {
	File
	examples[T]
	sentences *search.Points // the items' ready rows, or nil if they are made from words
}

// readTask reads a supervised task's files, all before any work.
func readTask[T any](s *Subject, train, test []File, read reader[T]) (sets [2][]dataset[T], err error) {
	if len(train) == 0 || len(test) == 0 {
		return sets, errors.New("give at least one file to train on, and one to test on")
	}
	var names []string
	for role, group := range [][]File{train, test} {
		for _, file := range group {
			found, err := read(s, file, role == 0)
			if err != nil {
				return sets, err
			}
			if len(found.items) == 0 {
				return sets, fmt.Errorf("%s has nothing to %s on; check the path", file.Path, []string{"train", "test"}[role])
			}
			sets[role], names = append(sets[role], dataset[T]{File: file, examples: found}), append(names, file.Language)
		}
	}
	return sets, s.checkShared(names...)
}

// row finds a word as it is written, or as the model's training would have spelled it. It is -1 for an unknown word.
func (l *language) row(word string) int {
	if row, ok := l.Find(word); ok {
		return row
	}
	if row, ok := l.Find(l.tokenizer.Normalize(word)); ok {
		return row
	}
	return -1
}

// unit returns a word's row at unit length, or nil for an unknown word.
func (l *language) unit(word string) []float32 {
	row := l.row(word)
	if row < 0 {
		return nil
	}
	unit := make([]float32, l.rows.Dim())
	l.rows.AddTo(unit, 1, row)
	norm.Unit(unit)
	return unit
}

// tally counts the tokens that have a vector.
type tally struct{ known, all int }

func (t *tally) add(known bool) {
	t.all++
	if known {
		t.known++
	}
}

func (t tally) share() float64 { return float64(t.known) / float64(max(t.all, 1)) }

// check rejects data that the subject knows nothing of: any score would be chance.
func (t tally) check(file File) error {
	if t.known == 0 {
		return fmt.Errorf("no word of %s has a vector in %s; check that the file is in that language", file.Path, file.Language)
	}
	return nil
}

// knownRows tokenises a text, and returns the rows of the words that have one.
func (l *language) knownRows(text string, count *tally) (rows []int32) {
	for _, word := range l.tokenizer.Split(text) {
		row, ok := l.Find(word)
		count.add(ok && l.stores(row))
		if ok {
			rows = append(rows, int32(row))
		}
	}
	return rows
}

// Accuracy is the result of a supervised task in one language. Scores are percentages.
type Accuracy struct {
	Items    int      `json:"items"`    // documents, sentence pairs or words
	Coverage float64  `json:"coverage"` // the share of tokens that have a vector, or of ready vectors that are not zero
	Score    float64  `json:"score"`
	Interval Interval `json:"interval"`
	Baseline float64  `json:"baseline"` // the commonest training label, or each word attached to its neighbour
}
