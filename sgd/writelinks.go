package sgd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/internal/text/corpus"
	"github.com/sparselex/sparselex/internal/text/tokenize"
	"github.com/sparselex/sparselex/option"
	"github.com/sparselex/sparselex/sgd/internal/aligner"
)

// LinkOptions configure WriteLinks. Start from DefaultLinkOptions. Those that Options has too mean the same.
type LinkOptions struct {
	// Tokenizer says what the places count. Under "space", tokens are still compared without case and outer punctuation.
	Tokenizer string
	Threshold float64 // two words are linked if the mean probability of that, over both directions, is higher
	Threads   int
	CacheDir  string
	Warn      func(message string)
	Progress  func(Progress)
}

// DefaultLinkOptions counts places as other aligners do, between spaces.
func DefaultLinkOptions() LinkOptions {
	return LinkOptions{Tokenizer: tokenize.Space.Option(), Threshold: 0.5, Threads: parallel.DefaultThreads()}
}

// Check reports what is wrong with the options, if anything.
func (o LinkOptions) Check() error {
	_, err := tokenize.FromOption(o.Tokenizer)
	if !(o.Threshold > 0 && o.Threshold < 1) {
		err = errors.Join(err, option.Errorf("{threshold} is %v; it must be between 0 and 1", o.Threshold))
	}
	return errors.Join(err, parallel.CheckThreads(o.Threads))
}

// LinkResult counts the lines and the links that were written. Long pairs, of over 6,000 words on a side, get an empty line.
type LinkResult struct{ Pairs, Links, LongPairs int }

// WriteLinks runs the word aligner of Options.Links alone. For each line of the texts it writes one such as "0-0 1-2",
// which links places in the first text's sentence to places in the second's. The result is the same on any number of threads.
func WriteLinks(ctx context.Context, w io.Writer, pair [2]Text, opts LinkOptions) (LinkResult, error) {
	c := Corpus{Pairs: [][2]Text{pair}}
	if err := errors.Join(opts.Check(), c.Check()); err != nil {
		return LinkResult{}, err
	}
	tokenizer, _ := tokenize.FromOption(opts.Tokenizer)
	t := &trainer{
		opts:  Options{Tokenizer: opts.Tokenizer, Progress: opts.Progress},
		cache: &corpus.Cache{Tokenizer: tokenizer, Threads: opts.Threads, Warn: opts.Warn, Places: true},
	}
	if err := t.cache.Open(opts.CacheDir); err != nil {
		return LinkResult{}, err
	}
	defer t.cache.Close()
	text := aligner.Bitext{Cache: t.cache, Pairs: make([][2]*corpus.Text, 1)}
	for side := range pair {
		vocabulary := &corpus.Vocabulary{Rename: bare}
		cached, err := t.tokenize(ctx, c, pair[side], vocabulary)
		if err != nil {
			return LinkResult{}, err
		}
		text.Pairs[0][side], text.Words[side] = cached, len(vocabulary.Words)
	}
	texts := text.Pairs[0]
	if err := corpus.CheckAligned(texts[0], texts[1]); err != nil {
		return LinkResult{}, err
	}
	if err := t.cache.CheckShift(texts[0], texts[1]); err != nil {
		return LinkResult{}, err
	}
	name := pair[0].Language + "-" + pair[1].Language
	model, err := aligner.Train(ctx, text, aligner.Rounds, opts.Threads, t.aligning(name))
	if err != nil {
		return LinkResult{}, err
	}
	sum, err := model.WriteLinks(ctx, w, t.cache, texts, float32(opts.Threshold), opts.Threads, t.aligning(name+" line by line"))
	if sum.LongPairs > 0 && opts.Warn != nil {
		opts.Warn(fmt.Sprintf("%d sentence pairs have more than %d words on a side, and got no links; split them into sentences", sum.LongPairs, aligner.MaxWords))
	}
	return LinkResult(sum), err
}

// bare returns the words of a token, so that "King," counts as "king". Punctuation alone stays as it is.
func bare(token string) string {
	if words := tokenize.Words.Split(token); words != nil {
		return strings.Join(words, " ")
	}
	return token
}
