package job

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/sparselex/sparselex/align"
	"github.com/sparselex/sparselex/internal/checkpoint"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/sgd"
	"github.com/sparselex/sparselex/solver"
)

// Trained turns a result of sgd.Train into a language of a model.
func Trained(name string, e *sgd.Embedding, o sgd.Options, seconds float64) *Language {
	t := &model.Training{
		Model: string(o.Model), Update: string(o.Update), Window: o.Window, Negative: o.Negative,
		Epochs: o.Epochs, MinCount: o.MinCount, Sample: o.Sample, Rate: o.Rate, Seed: o.Seed,
	}
	if o.Subwords {
		t.MinN, t.MaxN, t.Buckets = o.MinN, o.MaxN, o.Buckets
	}
	record := &model.Language{
		Settings: model.Settings{Preprocess: []align.Step{}, Training: t}, Tokenizer: o.Tokenizer,
		Statistics: model.Statistics{Tokens: e.Tokens, Seconds: seconds, StageSeconds: map[string]float64{"train": seconds}},
	}
	for _, path := range slices.Sorted(maps.Keys(e.Checksums)) {
		record.Inputs = append(record.Inputs, model.Input{Role: "text", Name: filepath.Base(path), Checksum: fmt.Sprintf("tokens:%08x", e.Checksums[path])})
	}
	return &Language{Name: name, Record: record, Arrays: model.Arrays{Words: e.Words, Vectors: e.Vectors, Contexts: e.Contexts}}
}

// TrainingIdentity describes a run of sgd.Train, for its checkpoints.
func TrainingIdentity(corpus sgd.Corpus, o sgd.Options) (checkpoint.Identity, error) {
	run := checkpoint.Settings("--model", o.Model, "--update", o.Update, "--dim", o.Dim, "--window", o.Window, "--negative", o.Negative,
		"--epochs", o.Epochs, "--min-count", o.MinCount, "--sample", o.Sample, "--rate", o.Rate, "--tokenize", o.Tokenizer,
		"--subwords", o.Subwords, "--min-n", o.MinN, "--max-n", o.MaxN, "--buckets", o.Buckets, "--seed", o.Seed)
	texts, known := slices.Clone(corpus.Texts), map[string]string{}
	for _, pair := range corpus.Pairs {
		texts = append(texts, pair[:]...)
	}
	for i, text := range texts {
		name := fmt.Sprintf("text %d (%s)", i+1, text.Language)
		if run[name] = known[text.Path]; run[name] == "" {
			if err := run.AddFile(name, text.Path); err != nil {
				return nil, err
			}
			known[text.Path] = run[name]
		}
	}
	return run, nil
}

// LearningIdentity describes the options of solver.Learn, for its checkpoints.
func LearningIdentity(o solver.LearnOptions) checkpoint.Identity {
	run := checkpoint.Settings("--lambda", o.Lambda, "--lambda2", o.Lambda2, "--signed", o.Signed, "--solver", o.Method,
		"--atoms", o.Atoms, "--batches", o.Batches, "--batch-size", o.BatchSize, "--seed", o.Seed)
	if o.Initial != nil {
		run.With("--initial", Describe("", "", o.Initial.WriteNPY).Checksum)
	}
	return run
}
