package model

import (
	"cmp"
	"fmt"

	"github.com/sparselex/sparselex/internal/formats/files"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/vectors"
)

// Arrays are one language's data. Words and Vectors are required.
type Arrays struct {
	Words      []string
	Vectors    *matrix.Dense
	Map        *matrix.Dense // preprocessed rows × Map = Vectors
	Contexts   *matrix.Dense
	Codes      *matrix.CSR
	Dictionary *matrix.Dense     // the source's is the model's; a target has one only if it is its own
	Subwords   *vectors.Subwords // whose vectors are like those that the language was built from
}

func (a Arrays) check(language string) error {
	if a.Vectors == nil || a.Vectors.Rows != len(a.Words) || a.Codes != nil && a.Codes.Rows != len(a.Words) {
		return fmt.Errorf("%s: the numbers of words, vectors and codes differ", language)
	}
	if s := a.Subwords; s != nil && (s.Rows == nil || s.Rows.Rows != len(s.Used) || s.Rows.Cols != a.Vectors.Cols) {
		return fmt.Errorf("%s: its subwords need a row of %d dimensions for each bucket that is used", language, a.Vectors.Cols)
	}
	return nil
}

// list enters a language in the manifest, with the sizes of its arrays.
func (m *Manifest) list(language string, record *Language, arrays Arrays) {
	record.Dim, record.Statistics.Words = arrays.Vectors.Cols, len(arrays.Words)
	record.Subwords = describeSubwords(arrays.Subwords)
	if arrays.Codes != nil {
		m.Atoms = arrays.Codes.Cols
	}
	m.Languages[language] = record
}

// Arrays returns all that the model has of a language, as Builder.Put takes it.
func (m *Model) Arrays(language string) (a Arrays, err error) {
	if a.Words, err = m.Words(language); err != nil {
		return a, err
	}
	var faults [6]error
	a.Vectors, faults[0] = m.Vectors(language)
	a.Map, faults[1] = m.Map(language)
	a.Subwords, faults[2] = m.Subwords(language)
	if m.has(language, contextsFile) {
		a.Contexts, faults[3] = m.Contexts(language)
	}
	if m.Atoms > 0 {
		a.Codes, faults[4] = m.Codes(language)
	}
	if m.Atoms > 0 && language == m.dictionaryOwner(language) {
		a.Dictionary, faults[5] = m.LanguageDictionary(language)
	}
	return a, cmp.Or(faults[:]...)
}

// has reports whether a language of the model has a matrix of a kind that not all have.
func (m *Model) has(language, kind string) bool {
	if m.held != nil {
		return m.held[language].matrix(kind) != nil
	}
	if sums := m.Languages[language].Checksums; len(sums) > 0 {
		return sums[language+"."+kind] != ""
	}
	return files.Exists(languageFile(m.Path, language, kind))
}

func (a Arrays) matrix(kind string) *matrix.Dense {
	return map[string]*matrix.Dense{vectorsFile: a.Vectors, mapFile: a.Map, contextsFile: a.Contexts, dictionaryFile: a.Dictionary}[kind]
}
