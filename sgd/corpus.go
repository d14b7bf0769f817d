package sgd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/sparselex/sparselex/internal/corpus"
	"github.com/sparselex/sparselex/internal/files"
	"github.com/sparselex/sparselex/matrix"
)

// Text is a file with one sentence a line, plain or compressed, or sentences in memory. A sentence may be of any length.
type Text struct {
	Language, Path string
	// Rename, if not nil, replaces each word of the text. Words that get one name share one vector.
	Rename func(word string) string
	// Sentences, if not nil, stand in for the file. Path then only names them, and may be empty.
	Sentences []string
}

// Corpus is all the text of a run. Every file, even if it is named many times,
// is counted once, and gets its monolingual loss once an epoch.
type Corpus struct {
	Texts []Text
	// Pairs are translations of each other, line by line. They get both cross-lingual losses.
	Pairs [][2]Text
	// Fixed holds languages that are trained already. The others are trained against them, and they do not change.
	Fixed map[string]*Embedding
}

// Embedding is one language's result.
type Embedding struct {
	Words             []string // the most frequent first
	Vectors, Contexts *matrix.Dense
	Tokens            int64             // in its texts
	Checksums         map[string]uint32 // of each text's words and line ends, by path
}

func (t Text) same(other Text) bool {
	if t.Sentences != nil || other.Sentences != nil {
		return t.Language == other.Language && slices.Equal(t.Sentences, other.Sentences)
	}
	return t.Language == other.Language && (t.Path == other.Path || files.Same(t.Path, other.Path))
}

func (t Text) open() (*files.Source, error) {
	if t.Sentences == nil {
		return files.Open(t.Path)
	}
	var text strings.Builder
	for _, sentence := range t.Sentences {
		text.WriteString(strings.ReplaceAll(sentence, "\n", " "))
		text.WriteByte('\n')
	}
	return files.Held(cmp.Or(t.Path, "the text of "+t.Language), text.String()), nil
}

// distinct lists each file once.
func (c Corpus) distinct() (texts []Text) {
	all := slices.Clone(c.Texts)
	for _, pair := range c.Pairs {
		all = append(all, pair[:]...)
	}
	for _, text := range all {
		if !slices.ContainsFunc(texts, text.same) {
			texts = append(texts, text)
		}
	}
	return texts
}

// Check reports every file that cannot be read, and any other fault that shows without reading one.
func (c Corpus) Check() error {
	texts := c.distinct()
	if len(texts) == 0 {
		return errors.New("the corpus has no texts")
	}
	var problems []error
	for _, text := range texts {
		if text.Sentences == nil {
			problems = append(problems, files.CheckInput(text.Path))
		}
	}
	for _, pair := range c.Pairs {
		if pair[0].Sentences == nil && pair[1].Sentences == nil && files.Same(pair[0].Path, pair[1].Path) {
			problems = append(problems, fmt.Errorf("%s is named as both the %s and the %s side of a pair; give each its own file", pair[0].Path, pair[0].Language, pair[1].Language))
		}
	}
	return errors.Join(problems...)
}

func (t *trainer) tokenize(ctx context.Context, text Text, vocabulary *corpus.Vocabulary) (*corpus.Text, error) {
	source, err := text.open()
	if err != nil {
		return nil, err
	}
	defer source.Close()
	return t.cache.Add(ctx, source, vocabulary, func(done, total int) { t.report(Progress{Reading: source.Path, Done: done, Total: total}) })
}

// load tokenises the corpus, and sets up the languages and the schedule.
func (t *trainer) load(ctx context.Context, c Corpus) error {
	texts, byName := c.distinct(), map[string]*language{}
	for _, text := range texts {
		l := byName[text.Language]
		if l == nil {
			l = &language{name: text.Language, vocabulary: &corpus.Vocabulary{}}
			byName[l.name], t.languages = l, append(t.languages, l)
		}
		l.vocabulary.Rename = text.Rename
		cached, err := t.tokenize(ctx, text, l.vocabulary)
		if err != nil {
			return err
		}
		l.texts = append(l.texts, cached)
		t.texts = append(t.texts, cached)
		if c.Fixed[l.name] == nil {
			t.schedule.add(&stream{texts: [2]*corpus.Text{cached}, languages: [2]*language{l}})
		}
	}
	for _, pair := range c.Pairs {
		s := &stream{}
		for side, text := range pair {
			s.texts[side], s.languages[side] = t.texts[slices.IndexFunc(texts, text.same)], byName[text.Language]
		}
		if err := corpus.CheckAligned(s.texts[0], s.texts[1]); err != nil {
			return err
		}
		if !slices.ContainsFunc(t.schedule.streams, func(other *stream) bool {
			return slices.Contains(other.texts[:], s.texts[0]) && slices.Contains(other.texts[:], s.texts[1])
		}) {
			t.schedule.add(s)
			if err := t.cache.CheckShift(s.texts[0], s.texts[1]); err != nil {
				return err
			}
		}
	}
	rng := rand.New(rand.NewPCG(t.opts.Seed, 0))
	for _, l := range t.languages {
		if err := l.prepare(t.opts, c.Fixed[l.name], rng); err != nil {
			return err
		}
	}
	return nil
}
