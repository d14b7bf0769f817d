package eval

import (
	"context"
	"fmt"
	"slices"

	"github.com/sparselex/sparselex/eval/internal/network"
	"github.com/sparselex/sparselex/internal/algebra/search"
	"github.com/sparselex/sparselex/internal/machine/parallel"
)

// embeddedSentence gives each word its row, or -1.
type embeddedSentence struct {
	rows  search.Points
	words []int
}

// fill writes each slot: a word's unit row, a flag for an unknown word, and a flag for no word.
func (e embeddedSentence) fill(dst []float32, view [slots]int) {
	dim := e.rows.Dim()
	for slot, word := range view {
		switch features := dst[slot*(dim+2):][:dim+2]; {
		case word < 0:
			features[dim+1] = 1
		case e.words[word] < 0:
			features[dim] = 1
		default:
			e.rows.AddTo(features[:dim], 1, e.words[word])
		}
	}
}

// parse returns each word's head, taking the best move that is allowed at each step.
func (e embeddedSentence) parse(pass *network.Pass) []int {
	c := newConfiguration(len(e.words))
	fill := func(dst []float32) { e.fill(dst, c.view()) }
	for !c.done() {
		scores, best := pass.Scores(fill), -1
		for move, score := range scores {
			if c.allows(move) && (best < 0 || score > scores[best]) {
				best = move
			}
		}
		c.apply(best)
	}
	return c.heads
}

func (s *Subject) embedTreebank(ctx context.Context, set dataset[[]token]) (sentences []embeddedSentence, count tally, err error) {
	var texts []string
	for _, word := range slices.Concat(set.items...) {
		texts = append(texts, word.form)
	}
	l, err := s.languageFor(ctx, set.Language, texts)
	if err != nil {
		return nil, count, err
	}
	rows := l.rows.Unit()
	for _, sentence := range set.items {
		words := make([]int, len(sentence))
		for i, word := range sentence {
			if words[i] = l.row(word.form); !word.punctuation {
				count.add(l.stores(words[i]))
			}
		}
		sentences = append(sentences, embeddedSentence{rows, words})
	}
	return sentences, count, count.check(set.File)
}

// Parse trains a transition-based dependency parser that knows words only by
// their fixed rows. It returns the unlabelled attachment score on each test
// treebank, by language. Punctuation is parsed, but not scored.
func (s *Subject) Parse(ctx context.Context, train, test []File) (map[string]Accuracy, error) {
	sets, err := readTask(s, train, test, (*Subject).readTreebank)
	if err != nil {
		return nil, err
	}
	parser, err := s.trainParser(ctx, sets[0])
	if err != nil {
		return nil, err
	}
	results := map[string]Accuracy{}
	for _, set := range sets[1] {
		if results[set.Language], err = s.testParser(ctx, parser, set); err != nil {
			return nil, err
		}
	}
	return results, nil
}

func (s *Subject) trainParser(ctx context.Context, sets []dataset[[]token]) (*network.Network, error) {
	const epochs = 12
	var owners []*embeddedSentence
	var views [][slots]int
	examples := network.Examples{Fill: func(dst []float32, i int) { owners[i].fill(dst, views[i]) }}
	for _, set := range sets {
		sentences, _, err := s.embedTreebank(ctx, set)
		if err != nil {
			return nil, err
		}
		for i, sentence := range set.items {
			seen, taken := derive(sentence)
			views, examples.Labels = append(views, seen...), append(examples.Labels, taken...)
			for range seen {
				owners = append(owners, &sentences[i])
			}
		}
	}
	if owners == nil {
		return nil, fmt.Errorf("%s has no tree with one root and no crossing arcs; train on another treebank", sets[0].Path)
	}
	rows := owners[0].rows
	shape := network.Shape{Inputs: slots * (rows.Dim() + 2), Hidden: 128, Classes: moves, Sparse: rows.Sparse != nil}
	defer s.progress("train", epochs, epochs)
	return network.Train(ctx, shape, examples, epochs, s.opts.Seed, func(epoch int) { s.progress("train", epoch-1, epochs) })
}

func (s *Subject) testParser(ctx context.Context, parser *network.Network, set dataset[[]token]) (Accuracy, error) {
	sentences, count, err := s.embedTreebank(ctx, set)
	if err != nil {
		return Accuracy{}, err
	}
	heads := make([][]int, len(sentences))
	err = parallel.Ranges(ctx, s.opts.Threads, len(sentences), 32, func(_, from, to int) {
		pass := parser.NewPass(1)
		for i := from; i < to; i++ {
			heads[i] = sentences[i].parse(pass)
		}
	})
	if err != nil {
		return Accuracy{}, err
	}
	hits, totals := make([]float64, len(sentences)), make([]float64, len(sentences))
	var toNext, toPrevious float64
	for i, sentence := range set.items {
		for position, word := range sentence {
			if !word.punctuation {
				totals[i]++
				hits[i] += oneIf(heads[i][position] == word.head)
				toNext += oneIf(word.head == position+1 || word.head < 0 && position == len(sentence)-1)
				toPrevious += oneIf(word.head == position-1)
			}
		}
	}
	result := Accuracy{Items: count.all, Coverage: count.share(), Baseline: 100 * max(toNext, toPrevious) / float64(count.all)}
	result.Score, result.Interval = percentage(s.opts.Seed, hits, totals)
	return result, nil
}
