package eval

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sparselex/sparselex/eval/internal/network"
	"github.com/sparselex/sparselex/internal/algebra/search"
	"github.com/sparselex/sparselex/internal/machine/parallel"
)

// example is one text or several, with a label.
type example interface {
	parts() (label string, texts []string)
}

// features adds an example's to a zeroed slice.
type features = func(dst []float32)

// A voter scores each class. It serves one goroutine.
type voter interface{ Scores(features) []float32 }

// labelling is a task that learns the labels of examples in some languages, and is tested in others.
type labelling[T example] struct {
	read reader[T]
	// describe is given each text of a file's examples as a bag of rows.
	describe func(rows search.Points, bags [][]int32) []features
	// train is given the shape of a network for the rows themselves.
	train func(s *Subject, ctx context.Context, shape network.Shape, inputs []features, labels []int) (newVoters func() []voter, err error)

	texts        int    // in an example
	noun, remedy string // for an error about the number of ready vectors
}

// run returns the voters' mean accuracy on each test file, by language.
func (t labelling[T]) run(ctx context.Context, s *Subject, sets [2][]dataset[T]) (map[string]Accuracy, error) {
	var known classes
	var inputs []features
	var labels []int
	var shape network.Shape
	for _, set := range sets[0] {
		rows, bags, _, err := t.embed(ctx, s, set)
		if err != nil {
			return nil, err
		}
		inputs, labels = append(inputs, t.describe(rows, bags)...), append(labels, classesOf(set.items, known.add)...)
		shape = network.Shape{Inputs: rows.Dim(), Classes: len(known.counts), Sparse: rows.Sparse != nil}
	}
	known.warnOfStrays(s)
	newVoters, err := t.train(s, ctx, shape, inputs, labels)
	if err != nil {
		return nil, err
	}
	results := map[string]Accuracy{}
	for _, set := range sets[1] {
		rows, bags, count, err := t.embed(ctx, s, set)
		if err != nil {
			return nil, err
		}
		inputs, labels, hits := t.describe(rows, bags), classesOf(set.items, known.find), make([]float64, len(set.items))
		err = parallel.Ranges(ctx, s.opts.Threads, len(hits), 256, func(_, from, to int) {
			voters := newVoters()
			for _, v := range voters {
				for i := from; i < to; i++ {
					hits[i] += oneIf(network.Best(v.Scores(inputs[i])) == labels[i]) / float64(len(voters))
				}
			}
		})
		if err != nil {
			return nil, err
		}
		if results[set.Language], err = known.score(s, set.File, labels, hits, count); err != nil {
			return nil, err
		}
	}
	return results, nil
}

// onWords runs the task on the subject's words.
func (t labelling[T]) onWords(ctx context.Context, s *Subject, train, test []File) (map[string]Accuracy, error) {
	sets, err := readTask(s, train, test, t.read)
	if err != nil {
		return nil, err
	}
	return t.run(ctx, s, sets)
}

// embed gives each text the rows of its words, or its one ready row.
func (labelling[T]) embed(ctx context.Context, s *Subject, set dataset[T]) (rows search.Points, bags [][]int32, count tally, err error) {
	if ready := set.sentences; ready != nil {
		for row := range ready.Len() {
			bags = append(bags, []int32{int32(row)})
			count.add(!ready.IsZero(row))
		}
		return *ready, bags, count, nil
	}
	var texts []string
	for _, item := range set.items {
		_, own := item.parts()
		texts = append(texts, own...)
	}
	l, err := s.languageFor(ctx, set.Language, texts)
	if err != nil {
		return rows, nil, count, err
	}
	for _, text := range texts {
		bags = append(bags, l.knownRows(text, &count))
	}
	return l.rows, bags, count, count.check(set.File)
}

func classesOf[T example](items []T, class func(label string) int) (labels []int) {
	for _, item := range items {
		label, _ := item.parts()
		labels = append(labels, class(label))
	}
	return labels
}

// classes numbers labels in the order in which training meets them.
type classes struct {
	index  map[string]int
	counts []float32
}

func (c *classes) add(label string) int {
	if _, ok := c.index[label]; !ok {
		if c.index == nil {
			c.index = map[string]int{}
		}
		c.index[label], c.counts = len(c.counts), append(c.counts, 0)
	}
	c.counts[c.index[label]]++
	return c.index[label]
}

// warnOfStrays names a label that training met only once, as a misspelling or a header would be.
func (c *classes) warnOfStrays(s *Subject) {
	strays := slices.DeleteFunc(slices.Sorted(maps.Keys(c.index)), func(label string) bool { return c.counts[c.index[label]] > 1 })
	if len(strays) > 0 {
		s.warn("training labels that occur only once: %d, such as %q; check their spelling", len(strays), strays[0])
	}
}

// find returns -1, which is never predicted, for a label that training lacked in any case.
func (c *classes) find(label string) int {
	if class, ok := c.index[label]; ok {
		return class
	}
	for _, known := range slices.Sorted(maps.Keys(c.index)) {
		if strings.EqualFold(known, label) {
			return c.index[known]
		}
	}
	return -1
}

// score summarises hits, which hold each item's share of right answers.
func (c *classes) score(s *Subject, file File, labels []int, hits []float64, count tally) (Accuracy, error) {
	commonest, unseen, result := network.Best(c.counts), 0, Accuracy{Items: len(labels), Coverage: count.share()}
	for _, label := range labels {
		result.Baseline += 100 * oneIf(label == commonest) / float64(len(labels))
		unseen += int(oneIf(label < 0))
	}
	if unseen == len(labels) {
		return result, fmt.Errorf("%s shares no label with the training data; spell the labels alike in both", file.Path)
	}
	if unseen > 0 {
		s.warn("%s: %d items have a label that the training data lacks, and count as wrong", file.Path, unseen)
	}
	result.Score, result.Interval = percentage(s.opts.Seed, hits, nil)
	return result, count.check(file)
}
