package eval

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/sparselex/sparselex/eval/internal/network"
	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/algebra/search"
	"github.com/sparselex/sparselex/internal/machine/parallel"
)

type inference struct {
	Label      string `json:"gold_label"`
	Premise    string `json:"sentence1"`
	Hypothesis string `json:"sentence2"`
	Language   string `json:"language"`
}

// inferenceColumns says where a table has the label, premise, hypothesis and language.
type inferenceColumns [4]int

func findInferenceColumns(header []string) (columns inferenceColumns, found bool) {
	for c, names := range [][]string{{"gold_label", "label"}, {"sentence1", "premise"}, {"sentence2", "hypothesis", "hypo"}, {"language"}} {
		columns[c] = findColumn(header, names...)
	}
	if slices.Min(columns[:3]) < 0 {
		return inferenceColumns{0, 1, 2, -1}, false
	}
	return columns, true
}

// readInferences reads label, premise and hypothesis, or the .txt, .tsv and .jsonl files of MultiNLI and XNLI.
func (s *Subject) readInferences(file File, _ bool) (pairs examples[inference], err error) {
	var columns inferenceColumns
	width := 0
	err = s.eachRecord(file.Path, func(fields []string) error {
		var pair inference
		if len(fields) == 1 && strings.HasPrefix(fields[0], "{") {
			if json.Unmarshal([]byte(fields[0]), &pair) != nil || pair.Label == "" {
				return errors.New("expected a JSON object with gold_label, sentence1 and sentence2")
			}
			pair.Label = strings.TrimSpace(pair.Label)
		} else {
			if width == 0 {
				var hasHeader bool
				if columns, hasHeader = findInferenceColumns(fields); hasHeader {
					width = len(fields)
					return nil
				}
				width = 3
			}
			if len(fields) <= slices.Max(columns[:]) || len(fields) > width {
				return fmt.Errorf("found %d fields; put tabs between a label, a premise and a hypothesis, or name those columns in a header", len(fields))
			}
			pair = inference{fields[columns[0]], fields[columns[1]], fields[columns[2]], ""}
			if columns[3] >= 0 {
				pair.Language = fields[columns[3]]
			}
		}
		if pair.Label == "contradictory" { // as XNLI's translated training sets spell it
			pair.Label = "contradiction"
		}
		pairs.add(pair, pair.Label != "-" && (pair.Language == "" || pair.Language == file.Language)) // "-": the annotators disagreed
		return nil
	})
	return pairs, err
}

type sentencePair struct {
	rows      search.Points
	sentences [2][]int32
}

// fill writes [p; h; p−h; p⊙h], where p and h are the means of the words' rows, at unit length.
func (pair sentencePair) fill(dst []float32) {
	dim := pair.rows.Dim()
	p, h, difference, product := dst[:dim], dst[dim:2*dim], dst[2*dim:3*dim], dst[3*dim:]
	for side, mean := range [2][]float32{p, h} {
		for _, row := range pair.sentences[side] {
			pair.rows.AddTo(mean, 1, int(row))
		}
		norm.Unit(mean)
	}
	const productWeight = 8 // products of unit vectors' entries are far smaller than the entries
	for j := range dim {
		difference[j], product[j] = p[j]-h[j], productWeight*p[j]*h[j]
	}
}

func (s *Subject) embedInferences(ctx context.Context, set dataset[inference]) (pairs []sentencePair, count tally, err error) {
	if set.sentences != nil {
		for i := range int32(len(set.items)) {
			pairs = append(pairs, sentencePair{*set.sentences, [2][]int32{{2 * i}, {2*i + 1}}})
		}
		return pairs, withVectors(*set.sentences), nil
	}
	var texts []string
	for _, pair := range set.items {
		texts = append(texts, pair.Premise, pair.Hypothesis)
	}
	l, err := s.languageFor(ctx, set.Language, texts)
	if err != nil {
		return nil, count, err
	}
	for _, pair := range set.items {
		pairs = append(pairs, sentencePair{l.rows, [2][]int32{l.knownRows(pair.Premise, &count), l.knownRows(pair.Hypothesis, &count)}})
	}
	return pairs, count, count.check(set.File)
}

// NLI trains five networks to tell entailment, contradiction and neither
// apart, and returns their mean accuracy on each test file, by language.
func (s *Subject) NLI(ctx context.Context, train, test []File) (map[string]Accuracy, error) {
	sets, err := readTask(s, train, test, s.readInferences)
	if err != nil {
		return nil, err
	}
	return s.nli(ctx, sets)
}

func (s *Subject) nli(ctx context.Context, sets [2][]dataset[inference]) (map[string]Accuracy, error) {
	var relations classes
	var all []sentencePair
	examples := network.Examples{Fill: func(dst []float32, i int) { all[i].fill(dst) }}
	for _, set := range sets[0] {
		pairs, _, err := s.embedInferences(ctx, set)
		if err != nil {
			return nil, err
		}
		all = append(all, pairs...)
		for _, pair := range set.items {
			examples.Labels = append(examples.Labels, relations.add(pair.Label))
		}
	}
	relations.warnOfStrays(s)
	rows := all[0].rows
	networks, err := s.trainSeeds(ctx, network.Shape{Inputs: 4 * rows.Dim(), Hidden: 128, Classes: len(relations.counts), Sparse: rows.Sparse != nil}, examples)
	if err != nil {
		return nil, err
	}
	results := map[string]Accuracy{}
	for _, set := range sets[1] {
		pairs, count, err := s.embedInferences(ctx, set)
		if err != nil {
			return nil, err
		}
		labels, hits := make([]int, len(pairs)), make([]float64, len(pairs))
		err = parallel.Ranges(ctx, s.opts.Threads, len(pairs), 256, func(_, from, to int) {
			for _, n := range networks {
				pass := n.NewPass(1)
				for i := from; i < to; i++ {
					labels[i] = relations.find(set.items[i].Label)
					hits[i] += oneIf(network.Best(pass.Scores(pairs[i].fill)) == labels[i]) / float64(len(networks))
				}
			}
		})
		if err != nil {
			return nil, err
		}
		results[set.Language], err = relations.score(s, set.File, labels, hits, count)
		if err != nil {
			return nil, err
		}
	}
	return results, nil
}

func (s *Subject) trainSeeds(ctx context.Context, shape network.Shape, examples network.Examples) ([]*network.Network, error) {
	const seeds, epochs = 5, 30
	networks, done := make([]*network.Network, seeds), 0
	var lock sync.Mutex
	err := parallel.Ranges(ctx, s.opts.Threads, seeds, 1, func(_, i, _ int) {
		networks[i], _ = network.Train(ctx, shape, examples, epochs, s.opts.Seed+uint64(i), func(int) {}) // fails only when ctx ends
		lock.Lock()
		defer lock.Unlock()
		done++
		s.progress("train", done, seeds)
	})
	return networks, cmp.Or(err, context.Cause(ctx))
}
