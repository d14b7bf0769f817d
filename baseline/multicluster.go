package baseline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sparselex/sparselex/internal/checkpoint"
	tokens "github.com/sparselex/sparselex/internal/corpus"
	"github.com/sparselex/sparselex/internal/job"
	"github.com/sparselex/sparselex/internal/tokenize"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/sgd"
	"github.com/sparselex/sparselex/vectors"
)

// ClusterInput names one language's text, and its lexicon with the source. The source has no lexicon.
type ClusterInput struct{ Language, Text, Lexicon string }

// ClusterOptions configure MultiCluster. Start from sgd.DefaultOptions.
type ClusterOptions struct {
	sgd.Options
	Force, Resume bool // as in model.BuildOptions
}

// MultiCluster builds a model at path by the method of Ammar et al. (2016).
// Words that lexicons link, directly or through others, are trained as one word.
func MultiCluster(ctx context.Context, path string, source ClusterInput, targets []ClusterInput, opts ClusterOptions) (*model.Model, error) {
	inputs := append([]ClusterInput{source}, targets...)
	var names []string
	var corpus sgd.Corpus
	for _, input := range inputs {
		names, corpus.Texts = append(names, input.Language), append(corpus.Texts, sgd.Text{Language: input.Language, Path: input.Text})
	}
	if opts.Subwords {
		return nil, errors.New("a cluster has no spelling, so multiCluster cannot use subwords; leave them out")
	}
	if err := errors.Join(opts.Check(), corpus.Check(), model.CheckNames(names...)); err != nil {
		return nil, err
	}
	run, err := job.TrainingIdentity(corpus, opts.Options)
	if err != nil {
		return nil, err
	}
	lexicons := make([]*vectors.Lexicon, len(targets))
	for i, target := range targets {
		if target.Lexicon == "" {
			return nil, fmt.Errorf("%s has no lexicon, so nothing would tie it to %s; give it one", target.Language, source.Language)
		}
		if lexicons[i], err = vectors.ReadLexicon(target.Lexicon, opts.Warn); err != nil {
			return nil, err
		}
		if err := run.AddFile("the lexicon of "+target.Language, target.Lexicon); err != nil {
			return nil, err
		}
	}
	header := model.Manifest{Method: "multicluster", Source: source.Language, Aligned: true, Run: run.With("the method", "multicluster")}
	builder, err := model.Create(ctx, path, header, model.BuildOptions{Force: opts.Force, Resume: opts.Resume, Warn: opts.Warn})
	if err != nil {
		return nil, err
	}
	defer builder.Close()
	if builder.HasAllOrNone(names) {
		return builder.Commit()
	}
	tokenizer, err := tokens.ChooseTokenizer(opts.Tokenizer, checkpoint.From(builder.Context()))
	if err != nil {
		return nil, err
	}
	links := clusters{}
	for i, target := range targets {
		links.join(lexicons[i], target.Language, source.Language, tokenizer)
	}
	opts.CacheDir = cmp.Or(opts.CacheDir, filepath.Dir(filepath.Clean(builder.Path)))
	if err := links.train(builder, corpus, opts.Options, tokenizer); err != nil {
		return nil, err
	}
	return builder.Commit()
}

// clusters is a union-find forest over words with a prefix, as in "en:dog". A root is not a key.
type clusters map[string]string

func (c clusters) root(word string) string {
	root := word
	for c[root] != "" {
		root = c[root]
	}
	for word != root {
		word, c[word] = c[word], root
	}
	return root
}

// join merges the clusters of each pair's words, spelled as the tokenizer spells them.
func (c clusters) join(lexicon *vectors.Lexicon, target, source string, tokenizer tokenize.Tokenizer) {
	name := func(language, word string) string { return language + ":" + tokenizer.Normalize(word) }
	for _, entry := range lexicon.Entries {
		if lexicon.LeftLanguage == source {
			entry.Left, entry.Right = entry.Right, entry.Left
		}
		if a, b := c.root(name(target, entry.Left)), c.root(name(source, entry.Right)); a != b {
			c[a] = b
		}
	}
}

func (c clusters) train(builder *model.Builder, corpus sgd.Corpus, opts sgd.Options, tokenizer tokenize.Tokenizer) error {
	const together = "all"
	var lock sync.Mutex
	start, texts := time.Now(), slices.Clone(corpus.Texts)
	clusterOf := make([]map[string]string, len(texts)) // of the words that each text has
	for i, text := range texts {
		clusterOf[i] = map[string]string{}
		corpus.Texts[i].Language, corpus.Texts[i].Rename = together, func(word string) string {
			lock.Lock()
			defer lock.Unlock()
			cluster := c.root(text.Language + ":" + word)
			clusterOf[i][strings.Clone(word)] = cluster
			return cluster
		}
	}
	result, err := sgd.Train(builder.Context(), corpus, opts)
	if err != nil {
		return err
	}
	trained, seconds := result.Languages[together], time.Since(start).Seconds()/float64(len(texts))
	for i, text := range texts {
		embedding, linked := c.spread(trained, clusterOf[i], text.Language)
		if len(embedding.Words) == 0 {
			return fmt.Errorf("no word of %s is frequent enough; lower --min-count", text.Path)
		}
		if i > 0 && linked == 0 {
			return fmt.Errorf("no word of %s is in the first column of its lexicon; put the %s word first on each line", text.Path, text.Language)
		}
		embedding.Checksums = map[string]uint32{text.Path: trained.Checksums[text.Path]}
		language := job.Trained(text.Language, embedding, opts, seconds)
		language.Record.Tokenizer = string(tokenizer)
		if err := job.Put(builder, language); err != nil {
			return err
		}
	}
	return nil
}

// spread gives each word its cluster's vector, and counts the words that share one.
func (c clusters) spread(trained *sgd.Embedding, clusterOf map[string]string, language string) (embedding *sgd.Embedding, linked int) {
	members := map[string][]string{}
	for _, word := range slices.Sorted(maps.Keys(clusterOf)) {
		members[clusterOf[word]] = append(members[clusterOf[word]], word)
	}
	var words []string
	var rows []int
	for row, cluster := range trained.Words {
		for _, word := range members[cluster] {
			if words, rows = append(words, word), append(rows, row); c[language+":"+word] != "" {
				linked++
			}
		}
	}
	return &sgd.Embedding{Words: words, Vectors: trained.Vectors.Select(rows)}, linked
}
