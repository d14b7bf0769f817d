package eval

import (
	"cmp"
	"context"
	"fmt"

	"github.com/sparselex/sparselex/internal/algebra/search"
	"github.com/sparselex/sparselex/internal/formats/files"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/model"
)

// Embedded is a task's file with a ready vector for each of its sentences, as a contextual model gives.
type Embedded struct {
	File
	// Vectors is a .npy of dense rows or a .npz of codes, in the file's order: a row for each document, or for each
	// premise and then its hypothesis. It may have or lack the rows of the examples that the task leaves out.
	Vectors string
}

// Space returns which representation the vectors are.
func (e Embedded) Space() model.Space {
	if files.Extension(e.Vectors) == ".npz" {
		return model.CodeSpace
	}
	return model.DenseSpace
}

// ClassifySentences is Subject.Classify on ready vectors. It ignores opts.Space.
func ClassifySentences(ctx context.Context, train, test []Embedded, opts Options) (map[string]Accuracy, error) {
	return classification.onSentences(ctx, train, test, opts)
}

// NLISentences is Subject.NLI on ready vectors. It ignores opts.Space.
func NLISentences(ctx context.Context, train, test []Embedded, opts Options) (map[string]Accuracy, error) {
	return entailment.onSentences(ctx, train, test, opts)
}

// onSentences runs the task on ready vectors.
func (t labelling[T]) onSentences(ctx context.Context, train, test []Embedded, opts Options) (map[string]Accuracy, error) {
	s := &Subject{opts: opts}
	sets, err := readTask(s, filesOf(train), filesOf(test), t.read)
	if err := cmp.Or(parallel.CheckThreads(opts.Threads), err); err != nil {
		return nil, err
	}
	for role, group := range [][]Embedded{train, test} {
		for i, embedded := range group {
			rows, err := t.load(embedded, sets[role][i].examples)
			if err != nil {
				return nil, err
			}
			sets[role][i].sentences = &rows
			if first := sets[0][0].sentences; rows.Dim() != first.Dim() || embedded.Space() != train[0].Space() {
				return nil, fmt.Errorf("%s (%s, %d columns) and %s (%s, %d columns) are not in one space; make all vectors in the same way",
					train[0].Vectors, train[0].Space(), first.Dim(), embedded.Vectors, embedded.Space(), rows.Dim())
			}
		}
	}
	return t.run(ctx, s, sets)
}

func filesOf(group []Embedded) []File {
	plain := make([]File, len(group))
	for i, embedded := range group {
		plain[i] = embedded.File
	}
	return plain
}

// load returns the rows of the examples that are used, at unit length.
func (t labelling[T]) load(e Embedded, found examples[T]) (search.Points, error) {
	used, kept := found.used, len(found.items)
	points, err := e.read()
	if err != nil {
		return points, err
	}
	switch points.Len() {
	case kept * t.texts:
	case len(used) * t.texts:
		var rows []int
		for row := range points.Len() {
			if used[row/t.texts] {
				rows = append(rows, row)
			}
		}
		points = points.Select(rows)
	default:
		counts := fmt.Sprint(len(used), " ", t.noun)
		if kept < len(used) {
			counts += fmt.Sprintf(", of which %d are used here", kept)
		}
		return points, fmt.Errorf("%s has %d rows, but %s has %s; give %s, in the file's order", e.Vectors, points.Len(), e.Path, counts, t.remedy)
	}
	if points.NonZero(points.Len()) == nil {
		return points, fmt.Errorf("%s has only zeros for %s; check how it was made", e.Vectors, e.Path)
	}
	return points.Normalized(), nil
}

func (e Embedded) read() (points search.Points, err error) {
	switch files.Extension(e.Vectors) {
	case ".npy":
		points.Dense, err = matrix.LoadNPY(e.Vectors)
	case ".npz":
		points.Sparse, err = matrix.LoadNPZ(e.Vectors)
	default:
		err = fmt.Errorf("%s is neither .npy nor .npz; save the vectors with numpy.save, or the codes with scipy.sparse.save_npz", e.Vectors)
	}
	if err == nil && points.NonFiniteRow() >= 0 {
		err = fmt.Errorf("%s: row %d, counting from 0, holds NaN or an infinity; check how it was made", e.Vectors, points.NonFiniteRow())
	}
	return points, err
}
