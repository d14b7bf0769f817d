package baseline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/sparselex/sparselex/checkpoint"
	"github.com/sparselex/sparselex/internal/run/job"
	tokens "github.com/sparselex/sparselex/internal/text/corpus"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/sgd"
	"github.com/sparselex/sparselex/vectors"
)

const clusterMethod = "multicluster"

// FitMultiCluster is the method of Ammar et al. (2016), and returns a model in memory. Words that lexicons
// link, directly or through a few others, are trained as one word. Each target has a lexicon with the source, by its language.
func FitMultiCluster(ctx context.Context, source sgd.Text, targets []sgd.Text, lexicons map[string]*vectors.Lexicon, opts sgd.Options) (*model.Model, error) {
	texts := append([]sgd.Text{source}, targets...)
	if err := checkClustering(texts, opts); err != nil {
		return nil, err
	}
	languages, err := cluster(ctx, texts, lexicons, mostSourceWords(len(targets)), opts)
	if err != nil {
		return nil, err
	}
	return job.Hold(model.Manifest{Method: clusterMethod, Source: source.Language, Aligned: true}, languages...)
}

// cluster takes the source's text first.
func cluster(ctx context.Context, texts []sgd.Text, lexicons map[string]*vectors.Lexicon, most int, opts sgd.Options) ([]*job.Language, error) {
	tokenizer, err := tokens.ChooseTokenizer(opts.Tokenizer, opts.Checkpoints)
	if err != nil {
		return nil, err
	}
	links, source := clusters{map[string]string{}, map[string]int{}, most}, texts[0].Language
	for _, target := range texts[1:] {
		if lexicons[target.Language] == nil {
			return nil, noLexicon(target.Language, source)
		}
		links.join(lexicons[target.Language], target.Language, source, tokenizer)
	}
	return links.train(ctx, texts, opts, tokenizer)
}

func noLexicon(target, source string) error {
	return fmt.Errorf("%s has no lexicon, so nothing would tie it to %s; give it one", target, source)
}

func languagesOf(texts []sgd.Text) (names []string) {
	for _, text := range texts {
		names = append(names, text.Language)
	}
	return names
}

func checkClustering(texts []sgd.Text, opts sgd.Options) error {
	if opts.Subwords {
		return errors.New("a cluster has no spelling, so multiCluster cannot use subwords; leave them out")
	}
	return errors.Join(opts.Check(), sgd.Corpus{Texts: texts}.Check(), model.CheckNames(languagesOf(texts)...))
}

// ClusterInput names one language's text, and its lexicon with the source. The source has no lexicon.
type ClusterInput struct{ Language, Text, Lexicon string }

// ClusterOptions configure MultiCluster. Start from sgd.DefaultOptions.
type ClusterOptions struct {
	sgd.Options
	Force, Resume bool // as in model.BuildOptions
}

// MultiCluster is FitMultiCluster from files to a model at path.
func MultiCluster(ctx context.Context, path string, source ClusterInput, targets []ClusterInput, opts ClusterOptions) (*model.Model, error) {
	var texts []sgd.Text
	for _, input := range append([]ClusterInput{source}, targets...) {
		texts = append(texts, sgd.Text{Language: input.Language, Path: input.Text})
	}
	if err := checkClustering(texts, opts.Options); err != nil {
		return nil, err
	}
	run, err := job.TrainingIdentity(sgd.Corpus{Texts: texts}, opts.Options)
	if err != nil {
		return nil, err
	}
	lexicons, err := readLexicons(source.Language, targets, run, opts.Warn)
	if err != nil {
		return nil, err
	}
	const limit = "the limit on a cluster"
	build, most := model.BuildOptions{Force: opts.Force, Resume: opts.Resume, Warn: opts.Warn}, mostSourceWords(len(targets))
	if resumed := job.ResumedRun(path, build); resumed != nil && cmp.Or(resumed[limit], "0") == "0" { // it began when there was none
		most = 0
	}
	header := model.Manifest{Method: clusterMethod, Source: source.Language, Aligned: true, Run: run.With("the method", clusterMethod, limit, most)}
	builder, err := model.Create(ctx, path, header, build)
	if err != nil {
		return nil, err
	}
	defer builder.Close()
	if builder.HasAllOrNone(languagesOf(texts)) {
		return builder.Commit()
	}
	opts.Checkpoints, opts.CacheDir = builder.Checkpoints(), cmp.Or(opts.CacheDir, filepath.Dir(filepath.Clean(builder.Path)))
	languages, err := cluster(ctx, texts, lexicons, most, opts.Options)
	if err != nil {
		return nil, err
	}
	return job.Finish(builder, languages...)
}

// readLexicons adds them to the run's identity too.
func readLexicons(source string, targets []ClusterInput, run checkpoint.Identity, warn func(string)) (map[string]*vectors.Lexicon, error) {
	lexicons := map[string]*vectors.Lexicon{}
	for _, target := range targets {
		if target.Lexicon == "" {
			return nil, noLexicon(target.Language, source)
		}
		lexicon, err := vectors.ReadLexicon(target.Lexicon, warn)
		if err != nil {
			return nil, err
		}
		if err := run.AddFile("the lexicon of "+target.Language, target.Lexicon); err != nil {
			return nil, err
		}
		lexicons[target.Language] = lexicon
	}
	return lexicons, nil
}
