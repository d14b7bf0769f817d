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

// embedDocuments sums each document's rows, weighted by their inverse frequency among these documents, to unit length.
func (s *Subject) embedDocuments(ctx context.Context, set dataset[document]) (points search.Points, count tally, err error) {
	if set.sentences != nil {
		return *set.sentences, withVectors(*set.sentences), nil
	}
	var texts []string
	for _, d := range set.items {
		texts = append(texts, d.text)
	}
	l, err := s.languageFor(ctx, set.Language, texts)
	if err != nil {
		return points, count, err
	}
	rows, containing := make([][]int32, len(set.items)), map[int32]float64{}
	for i, d := range set.items {
		rows[i] = l.knownRows(d.text, &count)
		for _, row := range slices.Compact(slices.Sorted(slices.Values(rows[i]))) {
			containing[row]++
		}
	}
	return l.rows.Like(len(rows), func(dst []float32, i int) {
		for _, row := range rows[i] {
			l.rows.AddTo(dst, float32(math.Log(float64(len(rows)+1)/containing[row])), int(row))
		}
	}), count, count.check(set.File)
}

// centred returns a function that writes a document less the mean document, at unit length.
// What all texts of a language share would otherwise outweigh the topic.
func centred(points search.Points) func(dst []float32, i int) {
	offset := make([]float32, points.Dim())
	if points.Len() > 1 {
		for i := range points.Len() {
			points.AddTo(offset, -1/float32(points.Len()), i)
		}
	}
	return func(dst []float32, i int) {
		copy(dst, offset)
		points.AddTo(dst, 1, i)
		norm.Unit(dst)
	}
}

// Classify trains an averaged perceptron on the documents of one language or
// several, and returns its accuracy on each test file, by language.
func (s *Subject) Classify(ctx context.Context, train, test []File) (map[string]Accuracy, error) {
	sets, err := readTask(s, train, test, s.readDocuments)
	if err != nil {
		return nil, err
	}
	return s.classify(ctx, sets)
}

func (s *Subject) classify(ctx context.Context, sets [2][]dataset[document]) (map[string]Accuracy, error) {
	var topics classes
	var training []labelled
	dim := 0
	for _, set := range sets[0] {
		points, _, err := s.embedDocuments(ctx, set)
		if err != nil {
			return nil, err
		}
		fill := centred(points)
		for i, d := range set.items {
			training, dim = append(training, labelled{fill, i, topics.add(d.label)}), points.Dim()
		}
	}
	topics.warnOfStrays(s)
	p, err := trainPerceptron(ctx, training, len(topics.counts), dim, s.opts.Seed)
	if err != nil {
		return nil, err
	}
	results := map[string]Accuracy{}
	for _, set := range sets[1] {
		points, count, err := s.embedDocuments(ctx, set)
		if err != nil {
			return nil, err
		}
		fill, labels, hits := centred(points), make([]int, len(set.items)), make([]float64, len(set.items))
		for i, d := range set.items {
			labels[i] = topics.find(d.label)
			hits[i] = oneIf(p.predict(labelled{fill: fill, index: i}) == labels[i])
		}
		results[set.Language], err = topics.score(s, set.File, labels, hits, count)
		if err != nil {
			return nil, err
		}
	}
	return results, nil
}

type labelled struct {
	fill         func(dst []float32, i int)
	index, label int
}

type perceptron struct {
	weights       *matrix.Dense // a row for each class, its bias last
	input, scores []float32
}

func (p *perceptron) predict(example labelled) int {
	example.fill(p.input[:len(p.input)-1], example.index)
	for class := range p.scores {
		p.scores[class] = kernels.Dot(p.weights.Row(class), p.input)
	}
	return network.Best(p.scores)
}

// trainPerceptron returns the mean of the weights over all steps of ten epochs.
func trainPerceptron(ctx context.Context, examples []labelled, classes, dim int, seed uint64) (*perceptron, error) {
	const epochs, biasInput = 10, 0.2
	p := &perceptron{matrix.NewDense(classes, dim+1), make([]float32, dim+1), make([]float32, classes)}
	p.input[dim] = biasInput
	mean, rng, steps := matrix.NewDense(classes, dim+1), rand.New(rand.NewPCG(seed, 3)), epochs*len(examples)
	for epoch := range epochs {
		for i, pick := range rng.Perm(len(examples)) {
			example := examples[pick]
			if guess := p.predict(example); guess != example.label {
				lasting := 1 - float32(epoch*len(examples)+i)/float32(steps)
				kernels.Axpy(1, p.input, p.weights.Row(example.label))
				kernels.Axpy(-1, p.input, p.weights.Row(guess))
				kernels.Axpy(lasting, p.input, mean.Row(example.label))
				kernels.Axpy(-lasting, p.input, mean.Row(guess))
			}
		}
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
	}
	p.weights = mean
	return p, nil
}
