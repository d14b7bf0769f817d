// Package eval measures word vectors and sparse codes on the tasks of the MAMUS
// and Trans-gram papers. Every result comes with its coverage, a trivial
// baseline and a 95% bootstrap interval. docs/evaluation.md defines each one.
package eval

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/sparselex/sparselex/internal/algebra/search"
	"github.com/sparselex/sparselex/internal/formats/files"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/internal/text/tokenize"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/vectors"
)

// Options configure Open, and the evaluations of what it returns. Start from DefaultOptions.
type Options struct {
	Space    model.Space // by default, codes if there are any
	Seed     uint64
	Threads  int
	Warn     func(message string)                // may be nil
	Progress func(stage string, done, total int) // may be nil
}

// DefaultOptions uses all CPUs.
func DefaultOptions() Options { return Options{Seed: 1, Threads: parallel.DefaultThreads()} }

// Subject is what is evaluated: a model's codes or dense vectors, or a file of either. It is not safe for concurrent use.
type Subject struct {
	opts  Options
	path  string
	model *model.Model // nil for a file
	// A file's languages are all loaded, and a model's as they are needed.
	names  []string
	loaded map[string]*language
}

// language holds words with their rows, which are not scaled.
type language struct {
	*vectors.Vocabulary
	rows      search.Points
	tokenizer tokenize.Tokenizer
	composed  int // so many of the last words have their rows from subwords
}

// Open opens a model folder, a file of word vectors, or the codes that encode
// wrote. If a file's words have prefixes as in "en:dog", those are its
// languages. Otherwise it stands for whichever language is asked for.
func Open(ctx context.Context, path string, opts Options) (*Subject, error) {
	s := &Subject{opts: opts, path: path, loaded: map[string]*language{}}
	err := errors.Join(parallel.CheckThreads(opts.Threads), opts.Space.Check())
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return s, s.readFile(ctx)
	}
	if s.model, err = model.Open(path); err != nil {
		return nil, err
	}
	if s.names = s.model.Names(); opts.Space == model.DefaultSpace {
		if s.opts.Space = model.CodeSpace; s.model.Atoms == 0 {
			s.opts.Space = model.DenseSpace
		}
	}
	return s, nil
}

// Languages returns the names of the languages, a model's source first. It is empty for a file without prefixes.
func (s *Subject) Languages() []string { return slices.Clone(s.names) }

// Space returns which representation is evaluated.
func (s *Subject) Space() model.Space { return s.opts.Space }

func (s *Subject) readFile(ctx context.Context) (err error) {
	var all search.Points
	var words []string
	if s.opts.Space = model.DenseSpace; files.Extension(s.path) == ".npz" {
		s.opts.Space = model.CodeSpace
		if all.Sparse, err = matrix.LoadNPZ(s.path); err == nil {
			words, err = vectors.ReadWords(vectors.WordsPath(s.path))
		}
	} else {
		var set *vectors.Set
		if set, err = (vectors.Language{SetPath: s.path}).Read(ctx, vectors.ReadOptions{Threads: s.opts.Threads, Warn: s.opts.Warn}); err == nil {
			all.Dense, words = set.Rows, set.Words
		}
	}
	if err != nil {
		return err
	}
	if len(words) != all.Len() {
		return fmt.Errorf("%s has %d rows but %d words; start each line of text with its word, or for .npy and .npz put one word a line in %s", s.path, all.Len(), len(words), vectors.WordsPath(s.path))
	}
	rows, bare := map[string][]int{}, map[string][]string{}
	for i, word := range words {
		name, rest, prefixed := strings.Cut(word, ":")
		if !prefixed || rows[name] == nil && model.CheckNames(name) != nil {
			s.names, s.loaded[""] = nil, &language{vectors.NewVocabulary("", words), all, tokenize.Words, 0}
			return nil
		}
		if rows[name] == nil {
			s.names = append(s.names, name)
		}
		rows[name], bare[name] = append(rows[name], i), append(bare[name], rest)
	}
	for name := range rows {
		s.loaded[name] = &language{vectors.NewVocabulary(name, bare[name]), all.Select(rows[name]), tokenize.Words, 0}
	}
	return nil
}

func (s *Subject) language(name string) (l *language, err error) {
	switch {
	case s.loaded[name] != nil:
		return s.loaded[name], nil
	case s.loaded[""] != nil:
		only := *s.loaded[""]
		only.Vocabulary = vectors.NewVocabulary(name, only.Words)
		s.loaded[name] = &only
		return &only, nil
	case s.model == nil:
		return nil, fmt.Errorf("%s has no language %q; it has %s", s.path, name, strings.Join(s.names, ", "))
	}
	words, err := s.model.Words(name)
	if err != nil {
		return nil, err
	}
	l = &language{Vocabulary: vectors.NewVocabulary(name, words), tokenizer: tokenize.Words}
	if trained := s.model.Languages[name].Tokenizer; trained != "" {
		l.tokenizer = tokenize.Tokenizer(trained)
	}
	if s.opts.Space == model.CodeSpace {
		l.rows.Sparse, err = s.model.Codes(name)
	} else {
		l.rows.Dense, err = s.model.Vectors(name)
	}
	if err != nil {
		return nil, err
	}
	if len(s.loaded) > 2 { // so that memory does not grow with the number of languages
		clear(s.loaded)
	}
	s.loaded[name] = l
	return l, nil
}

// checkShared rejects a comparison across languages that do not share a space.
func (s *Subject) checkShared(names ...string) error {
	if s.model == nil {
		return nil
	}
	return s.model.CheckComparable(s.opts.Space, names...)
}

func (s *Subject) progress(stage string, done, total int) {
	if s.opts.Progress != nil {
		s.opts.Progress(stage, done, total)
	}
}

func (s *Subject) warn(format string, args ...any) {
	if s.opts.Warn != nil {
		s.opts.Warn(fmt.Sprintf(format, args...))
	}
}
