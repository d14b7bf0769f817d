package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/sparselex/sparselex/align"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver"
)

// TransformOptions configure Transform and TransformTexts. Start from DefaultTransformOptions.
type TransformOptions struct {
	Space    Space // DenseSpace leaves the codes out, and CodeSpace insists on them
	Threads  int
	Progress func(done, total int) // in rows; may be nil
}

// DefaultTransformOptions gives codes if the model has any, on all CPUs.
func DefaultTransformOptions() TransformOptions {
	return TransformOptions{Threads: parallel.DefaultThreads()}
}

// Transformed holds new rows as a model would store them.
type Transformed struct {
	Vectors *matrix.Dense // after preprocessing and mapping
	Codes   *matrix.CSR   // nil without codes
	// Coding has the Codes too, and says how near to optimal they are.
	Coding *solver.Result
	// Unknown lists the texts that have no word of the model's. Their vectors are zero.
	Unknown []int
}

// Transform takes rows like those that a language was built from through its preprocessing, with its stored means,
// its map, its blend and its objective. A row's result does not depend on the other rows, and a stored word's input
// vector gives its stored code. BiSparse and MultiSparse are the exception: they stop short of the optimum, and tie
// a word to its translations, while a new row gets the optimal code of a word that has none.
// A row that holds NaN or Inf gets a vector that does too, and a code that is Missing.
func (m *Model) Transform(ctx context.Context, rows *matrix.Dense, language string, opts TransformOptions) (*Transformed, error) {
	record, err := m.checkTransform(language, opts)
	if err != nil {
		return nil, err
	}
	size := func(*matrix.Dense) int64 { return 4 * int64(record.Dim*record.Dim) }
	mapping, err := keep(ctx, &m.index, key{kind: "map", language: m.version(language)}, size, func() (*matrix.Dense, error) { return m.Map(language) })
	if err != nil {
		return nil, err
	}
	dim := record.Dim
	if mapping != nil {
		dim = mapping.Rows
	}
	if rows.Cols != dim {
		return nil, fmt.Errorf("the rows have %d dimensions, but those of %s in %s had %d; give vectors from the same source", rows.Cols, language, m.name(), dim)
	}
	if err := memory.Check(8*float64(len(rows.Data)), "transforming the rows", "take fewer at a time"); err != nil {
		return nil, err
	}
	rows = rows.Clone()
	preprocessing := align.Preprocessing{Steps: record.Settings.Preprocess, KeepZeros: record.Settings.KeepZeros, Means: record.Means}
	if err := preprocessing.Apply(rows); err != nil {
		return nil, damaged(m.name(), err)
	}
	if mapping != nil {
		rows, err = align.Apply(ctx, rows, mapping, opts.Threads)
		if err != nil {
			return nil, err
		}
	}
	return m.code(ctx, rows, language, opts)
}

func (m *Model) checkTransform(language string, opts TransformOptions) (*Language, error) {
	record, err := m.Lookup(language)
	if err == nil && opts.Space == CodeSpace {
		err = m.needCodes()
	}
	return record, errors.Join(err, parallel.CheckThreads(opts.Threads), opts.Space.Check())
}

// code takes rows that are in the model's space.
func (m *Model) code(ctx context.Context, rows *matrix.Dense, language string, opts TransformOptions) (*Transformed, error) {
	if m.Atoms == 0 || opts.Space == DenseSpace {
		return &Transformed{Vectors: rows}, nil
	}
	coding := m.Languages[language].Settings.Coding
	if coding == nil {
		return nil, fmt.Errorf("%s does not say how the codes of %s were made, so it cannot code new rows", m.name(), language)
	}
	atoms, err := m.prepared(ctx, language)
	if err != nil {
		return nil, err
	}
	blended, err := m.blend(ctx, rows, language, opts.Threads)
	if err != nil {
		return nil, err
	}
	settings := coding.options()
	settings.Threads, settings.Progress = opts.Threads, opts.Progress
	result, err := atoms.With(coding.SolverForm()).Encode(ctx, blended, settings)
	if err != nil {
		return nil, err
	}
	return &Transformed{Vectors: rows, Codes: result.Codes, Coding: result}, nil
}

func (m *Model) prepared(ctx context.Context, language string) (*solver.Dictionary, error) {
	size := func(d *solver.Dictionary) int64 {
		return int64(16*d.Atoms()*d.Dim() + 2*min(d.Atoms()*d.Atoms(), 1<<24))
	}
	return keep(ctx, &m.index, key{kind: "atoms", language: m.version(m.dictionaryOwner(language))}, size, func() (*solver.Dictionary, error) {
		atoms, err := m.LanguageDictionary(language)
		if err != nil {
			return nil, err
		}
		return solver.Prepare(atoms)
	})
}

func (m *Model) blend(ctx context.Context, rows *matrix.Dense, language string, threads int) (*matrix.Dense, error) {
	blend := m.Languages[language].Settings.Blend
	if blend == nil || language == m.Source {
		return rows, nil
	}
	size := func(*align.Blender) int64 {
		return 8 * int64(min(m.Languages[m.Source].Statistics.Words, blend.Words)*rows.Cols)
	}
	blender, err := keep(ctx, &m.index, key{kind: "blend", language: m.version(language)}, size, func() (*align.Blender, error) {
		home, homeErr := m.Vectors(language)
		source, err := m.Vectors(m.Source)
		if err := cmp.Or(homeErr, err); err != nil {
			return nil, err
		}
		return blend.Prepare(ctx, home, source, threads)
	})
	if err != nil {
		return nil, err
	}
	return blender.Apply(ctx, rows, threads)
}
