package job

import (
	"fmt"

	"github.com/sparselex/sparselex/internal/formats/files"
	"github.com/sparselex/sparselex/internal/formats/npy"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/vectors"
)

// LoadDictionary reads atoms of dim numbers from a .npy file, which may hold them as columns, as SPAMS does.
func (r Reporter) LoadDictionary(path string, dim int) (*matrix.Dense, error) {
	atoms, err := r.LoadAtoms(path, dim, false)
	if err != nil {
		return nil, err
	}
	return atoms.(*matrix.Dense), nil
}

// LoadAtoms is LoadDictionary, but that it can keep float64.
func (r Reporter) LoadAtoms(path string, dim int, keep64 bool) (matrix.Floats, error) {
	source, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	if keep64 && npy.HoldsFloat64(source.Reader) {
		values, err := readAtoms[float64](r, source, dim)
		return &matrix.Dense64{Rows: len(values) / max(dim, 1), Cols: dim, Data: values}, err
	}
	values, err := readAtoms[float32](r, source, dim)
	return &matrix.Dense{Rows: len(values) / max(dim, 1), Cols: dim, Data: values}, err
}

func readAtoms[T float32 | float64](r Reporter, source *files.Source, dim int) ([]T, error) {
	rows, cols, values, err := npy.ReadMatrix[T](source, source.SizeHint)
	if err != nil {
		return nil, source.Explain(err)
	}
	return atomsAsRows(r, source.Path, values, rows, cols, dim)
}

// AsDictionary is LoadDictionary for a matrix, which it may return.
func (r Reporter) AsDictionary(name string, atoms *matrix.Dense, dim int) (*matrix.Dense, error) {
	values, err := atomsAsRows(r, name, atoms.Data, atoms.Rows, atoms.Cols, dim)
	return &matrix.Dense{Rows: len(values) / max(dim, 1), Cols: dim, Data: values}, err
}

func atomsAsRows[T float32 | float64](r Reporter, name string, values []T, rows, cols, dim int) ([]T, error) {
	switch dim {
	case cols:
		return values, nil
	case rows:
		r.Warnf("%s is %d×%d; reading its columns as the atoms", name, rows, cols)
		return npy.Transposed(values, rows, cols), nil
	}
	return nil, fmt.Errorf("%s is %d×%d, but the rows have %d dimensions; use a dictionary that was learned on such rows", name, rows, cols, dim)
}

// LoadAtomNames reads the list beside a dictionary's file. It returns nil if the dictionary has none.
func LoadAtomNames(dictionary string, atoms int) ([]string, error) {
	path := vectors.WordsPath(dictionary)
	if !files.Exists(path) {
		return nil, nil
	}
	names, err := vectors.ReadWords(path)
	if err != nil || len(names) == atoms {
		return names, err
	}
	if files.Namesakes(dictionary) == nil { // or else the list is another array's
		return nil, fmt.Errorf("%s has %d names for the %d atoms of %s; give one a line, or move the list", path, len(names), atoms, dictionary)
	}
	return nil, nil
}
