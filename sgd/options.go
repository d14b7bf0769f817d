// Package sgd trains word vectors by negative sampling: skip-gram and CBOW
// (Mikolov et al. 2013), their subword forms (Bojanowski et al. 2017), and the
// cross-lingual losses of Trans-gram (Coulmance et al. 2015).
//
// Training is Hogwild (Niu et al. 2011). Workers read and write the rows of the
// word and context matrices without locks. Those races are intended: one can
// lose or delay a small update, and nothing else. There are no others, since each
// worker owns its generator and scratch space. A run repeats exactly on one thread only.
package sgd

import (
	"errors"
	"math"

	"github.com/sparselex/sparselex/checkpoint"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/internal/text/tokenize"
	"github.com/sparselex/sparselex/option"
)

// Model is the loss within one language.
type Model string

// The models.
const (
	SkipGram Model = "skipgram" // a word predicts each of its neighbours
	CBOW     Model = "cbow"     // the mean of its neighbours predicts a word
)

// Update is a way to follow the gradient. Both have the same expected step.
type Update string

// The updates.
const (
	// Block trains 16 words at once as matrix products, against negatives that they share.
	Block Update = "block"
	// Pairwise trains one pair at a time, each with its own negatives, as published.
	Pairwise Update = "pairwise"
)

// MaxSentence is the most words that one side of a sentence pair may have. A longer pair gets only its monolingual losses.
// With Options.Links, the limit is 6,000.
const MaxSentence = 1000

// maxDiagonal keeps the weights, and the steps that they scale, clear of subnormal numbers.
const maxDiagonal = 32

// Options configure Train. Start from DefaultOptions.
type Options struct {
	Model    Model
	Update   Update
	Dim      int
	Window   int // the most neighbours on each side; each word draws its own from 1 to Window
	Negative int // negatives for each positive pair
	Epochs   int
	MinCount int     // rarer words are left out
	Sample   float64 // words more frequent than this share are thinned out; 0 keeps all
	Rate     float64 // the first learning rate, which falls in a line towards 0
	// Diagonal, up to 32, makes words at like places in a sentence and its translation count for more:
	// a pair's weight falls as exp(−Diagonal·gap), where a whole sentence is a gap of 1. With 0, as published, all count alike.
	Diagonal float64
	// Links, from 0 to 1, is the share of the way that each word moves after training, towards the translations that a word
	// aligner finds for it. Above 0 also centres each language, holds pairs out for Result.Trials, and trains long pairs in pieces.
	Links float64
	// ScaleEpochs goes over a text of less than about a million words several times an epoch, and the smaller the more often.
	ScaleEpochs bool
	// Tokenizer is "words" (runs of letters, marks and digits, in lower case) or "space" (text that is split already).
	// "words" is the newest version, unless a resumed run began with another. "words1" to "words3" fix the version.
	Tokenizer string

	// With Subwords, a word is the mean of its own row and those of its
	// character n-grams, of MinN to MaxN characters, hashed into Buckets rows.
	Subwords            bool
	MinN, MaxN, Buckets int

	Seed        uint64
	Threads     int
	CacheDir    string            // where the tokens are kept during training; empty for the system's temporary folder
	Checkpoints *checkpoint.Store // may be nil

	Warn     func(message string) // may be nil
	Progress func(Progress)       // may be nil; called from one goroutine at a time
}

// Progress says how far a run is.
type Progress struct {
	Reading     string // the file that is being tokenised, or empty
	Aligning    string // the pair of languages whose words are being linked, or empty; both are empty during training
	Done, Total int
	// During training, the tokens of text so far, and the recent loss of one positive pair with its negatives.
	WordsPerSecond, Loss float64
}

// DefaultOptions returns word2vec's usual settings, and fastText's for subwords.
func DefaultOptions() Options {
	return Options{
		Model: SkipGram, Update: Block, Dim: 100, Window: 5, Negative: 5, Epochs: 5, MinCount: 5, Sample: 1e-3, Rate: 0.025,
		Tokenizer: tokenize.Latest, MinN: 3, MaxN: 6, Buckets: 2_000_000, Seed: 1, Threads: parallel.DefaultThreads(),
	}
}

// Check reports what is wrong with the options, if anything.
func (o Options) Check() error {
	_, unknownTokenizer := tokenize.FromOption(o.Tokenizer)
	problems := []error{
		unknownTokenizer, parallel.CheckThreads(o.Threads), option.Within("dim", o.Dim, 1, 1<<14), option.Within("window", o.Window, 1, 1000),
		option.Within("negative", o.Negative, 1, 1000), option.Within("epochs", o.Epochs, 1, 1_000_000), option.Within("min-count", o.MinCount, 0, math.MaxInt32),
		option.AtLeast("sample", o.Sample, 0), option.Within("diagonal", o.Diagonal, 0, maxDiagonal), option.Within("links", o.Links, 0, 1),
	}
	if o.Subwords {
		problems = append(problems, option.Within("min-n", o.MinN, 1, 32), option.Within("max-n", o.MaxN, o.MinN, 32), option.Within("buckets", o.Buckets, 1, 1<<30))
	}
	if o.Model != SkipGram && o.Model != CBOW || o.Update != Block && o.Update != Pairwise {
		problems = append(problems, option.Errorf("{model} (%q) must be skipgram or cbow, and {update} (%q) block or pairwise", o.Model, o.Update))
	}
	if !(o.Rate > 0) || math.IsInf(o.Rate, 0) {
		problems = append(problems, option.Errorf("{rate} is %v; it must be finite and above 0", o.Rate))
	}
	return errors.Join(problems...)
}
