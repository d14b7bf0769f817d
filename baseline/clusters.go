package baseline

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sparselex/sparselex/internal/run/job"
	"github.com/sparselex/sparselex/internal/text/tokenize"
	"github.com/sparselex/sparselex/option"
	"github.com/sparselex/sparselex/sgd"
	"github.com/sparselex/sparselex/vectors"
)

// clusters is a union-find forest over words with a prefix, as in "en:dog".
type clusters struct {
	parent      map[string]string // a root is not a key
	sourceWords map[string]int    // of each root
	most        int               // of those, or 0 for any number
}

// mostSourceWords limits a cluster. Each lexicon has ambiguous words, and twenty would chain nearly all words into one.
func mostSourceWords(lexicons int) int { return max(16/max(lexicons, 1), 1) }

func (c clusters) root(word string) string {
	root := word
	for c.parent[root] != "" {
		root = c.parent[root]
	}
	for word != root {
		word, c.parent[word] = c.parent[word], root
	}
	return root
}

// join merges the clusters of each pair's words, spelled as the tokenizer spells them, as far as the limit allows.
func (c clusters) join(lexicon *vectors.Lexicon, target, source string, tokenizer tokenize.Tokenizer) {
	name := func(language, word string) string { return language + ":" + tokenizer.Normalize(word) }
	for _, entry := range lexicon.Entries {
		if lexicon.LeftLanguage == source {
			entry.Left, entry.Right = entry.Right, entry.Left
		}
		a, b := c.root(name(target, entry.Left)), c.root(name(source, entry.Right))
		if size := c.sourceWords[a] + max(c.sourceWords[b], 1); a != b && (size <= c.most || c.most == 0) {
			c.parent[a], c.sourceWords[b] = b, size
		}
	}
}

// train takes all texts as one language, whose words are clusters.
func (c clusters) train(ctx context.Context, texts []sgd.Text, opts sgd.Options, tokenizer tokenize.Tokenizer) (languages []*job.Language, _ error) {
	const together = "all"
	var lock sync.Mutex
	start, corpus := time.Now(), sgd.Corpus{Texts: slices.Clone(texts)}
	clusterOf := make([]map[string]string, len(texts)) // of the words that each text has
	for i, text := range texts {
		clusterOf[i] = map[string]string{}
		texts[i].Path = cmp.Or(text.Path, "the text of "+text.Language)
		corpus.Texts[i].Path = texts[i].Path
		corpus.Texts[i].Language, corpus.Texts[i].Rename = together, func(word string) string {
			lock.Lock()
			defer lock.Unlock()
			cluster := c.root(text.Language + ":" + word)
			clusterOf[i][strings.Clone(word)] = cluster
			return cluster
		}
	}
	result, err := sgd.Train(ctx, corpus, opts)
	if err != nil {
		return nil, err
	}
	trained, seconds := result.Languages[together], time.Since(start).Seconds()/float64(len(texts))
	for i, text := range texts {
		embedding, linked := c.spread(trained, clusterOf[i], text.Language)
		if len(embedding.Words) == 0 {
			return nil, option.Errorf("no word of %s is frequent enough; lower {min-count}", text.Path)
		}
		if i > 0 && linked == 0 {
			return nil, fmt.Errorf("no word of %s is in the first column of its lexicon; put the %s word first on each line", text.Path, text.Language)
		}
		embedding.Checksums = map[string]uint32{text.Path: trained.Checksums[text.Path]}
		language := job.Trained(text.Language, embedding, opts, seconds)
		language.Record.Tokenizer = string(tokenizer)
		languages = append(languages, language)
	}
	return languages, nil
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
			words, rows = append(words, word), append(rows, row)
			if c.parent[language+":"+word] != "" {
				linked++
			}
		}
	}
	return &sgd.Embedding{Words: words, Vectors: trained.Vectors.Select(rows)}, linked
}
