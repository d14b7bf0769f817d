package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/sparselex/sparselex/align"
	"github.com/sparselex/sparselex/internal/formats/files"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/option"
	"github.com/sparselex/sparselex/vectors"
)

// Loader reads languages, and pairs them with the source.
type Loader struct {
	model.BuildOptions
	Threads int
	From    *model.Model // if not nil, vectors are read from it
	// Labelled keeps every row in its place, whatever its word. Rows without words get their numbers.
	Labelled bool

	lexicons    map[string]*vectors.Lexicon
	centerZeros bool // as the older model that is being extended did
}

// Inputs turns the names of files into inputs.
func Inputs(named ...vectors.Files) []vectors.Language {
	inputs := make([]vectors.Language, len(named))
	for i, f := range named {
		inputs[i] = vectors.Language{Name: f.Language, SetPath: f.Vectors, LexiconPath: f.Lexicon}
	}
	return inputs
}

// Reporter returns the loader's callbacks.
func (l *Loader) Reporter() Reporter { return Reporter{l.Warn, l.Progress} }

// Prepare checks the settings and every path, and reads the lexicons, so that a
// fault in the last language shows before work starts on the first.
func (l *Loader) Prepare(inputs ...vectors.Language) error {
	problems := []error{align.CheckSteps(l.Preprocess), parallel.CheckThreads(l.Threads), option.AtLeast("max-words", l.MaxWords, 0), option.AtLeast("max-pairs", l.MaxPairs, 0)}
	l.lexicons = map[string]*vectors.Lexicon{}
	var names []string
	for _, input := range inputs {
		if input.Set == nil && l.From == nil {
			problems = append(problems, files.CheckInput(input.SetPath))
		}
		lexicon, err := l.lexiconOf(input)
		l.lexicons[input.Name] = lexicon
		names, problems = append(names, input.Name), append(problems, err)
	}
	return errors.Join(append(problems, model.CheckNames(names...))...)
}

func (l *Loader) lexiconOf(input vectors.Language) (*vectors.Lexicon, error) {
	switch {
	case input.Lexicon != nil && input.Lexicon.Path == "":
		named := *input.Lexicon
		named.Path = "the lexicon of " + input.Name
		return &named, nil
	case input.Lexicon != nil || input.LexiconPath == "":
		return input.Lexicon, nil
	}
	return vectors.ReadLexicon(input.LexiconPath, l.Warn)
}

// Load reads and preprocesses a language's vectors.
func (l *Loader) Load(ctx context.Context, input vectors.Language) (*Language, error) {
	record := &model.Language{Settings: model.Settings{Preprocess: l.Preprocess, MaxWords: l.MaxWords}}
	defer Time(&record.Statistics, "read")()
	set, err := l.read(ctx, input)
	if err != nil {
		return nil, err
	}
	var subwords *vectors.Subwords
	if l.From != nil {
		from := l.From.Languages[input.Name]
		input.SetPath, record.Tokenizer = l.From.Path, from.Tokenizer
		if len(from.Settings.Preprocess) == 0 && from.Settings.Map == "" { // or its n-grams are not in the space of its vectors
			if subwords, err = l.From.Subwords(input.Name); err != nil {
				return nil, err
			}
		}
	}
	record.Settings.KeepZeros = !l.centerZeros && slices.Contains(l.Preprocess, align.Center)
	if set.Words == nil {
		set.Words = rowNumbers(set.Rows.Rows)
	}
	record.Inputs = []model.Input{DescribeVectors(input.SetPath, set.Words, set.Rows)}
	preprocessing := align.Preprocessing{Steps: l.Preprocess, KeepZeros: record.Settings.KeepZeros, Threads: l.Threads}
	if err := preprocessing.Fit(set.Rows); err != nil {
		return nil, err
	}
	record.Means = preprocessing.Means
	return &Language{Name: input.Name, Arrays: model.Arrays{Words: set.Words, Vectors: set.Rows, Subwords: subwords}, Record: record}, nil
}

func (l *Loader) read(ctx context.Context, input vectors.Language) (*vectors.Set, error) {
	if l.From != nil {
		return l.borrow(input.Name)
	}
	set, err := input.Read(ctx, vectors.ReadOptions{
		MaxWords: l.MaxWords, Labels: l.Labelled, Threads: l.Threads, Warn: l.Warn, Progress: l.Reporter().Stage(input.Name, "reading"),
	})
	switch {
	case err != nil || set.Words != nil || l.Labelled:
		return set, err
	case input.Set != nil:
		return nil, fmt.Errorf("the vectors of %s have no words; give one for each row", input.Name)
	}
	return nil, fmt.Errorf("%s has no words; start each line of text with its word, or for .npy put them in %s, one a line", input.SetPath, vectors.WordsPath(input.SetPath))
}

func (l *Loader) borrow(name string) (*vectors.Set, error) {
	words, err := l.From.Words(name)
	rows, rowsErr := l.From.Vectors(name)
	if err := cmp.Or(err, rowsErr); err != nil {
		return nil, err
	}
	n := min(len(words), cmp.Or(l.MaxWords, len(words)))
	return &vectors.Set{Words: words[:n], Rows: rows.RowRange(0, n)}, nil
}

func rowNumbers(n int) []string {
	numbers := make([]string, n)
	for i := range numbers {
		numbers[i] = strconv.Itoa(i)
	}
	return numbers
}
