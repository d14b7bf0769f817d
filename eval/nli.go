package eval

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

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

func (p inference) parts() (string, []string) { return p.Label, []string{p.Premise, p.Hypothesis} }

var entailment = labelling[inference]{
	read: (*Subject).readInferences, describe: describePairs, train: (*Subject).trainSeeds,
	texts: 2, noun: "pairs", remedy: "two rows for each pair, its premise and then its hypothesis",
}

// NLI trains five networks to tell entailment, contradiction and neither
// apart, and returns their mean accuracy on each test file, by language.
func (s *Subject) NLI(ctx context.Context, train, test []File) (map[string]Accuracy, error) {
	return entailment.onWords(ctx, s, train, test)
}

// describePairs gives each [p; h; p−h; p⊙h], where p and h are the means of the words' rows, at unit length.
func describePairs(rows search.Points, bags [][]int32) (inputs []features) {
	const productWeight = 8 // products of unit vectors' entries are far smaller than the entries
	for pair := range slices.Chunk(bags, 2) {
		inputs = append(inputs, func(dst []float32) {
			dim := rows.Dim()
			p, h, difference, product := dst[:dim], dst[dim:2*dim], dst[2*dim:3*dim], dst[3*dim:]
			for side, mean := range [2][]float32{p, h} {
				for _, row := range pair[side] {
					rows.AddTo(mean, 1, int(row))
				}
				norm.Unit(mean)
			}
			for j := range dim {
				difference[j], product[j] = p[j]-h[j], productWeight*p[j]*h[j]
			}
		})
	}
	return inputs
}

func (s *Subject) trainSeeds(ctx context.Context, shape network.Shape, inputs []features, labels []int) (func() []voter, error) {
	const seeds, epochs = 5, 30
	shape.Inputs, shape.Hidden = 4*shape.Inputs, 128
	examples := network.Examples{Labels: labels, Fill: func(dst []float32, i int) { inputs[i](dst) }}
	networks, meter := make([]*network.Network, seeds), parallel.Meter{Total: seeds, Report: func(done, total int) { s.progress("train", done, total) }}
	err := parallel.Ranges(ctx, s.opts.Threads, seeds, 1, func(_, i, _ int) {
		networks[i], _ = network.Train(ctx, shape, examples, epochs, s.opts.Seed+uint64(i), func(int) {}) // fails only when ctx ends
		meter.Add(1)
	})
	return func() (voters []voter) {
		for _, n := range networks {
			voters = append(voters, n.NewPass(1))
		}
		return voters
	}, err
}
