package flags

import (
	"path/filepath"

	"github.com/sparselex/sparselex/sgd"
	"github.com/sparselex/sparselex/transgram"
)

// Training holds the settings of every method that trains on text.
type Training struct {
	Model    sgd.Model  `help:"The loss within a language: skipgram or cbow." enum:"skipgram,cbow" default:"${model}"`
	Update   sgd.Update `help:"block, or pairwise, which is the update as published and is slower." enum:"block,pairwise" default:"${update}"`
	Dim      int        `help:"Dimensions of a vector." default:"${dim}"`
	Window   int        `help:"The most neighbours on each side of a word." default:"${window}"`
	Negative int        `help:"Negatives for each positive pair." default:"${negative}"`
	Epochs   int        `help:"Passes over the text." default:"${epochs}"`
	MinCount int        `help:"Leave out words that occur less often." default:"${min_count}"`
	Sample   float64    `help:"Thin out words that are more frequent than this share. 0 keeps all." default:"${sample}"`
	Rate     float64    `help:"The first learning rate." default:"${rate}"`
	Tokenize string     `help:"words: runs of letters, marks and digits, in lower case. space: the text is split already." enum:"words,space" default:"${tokenize}"`
	Subwords bool       `help:"Build each word from its character n-grams, as fastText does, and keep those for unseen words."`
	MinN     int        `help:"The shortest n-gram." default:"${min_n}"`
	MaxN     int        `help:"The longest n-gram." default:"${max_n}"`
	Buckets  int        `help:"How many rows the n-grams are hashed into." default:"${buckets}"`
	CacheDir string     `placeholder:"FOLDER" help:"Where to keep the tokens while training, about 2 bytes each (default: beside the output)."`
	Seeded
}

// Options leaves it to the method to check them.
func (f Training) Options(call Call) sgd.Options {
	opts := sgd.Options{
		Model: f.Model, Update: f.Update, Dim: f.Dim, Window: f.Window, Negative: f.Negative, Epochs: f.Epochs, MinCount: f.MinCount,
		Sample: f.Sample, Rate: f.Rate, Tokenizer: f.Tokenize, Subwords: f.Subwords, MinN: f.MinN, MaxN: f.MaxN, Buckets: f.Buckets,
		Seed: f.Seed, Threads: call.Threads, CacheDir: f.CacheDir, Warn: call.Warn,
	}
	if call.Progress != nil {
		opts.Progress = func(p sgd.Progress) { call.Progress("", Stage(p), p.Done, p.Total) }
	}
	return opts
}

// Stage says what a run on text is doing.
func Stage(p sgd.Progress) string {
	switch {
	case p.Reading != "":
		return "reading " + filepath.Base(p.Reading)
	case p.Aligning != "":
		return "linking " + p.Aligning
	}
	return "training"
}

// Transgram holds the settings of transgram.
type Transgram struct {
	Preset   string  `help:"aligned: --links ${transgram_links}, --diagonal ${transgram_diagonal}, and more passes over a small text unless --epochs is given. paper: as published, with --dim 40. Other flags override it." enum:"paper,aligned" default:"aligned"`
	Diagonal float64 `placeholder:"C" help:"Weight a pair of words by exp(−C·gap), for the gap between their places in the two sentences. 0 weights all alike."`
	Links    float64 `placeholder:"SHARE" help:"Move each word this share of the way, from 0 to 1, to the translations that a word aligner finds. 0 runs no aligner."`
	Training `set:"dim=${transgram_dim}"`
}

// Options checks them.
func (f Transgram) Options(call Call, replacing Replacing) (transgram.Options, error) {
	chosen := transgram.DefaultOptions()
	if f.Preset == "paper" {
		chosen = transgram.PaperOptions()
	}
	preset(call, "dim", &f.Dim, chosen.Dim)
	preset(call, "diagonal", &f.Diagonal, chosen.Diagonal)
	preset(call, "links", &f.Links, chosen.Links)
	opts := transgram.Options{Options: f.Training.Options(call), Force: replacing.Force, Resume: replacing.Resume}
	opts.Diagonal, opts.Links, opts.ScaleEpochs = f.Diagonal, f.Links, chosen.ScaleEpochs && !call.Given["epochs"]
	return opts, opts.Check()
}
