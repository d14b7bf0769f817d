package vectors

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/sparselex/sparselex/internal/formats/files"
	"github.com/sparselex/sparselex/internal/formats/labels"
	"github.com/sparselex/sparselex/internal/formats/npy"
	"github.com/sparselex/sparselex/internal/machine/parallel"
)

// Format is a way to store a Set.
type Format string

// The formats that Save writes.
const (
	Word2VecText   Format = "word2vec-text"
	Word2VecBinary Format = "word2vec-binary"
	GloVe          Format = "glove"
	NPY            Format = "npy" // with the words in a file beside it; see WordsPath
)

// FormatOf chooses a format by the extension of path, under any .gz or .zst.
func FormatOf(path string) (Format, error) {
	switch files.Extension(path) {
	case ".vec", ".txt":
		return Word2VecText, nil
	case ".bin":
		return Word2VecBinary, nil
	case ".glove":
		return GloVe, nil
	case ".npy":
		return NPY, nil
	}
	return "", fmt.Errorf("%s: the extension names no format; use .vec or .txt (word2vec text), .bin (word2vec binary), .glove or .npy", path)
}

// Save writes the set to path, where it appears whole or not at all. A path
// that ends in .gz or .zst is compressed. Every format keeps every value exactly.
func (s *Set) Save(ctx context.Context, path string, format Format, threads int) error {
	if err := parallel.CheckThreads(threads); err != nil {
		return err
	}
	if format == NPY {
		return labels.SaveWith(files.Output{Path: path, Content: s.Rows.WriteNPY}, s.Words)
	}
	if s.Words == nil {
		return fmt.Errorf("cannot write %s: the rows have no words; for X.npy, put them in X.words.txt", path)
	}
	if format != Word2VecText && format != Word2VecBinary && format != GloVe {
		return fmt.Errorf("there is no format %q", format)
	}
	return files.Write(path, func(w io.Writer) error {
		if format != GloVe {
			if _, err := fmt.Fprintln(w, s.Rows.Rows, s.Rows.Cols); err != nil {
				return err
			}
		}
		if format == Word2VecBinary {
			return s.writeBinary(w)
		}
		return WriteLines(ctx, w, s.Words, s.Rows.Cols, func(dst []float32, i int) { copy(dst, s.Rows.Row(i)) }, threads)
	})
}

func (s *Set) writeBinary(w io.Writer) error {
	var record []byte
	for i, word := range s.Words {
		if strings.ContainsAny(word, " \n") || strings.Trim(word, "\t\r") != word {
			return fmt.Errorf("word2vec binary cannot hold the word %q, which has white space; write .npy instead", word)
		}
		record = append(append(record[:0], word...), ' ')
		record = append(npy.Append(record, s.Rows.Row(i), "f4"), '\n')
		if _, err := w.Write(record); err != nil {
			return err
		}
	}
	return nil
}

// WriteLines writes a line "word v1 … vdim" for each word, formatted in
// parallel. row(dst, i) supplies the values of word i.
func WriteLines(ctx context.Context, w io.Writer, words []string, dim int, row func(dst []float32, i int), threads int) error {
	type piece struct {
		from, to int
		values   []float32
		text     []byte
	}
	for _, word := range words {
		if !fitsInText(word) {
			return fmt.Errorf("a text format cannot hold the word %q, which would be read back as another; write .npy instead", word)
		}
	}
	next, rowsPerPiece := 0, 1+(1<<16)/max(dim, 1)
	return parallel.Pipeline(ctx, threads, func(p *piece) (bool, error) {
		p.from, p.to = next, min(next+rowsPerPiece, len(words))
		next = p.to
		return p.from < p.to, nil
	}, func(p *piece) {
		p.text = p.text[:0]
		if p.values == nil {
			p.values = make([]float32, dim)
		}
		for i := p.from; i < p.to; i++ {
			row(p.values, i)
			p.text = appendLine(p.text, words[i], p.values)
		}
	}, func(p *piece) error {
		_, err := w.Write(p.text)
		return err
	})
}

func fitsInText(word string) bool {
	if !strings.ContainsAny(word, " \t\r\n") {
		return true
	}
	read, err := parseUnusualRow(make([]float32, 1), []byte(word+" 0"))
	return err == nil && string(read) == word && !isSpace(word[0]) && !strings.Contains(word, "\n")
}

func appendLine(text []byte, word string, values []float32) []byte {
	text = append(text, word...)
	for _, v := range values {
		if v == 0 { // nearly every value of a code
			text = append(text, " 0"...)
		} else {
			text = strconv.AppendFloat(append(text, ' '), float64(v), 'g', -1, 32)
		}
	}
	return append(text, '\n')
}
