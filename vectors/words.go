package vectors

import (
	"io"
	"os"

	"github.com/sparselex/sparselex/internal/formats/files"
	"github.com/sparselex/sparselex/internal/formats/labels"
)

// WordsPath returns where the words of a .npy or .npz file are kept: X.words.txt
// for X.npy, or X.words.json if only that exists.
func WordsPath(path string) string { return labels.Beside(path) }

// ReadWords reads one word a line, as an editor may have saved it, or the JSON array of a file named .json.
func ReadWords(path string) ([]string, error) {
	list, err := labels.Read(path)
	if err != nil {
		return nil, err
	}
	return list.All(), nil
}

// SaveWithWords writes an array to path, and its words to X.words.txt or, if they
// cannot be lines, to X.words.json. Neither file appears until both are complete,
// and a list in the other form goes, unless it already holds them. If words is nil,
// the list of the array that is replaced goes too, unless another array shares it.
// A pipe or device gets the array alone.
func SaveWithWords(path string, array func(io.Writer) error, words []string) error {
	if files.IsStream(path) {
		return files.Write(path, array)
	}
	old, list := WordsPath(path), labels.Output(files.Stem(path), words)
	outputs, stale := []files.Output{{Path: path, Content: array}}, false
	switch {
	case words == nil:
		stale = files.Exists(old) && files.Exists(path) && files.Namesakes(path) == nil
	case list.Path == old || !labels.AreIn(old, words):
		outputs, stale = append(outputs, list), list.Path != old && files.Exists(old)
	}
	if err := files.WriteAll(outputs...); err != nil || !stale {
		return err
	}
	return os.Remove(old)
}
