package sgd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/sparselex/sparselex/internal/formats/files"
	"github.com/sparselex/sparselex/internal/text/corpus"
	"github.com/sparselex/sparselex/internal/text/corpus/bitext"
	"github.com/sparselex/sparselex/internal/text/tokenize"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/vectors"
)

// Text is one language's sentences, of any length: in memory, or in a file that may be compressed. The file has a sentence
// a line, or is TMX, JSON lines or a zip archive in Moses's layout. Both sides of a pair may name one file, which may then have columns.
type Text struct {
	Language, Path string
	// Rename, if not nil, replaces each word of the text. Words that get one name share one vector.
	// The text's negatives are then drawn from its own words, or training would learn to tell it from the others.
	Rename func(word string) string
	// Sentences, if not nil, stand in for the file. Path then only names them, and may be empty.
	Sentences []string
	// Columns has the language of each column of the file. If it is nil, a header or the file's name must tell.
	Columns []string
}

// Corpus is all the text of a run. Every file, even if it is named many times,
// is counted once, and gets its monolingual loss once an epoch.
type Corpus struct {
	Texts []Text
	// Pairs are translations of each other, line by line. They get both cross-lingual losses.
	Pairs [][2]Text
	// Fixed holds languages that are trained already. The others are trained against them, and they do not change.
	Fixed map[string]*Embedding
	// Pivot is the language that Options.Links moves the others towards, as it does towards those that are fixed.
	Pivot string
}

// Embedding is one language's result.
type Embedding struct {
	Words             []string // the most frequent first
	Vectors, Contexts *matrix.Dense
	Tokens            int64             // in its texts
	Checksums         map[string]uint32 // of each text's words and line ends, by path
	Counts            []int64           // of each word in its texts
	Mean              []float32         // that was taken off the vectors after training, or nil
	Subwords          *vectors.Subwords // nil without Options.Subwords
}

func (t Text) same(other Text) bool {
	if t.Sentences != nil || other.Sentences != nil {
		return t.Language == other.Language && slices.Equal(t.Sentences, other.Sentences)
	}
	return t.Language == other.Language && (t.Path == other.Path || files.Same(t.Path, other.Path))
}

// partner returns the other language of a pair whose sides are both in the text's file, if there is one.
func (c Corpus) partner(t Text) string {
	for _, pair := range c.Pairs {
		if side := slices.IndexFunc(pair[:], t.same); side >= 0 && inOneFile(pair) {
			return pair[1-side].Language
		}
	}
	return ""
}

func inOneFile(pair [2]Text) bool {
	return pair[0].Sentences == nil && pair[1].Sentences == nil && files.Same(pair[0].Path, pair[1].Path)
}

// open takes any file for plain text if asIs is set.
func (t Text) open(partner string, asIs bool) (*bitext.Text, error) {
	if t.Sentences == nil && asIs {
		source, err := files.Open(t.Path)
		if err != nil {
			return nil, err
		}
		return bitext.Plain(source), nil
	}
	if t.Sentences == nil {
		return bitext.Open(t.Path, bitext.Side{Language: t.Language, Partner: partner, Columns: t.Columns})
	}
	return bitext.Lines(cmp.Or(t.Path, "the text of "+t.Language), t.Sentences), nil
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
		if inOneFile(pair) && files.IsPipe(pair[0].Path) {
			problems = append(problems, fmt.Errorf("%s is a pipe, but would be read twice, for %s and for %s; name a file, which may be compressed", pair[0].Path, pair[0].Language, pair[1].Language))
		}
	}
	return errors.Join(problems...)
}

func (t *trainer) tokenize(ctx context.Context, c Corpus, text Text, vocabulary *corpus.Vocabulary) (*corpus.Text, error) {
	// A run that an earlier release began must meet the words that it met then.
	t.cache.Phrases = t.opts.Tokenizer == tokenize.Latest && t.cache.Tokenizer != tokenize.Words
	source, err := text.open(c.partner(text), t.cache.Phrases)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	return t.cache.Add(ctx, source, vocabulary, func(done, total int) { t.report(Progress{Reading: source.Name, Done: done, Total: total}) })
}

// load tokenises the corpus, and sets up the languages and the schedule.
func (t *trainer) load(ctx context.Context, c Corpus) (err error) {
	texts, byName := c.distinct(), map[string]*language{}
	cached, ownCounts := make([]*corpus.Text, len(texts)), make([][]corpus.Count, len(texts))
	for i, text := range texts {
		l := byName[text.Language]
		if l == nil {
			l = &language{name: text.Language, vocabulary: &corpus.Vocabulary{}}
			byName[l.name], t.languages = l, append(t.languages, l)
		}
		var before []int64
		if l.vocabulary.Rename = text.Rename; text.Rename != nil {
			before = slices.Clone(l.vocabulary.Counts)
		}
		if cached[i], err = t.tokenize(ctx, c, text, l.vocabulary); err != nil {
			return err
		}
		l.texts, l.tokens = append(l.texts, cached[i]), l.tokens+cached[i].Tokens
		if text.Rename != nil {
			ownCounts[i] = l.vocabulary.Since(before)
		}
	}
	rng := rand.New(rand.NewPCG(t.opts.Seed, 0))
	for _, l := range t.languages {
		if err := l.prepare(t.opts, c.Fixed[l.name], rng); err != nil {
			return err
		}
	}
	for i, text := range texts {
		if l := byName[text.Language]; !l.fixed {
			t.enter(stream{texts: [2]*corpus.Text{cached[i]}, languages: [2]*language{l}, own: l.negativesAmong(ownCounts[i])}, l.tokens)
		}
	}
	for _, pair := range c.Pairs {
		s := &stream{}
		for side, text := range pair {
			s.texts[side], s.languages[side] = cached[slices.IndexFunc(texts, text.same)], byName[text.Language]
		}
		if err := corpus.CheckAligned(s.texts[0], s.texts[1]); err != nil {
			return err
		}
		if !slices.ContainsFunc(t.pairs, func(other *stream) bool {
			return slices.Contains(other.texts[:], s.texts[0]) && slices.Contains(other.texts[:], s.texts[1])
		}) {
			if err := errors.Join(t.cache.CheckShift(s.texts[0], s.texts[1]), s.chooseProbes(t.cache, t.opts.longestPair())); err != nil {
				return err
			}
			t.pairs = append(t.pairs, s)
			t.enter(*s, min(s.texts[0].Tokens, s.texts[1].Tokens))
		}
	}
	if t.opts.Links > 0 {
		t.moving, err = t.align(ctx, c.Pivot)
	}
	return err
}
