package vectors

import "github.com/sparselex/sparselex/internal/formats/labels"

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
