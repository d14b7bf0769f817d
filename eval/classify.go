package eval

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sparselex/sparselex/eval/internal/network"
	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/algebra/search"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/matrix"
)

type document struct{ label, text string }

// readDocuments reads lines that end in a label and a text, unless a header places those.
// A first column of train, dev or test, or one named split, picks the lines for a role.
func (s *Subject) readDocuments(file File, training bool) (documents examples[document], err error) {
	role := "test"
	if training {
		role = "train"
	}
	var width, label, text, split int
	err = s.eachRecord(file.Path, func(fields []string) error {
		if width == 0 {
			width = max(len(fields), 2)
			label, text, split = findColumn(fields, "label", "category", "topic"), findColumn(fields, "text", "sentence", "document"), max(0, findColumn(fields, "split"))
			if label >= 0 && text >= 0 {
				return nil
			}
			isHeader := label == width-2 && len(fields) == width
			if label, text, split = width-2, width-1, 0; isHeader {
				return nil
			}
		}
		if len(fields) > width || len(fields) <= max(label, text, split) {
			return fmt.Errorf(`expected %d fields but found %d; a line ends in a label, a tab and a text without tabs, or a header names the columns "label" and "text"`, width, len(fields))
		}
		isSplit := split != label && split != text && slices.Contains([]string{"train", "dev", "validation", "test"}, fields[split])
		documents.add(document{fields[label], fields[text]}, !isSplit || fields[split] == role)
		return nil
	})
	if err != nil {
		return documents, err
	}
	if len(documents.items) == 0 && len(documents.used) > 0 {
		return documents, fmt.Errorf("%s: the first column names splits, and no line is marked %q; remove that column to use every line", file.Path, role)
	}
	labels := map[string]bool{}
	for _, d := range documents.items {
		labels[d.label] = true
	}
	if len(documents.items) >= 20 && 10*len(labels) > 9*len(documents.items) {
		return documents, fmt.Errorf(`%s: nearly every line has a label of its own, such as %.40q, so that column holds no labels; name the columns "label" and "text" in a header`, file.Path, documents.items[0].label)
	}
	return documents, nil
}

func (d document) parts() (string, []string) { return d.label, []string{d.text} }

var classification = labelling[document]{
	read: (*Subject).readDocuments, describe: describeDocuments, train: (*Subject).trainPerceptron,
	texts: 1, noun: "documents", remedy: "a row for each document",
}

// Classify trains an averaged perceptron on the documents of one language or
// several, and returns its accuracy on each test file, by language.
func (s *Subject) Classify(ctx context.Context, train, test []File) (map[string]Accuracy, error) {
	return classification.onWords(ctx, s, train, test)
}

// describeDocuments sums each document's rows, weighted by their inverse frequency among these documents, to unit length.
// It then takes off the mean document, as what all texts of a language share would outweigh the topic.
func describeDocuments(rows search.Points, bags [][]int32) (inputs []features) {
	containing := map[int32]float64{}
	for _, bag := range bags {
		for _, row := range slices.Compact(slices.Sorted(slices.Values(bag))) {
			containing[row]++
		}
	}
	documents := rows.Like(len(bags), func(dst []float32, i int) {
		for _, row := range bags[i] {
			rows.AddTo(dst, float32(math.Log(float64(len(bags)+1)/containing[row])), int(row))
		}
	})
	offset := make([]float32, rows.Dim())
	for i := range bags {
		if len(bags) > 1 {
			documents.AddTo(offset, -1/float32(len(bags)), i)
		}
		inputs = append(inputs, func(dst []float32) {
			copy(dst, offset)
			documents.AddTo(dst, 1, i)
			norm.Unit(dst)
		})
	}
	return inputs
}

type perceptron struct {
	weights       *matrix.Dense // a row for each class, its bias last
	input, scores []float32
}

func newPerceptron(weights *matrix.Dense) *perceptron {
	const biasInput = 0.2
	return &perceptron{weights, append(make([]float32, weights.Cols-1), biasInput), make([]float32, weights.Rows)}
}

// Scores takes a document's features, which need no zeroed slice.
func (p *perceptron) Scores(fill features) []float32 {
	fill(p.input[:len(p.input)-1])
	for class := range p.scores {
		p.scores[class] = kernels.Dot(p.weights.Row(class), p.input)
	}
	return p.scores
}

// trainPerceptron takes the mean of the weights over all steps of ten epochs.
func (s *Subject) trainPerceptron(ctx context.Context, shape network.Shape, inputs []features, labels []int) (func() []voter, error) {
	const epochs = 10
	mean, rng := matrix.NewDense(shape.Classes, shape.Inputs+1), rand.New(rand.NewPCG(s.opts.Seed, 3))
	p := newPerceptron(mean.Clone())
	for epoch := 0; epoch < epochs && ctx.Err() == nil; epoch++ {
		for i, pick := range rng.Perm(len(inputs)) {
			if guess, label := network.Best(p.Scores(inputs[pick])), labels[pick]; guess != label {
				lasting := 1 - float32(epoch*len(inputs)+i)/float32(epochs*len(inputs))
				kernels.Axpy(1, p.input, p.weights.Row(label))
				kernels.Axpy(-1, p.input, p.weights.Row(guess))
				kernels.Axpy(lasting, p.input, mean.Row(label))
				kernels.Axpy(-lasting, p.input, mean.Row(guess))
			}
		}
	}
	return func() []voter { return []voter{newPerceptron(mean)} }, context.Cause(ctx)
}
