package footprint

import (
	"fmt"
	"slices"

	"github.com/sparselex/sparselex/internal/formats/files"
	"github.com/sparselex/sparselex/internal/formats/labels"
	"github.com/sparselex/sparselex/vectors"
)

// WordList is the X.words.txt or X.words.json of an array that is to be written. X.npy and
// X.npz share it, so whether it may be written depends on the words.
type WordList struct {
	path, array string
	sharers     []string // the other arrays that take their words from it
}

// WordListOf takes the inputs that the array is made from, which may share its list.
func WordListOf(array string, inputs ...string) *WordList {
	l := &WordList{path: vectors.WordsPath(array), array: array}
	if files.IsStream(array) {
		return l
	}
	l.sharers = files.Namesakes(array)
	for _, input := range inputs {
		if files.SamePlace(l.path, vectors.WordsPath(input)) && files.IsArray(input) {
			l.sharers = append(l.sharers, input)
		}
	}
	return l
}

// Disregard lets codes be named like their dictionary, unless the list has a word for each of its atoms.
func (l *WordList) Disregard(dictionary string, atoms int) {
	if len(l.sharers) == 0 {
		return
	}
	if words, _ := vectors.ReadWords(l.path); len(words) != atoms {
		l.sharers = slices.DeleteFunc(l.sharers, func(array string) bool { return files.Same(array, dictionary) })
	}
}

// Check rejects words, which may be nil, that would change how another array is read, and a list that would stay to mislabel this one.
func (l *WordList) Check(warn func(message string), words []string) error {
	if files.IsStream(l.array) {
		if words != nil {
			warn(l.array + " gets the rows without their words; write to a file to keep both")
		}
		return nil
	}
	if err := labels.CheckSingle(l.array); err != nil {
		return err
	}
	switch {
	case words == nil && files.Exists(l.path) && (!files.Exists(l.array) || files.Namesakes(l.array) != nil):
		return l.mislabels()
	case words != nil && len(l.sharers) > 0 && !labels.AreIn(l.path, words):
		return l.clash()
	}
	return nil
}

// checkAhead is for words that take long to find. Only a rerun may yet bring the same ones.
func (l *WordList) checkAhead() error {
	if len(l.sharers) > 0 && !files.Exists(l.array) {
		return l.clash()
	}
	return nil
}

// CheckForAtoms rejects a list that a dictionary would be read under. One that belongs to another array, such as its codes, may stay.
func (l *WordList) CheckForAtoms() error {
	if len(l.sharers) == 0 && files.Exists(l.path) && !files.IsStream(l.array) {
		return l.mislabels()
	}
	return nil
}

func (l *WordList) mislabels() error {
	return fmt.Errorf("cannot write %s: its rows have no words, but would be read under those of %s; move that, or choose another name", l.array, l.path)
}

func (l *WordList) clash() error {
	return fmt.Errorf("cannot write %s: %s takes its words from %s too, and they would be lost or changed; move it, or choose another name", l.array, l.sharers[0], l.path)
}
