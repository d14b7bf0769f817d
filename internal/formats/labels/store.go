// Package labels reads and writes the lists that name a matrix's rows, from one
// word a line to a transformer's tokenizer. A label may hold any bytes.
package labels

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/sparselex/sparselex/internal/formats/files"
)

// The endings of a stored list's two forms.
const (
	AsLines = "words.txt"
	AsJSON  = "words.json"
)

// Paths returns both places where the list of an array may be: X.words.txt and X.words.json for X.npy.
func Paths(array string) (lines, json string) {
	return files.Stem(array) + "." + AsLines, files.Stem(array) + "." + AsJSON
}

// Beside returns where the list of an array is, or X.words.txt if it has none.
func Beside(array string) string {
	lines, json := Paths(array)
	if files.Exists(json) && !files.Exists(lines) {
		return json
	}
	return lines
}

// CheckSingle rejects an array that has a list in both forms.
func CheckSingle(array string) error {
	lines, json := Paths(array)
	if files.Exists(lines) && files.Exists(json) {
		return fmt.Errorf("both %s and %s name the rows of %s; move the one that is out of date", lines, json, array)
	}
	return nil
}

// AreIn reports whether the list at path gives exactly these labels.
func AreIn(path string, labels []string) bool {
	list, err := Read(path)
	return err == nil && list.Fits(len(labels)) && slices.Equal(list.First(len(labels)), labels)
}

// Output stores labels as stem.words.txt or, if lines would not give them back, as stem.words.json.
func Output(stem string, labels []string) files.Output {
	if fitInLines(labels) {
		return files.Output{Path: stem + "." + AsLines, Content: func(w io.Writer) error { return WriteLines(w, labels) }}
	}
	return files.Output{Path: stem + "." + AsJSON, Content: func(w io.Writer) error { return writeJSON(w, labels) }}
}

// SaveWith writes an array, and its labels beside it. Neither file appears until both are complete,
// and a list in the other form goes, unless it already holds them. If labels is nil,
// the list of the array that is replaced goes too, unless another array shares it.
// A pipe or device gets the array alone.
func SaveWith(array files.Output, labels []string) error {
	if files.IsStream(array.Path) {
		return files.WriteAll(array)
	}
	old, list := Beside(array.Path), Output(files.Stem(array.Path), labels)
	outputs, stale := []files.Output{array}, false
	switch {
	case labels == nil:
		stale = files.Exists(old) && files.Exists(array.Path) && files.Namesakes(array.Path) == nil
	case list.Path == old || !AreIn(old, labels):
		outputs, stale = append(outputs, list), list.Path != old && files.Exists(old)
	}
	if err := files.WriteAll(outputs...); err != nil || !stale {
		return err
	}
	return os.Remove(old)
}

func fitInLines(labels []string) bool {
	if len(labels) == 0 {
		return true
	}
	breaksLine := func(label string) bool { return strings.ContainsAny(label, "\r\n") }
	return files.StartsAsText(labels[0]) && labels[len(labels)-1] != "" && !slices.ContainsFunc(labels, breaksLine)
}

// WriteLines writes one label a line, whatever it holds.
func WriteLines(w io.Writer, labels []string) error {
	for some := range slices.Chunk(labels, 1024) {
		if _, err := io.WriteString(w, strings.Join(some, "\n")+"\n"); err != nil {
			return err
		}
	}
	return nil
}
