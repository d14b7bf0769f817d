package job

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"path/filepath"
	"slices"
	"sync"

	"github.com/sparselex/sparselex/align"
	"github.com/sparselex/sparselex/internal/files"
	"github.com/sparselex/sparselex/internal/parallel"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/vectors"
)

// Loader reads languages and pairs them with the source.
type Loader struct {
	model.BuildOptions
	Threads int
	From    *model.Model // if not nil, vectors are read from it

	lexicons    map[string]*vectors.Lexicon
	centerZeros bool // as the older model that is being extended did
}

// Reporter returns the loader's callbacks.
func (l *Loader) Reporter() Reporter { return Reporter{l.Warn, l.Progress} }

// Language is one language on its way into a model.
type Language struct {
	Name string
	model.Arrays
	Record *model.Language

	indexed    sync.Once
	vocabulary *vectors.Vocabulary
}

// Prepare checks the settings and every path, and reads the lexicons, so that a
// fault in the last language shows before work starts on the first.
func (l *Loader) Prepare(inputs ...vectors.Files) error {
	problems := []error{align.CheckSteps(l.Preprocess), parallel.CheckThreads(l.Threads)}
	if l.MaxWords < 0 || l.MaxPairs < 0 {
		problems = append(problems, fmt.Errorf("max words (%d) and max pairs (%d) must not be negative", l.MaxWords, l.MaxPairs))
	}
	l.lexicons = map[string]*vectors.Lexicon{}
	var names []string
	for _, input := range inputs {
		names, problems = append(names, input.Language), append(problems, files.CheckInput(input.Vectors))
		if input.Lexicon != "" {
			lexicon, err := vectors.ReadLexicon(input.Lexicon, l.Warn)
			l.lexicons[input.Language], problems = lexicon, append(problems, err)
		}
	}
	return errors.Join(append(problems, model.CheckNames(names...))...)
}

// Load reads and preprocesses a language's vectors.
func (l *Loader) Load(ctx context.Context, input vectors.Files) (*Language, error) {
	if l.From != nil {
		return l.borrow(l.From, input.Language)
	}
	record := &model.Language{Settings: model.Settings{Preprocess: l.Preprocess, MaxWords: l.MaxWords}}
	defer Time(&record.Statistics, "read")()
	set, err := vectors.Read(ctx, input.Vectors, vectors.ReadOptions{
		MaxWords: l.MaxWords, Threads: l.Threads, Warn: l.Warn, Progress: l.Reporter().Stage(input.Language, "reading"),
	})
	if err != nil {
		return nil, err
	}
	if set.Words == nil {
		return nil, fmt.Errorf("%s has no words; start each line of text with its word, or for .npy put them in %s, one a line", input.Vectors, vectors.WordsPath(input.Vectors))
	}
	return l.adopt(input.Language, input.Vectors, set, record)
}

func (l *Loader) borrow(m *model.Model, name string) (*Language, error) {
	record := &model.Language{Settings: model.Settings{Preprocess: l.Preprocess, MaxWords: l.MaxWords}, Tokenizer: m.Languages[name].Tokenizer}
	defer Time(&record.Statistics, "read")()
	stored, err := Reopen(m, name)
	if err != nil {
		return nil, err
	}
	n := len(stored.Words)
	if l.MaxWords > 0 {
		n = min(n, l.MaxWords)
	}
	return l.adopt(name, m.Path, &vectors.Set{Words: stored.Words[:n], Rows: stored.Vectors.RowRange(0, n)}, record)
}

func (l *Loader) adopt(name, path string, set *vectors.Set, record *model.Language) (_ *Language, err error) {
	record.Inputs = append(record.Inputs, Describe("vectors", path, func(w io.Writer) error {
		return errors.Join(vectors.WriteWords(w, set.Words), set.Rows.WriteNPY(w))
	}))
	preprocess := align.Preprocess
	if !l.centerZeros && slices.Contains(l.Preprocess, align.Center) {
		preprocess, record.Settings.KeepZeros = align.PreprocessWords, true
	}
	record.Means, err = preprocess(set.Rows, l.Preprocess...)
	return &Language{Name: name, Arrays: model.Arrays{Words: set.Words, Vectors: set.Rows}, Record: record}, err
}

// Reopen reads a language's words and vectors from a model.
func Reopen(m *model.Model, name string) (l *Language, err error) {
	l = &Language{Name: name, Record: m.Languages[name]}
	if l.Words, err = m.Words(name); err == nil {
		l.Vectors, err = m.Vectors(name)
	}
	return l, err
}

// Vocabulary indexes the language's words, once.
func (l *Language) Vocabulary() *vectors.Vocabulary {
	l.indexed.Do(func() { l.vocabulary = vectors.NewVocabulary(l.Name, l.Words) })
	return l.vocabulary
}

// Pair returns the pairs of a target's and the source's rows: from the target's
// lexicon or, if it has none, from identical spellings.
func (l *Loader) Pair(target, source *Language) (pairs []vectors.Pair, err error) {
	pairs, err = l.pair(target, source)
	if err == nil && len(pairs) < target.Vectors.Cols {
		l.Reporter().Warnf("%s has %d pairs for %d dimensions, too few to fix its place; give it a larger lexicon", target.Name, len(pairs), target.Vectors.Cols)
	}
	return pairs, err
}

func (l *Loader) pair(target, source *Language) (pairs []vectors.Pair, err error) {
	defer Time(&target.Record.Statistics, "pair")()
	var matching *vectors.Matching
	if lexicon := l.lexicons[target.Name]; lexicon == nil {
		l.Reporter().Warnf("%s has no lexicon; pairing the words that are spelled as in %s", target.Name, source.Name)
		matching, err = vectors.MatchSpellings(target.Vocabulary(), source.Vocabulary())
	} else {
		matching, err = l.Match(lexicon, target.Vocabulary(), source.Vocabulary())
		target.Record.Inputs = append(target.Record.Inputs, Describe("lexicon", lexicon.Path, func(w io.Writer) error {
			_, err := fmt.Fprint(w, lexicon.Entries)
			return err
		}))
	}
	if err != nil {
		return nil, err
	}
	if pairs = matching.Pairs; l.MaxPairs > 0 {
		pairs = pairs[:min(len(pairs), l.MaxPairs)]
	}
	target.Record.Settings.MaxPairs = l.MaxPairs
	target.Record.Statistics.Mapping = &model.Mapping{Pairs: len(pairs), Coverage: matching.Coverage}
	return pairs, nil
}

// Match is Lexicon.Match, with a note if the columns were found to be in the other order.
func (l *Loader) Match(lexicon *vectors.Lexicon, from, to *vectors.Vocabulary) (*vectors.Matching, error) {
	matching, err := lexicon.Match(from, to, l.Order)
	if err == nil && matching.Swapped && l.Order == vectors.DetectOrder {
		l.Reporter().Warnf("%s: reading the first column as %s and the second as %s; --lexicon-order overrides this", lexicon.Path, to.Language, from.Language)
	}
	return matching, err
}

// Describe records an input, with a checksum of what content writes.
func Describe(role, path string, content func(io.Writer) error) model.Input {
	sum := crc32.New(crc32.MakeTable(crc32.Castagnoli))
	_ = content(sum) // a hash takes everything
	return model.Input{Role: role, Name: filepath.Base(path), Checksum: fmt.Sprintf("crc32c:%08x", sum.Sum32())}
}
