package sgd

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/internal/text/corpus"
	"github.com/sparselex/sparselex/internal/text/subword"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/option"
	"github.com/sparselex/sparselex/vectors"
)

// language holds one language's parameters, and the tables that turn its cached tokens into rows.
type language struct {
	name       string
	vocabulary *corpus.Vocabulary // dropped once the tables are built
	words      []string
	texts      []*corpus.Text
	tokens     int64   // in all its texts
	counts     []int64 // of each word
	fixed      bool
	anchors    []anchor

	lookup    []entry // by word number
	negatives negatives
	// With subwords, word w is the mean of the rows parts[firstPart[w]:firstPart[w+1]] of inputs.
	parts, firstPart []int32
	subwords         *vectors.Subwords // without its Rows, which lie in inputs
	rowOf            map[int32]int32   // of each bucket that is used
	inputs, contexts kernels.Block

	inputLoad, contextLoad load
}

type entry struct {
	row  int32
	keep uint32 // the chance, out of 2³¹, that subsampling keeps a token; 0 for a word that is left out
}

func (l *language) prepare(opts Options, fixed *Embedding, rng *rand.Rand) error {
	l.words, l.fixed = l.vocabulary.Frequent(opts.MinCount), fixed != nil
	if l.fixed {
		l.words = fixed.Words
	}
	if l.fixed && (fixed.Mean != nil && len(fixed.Mean) != opts.Dim || fixed.Vectors.Cols != opts.Dim || fixed.Contexts.Cols != opts.Dim || fixed.Vectors.Rows != len(l.words) || fixed.Contexts.Rows != len(l.words)) {
		return fmt.Errorf("%s: its fixed vectors and contexts must be %d×%d", l.name, len(l.words), opts.Dim)
	}
	rows, counts := l.vocabulary.Rows(l.words)
	var total int64
	for _, count := range counts {
		total += count
	}
	if len(l.words) < 2 || total == 0 {
		return option.Errorf("%s: %d of its %d distinct words occur %d times or more, and training needs two; lower {min-count}, or give more text",
			l.name, min(len(l.words), int(total)), len(rows), opts.MinCount)
	}
	l.vocabulary, l.counts, l.negatives, l.lookup = nil, counts, negatives{sampler: corpus.NewSampler(counts)}, make([]entry, len(rows))
	for number, row := range rows {
		if row < 0 {
			continue
		}
		keep := 1.0
		if opts.Sample > 0 {
			ratio := opts.Sample * float64(total) / float64(counts[row])
			keep = min(1, math.Sqrt(ratio)+ratio)
		}
		l.lookup[number] = entry{row, uint32(keep * (1 << 31))}
	}

	inputRows := len(l.words)
	if opts.Subwords && !l.fixed {
		inputRows = l.splitWords(subword.Scheme{Shortest: opts.MinN, Longest: opts.MaxN, Buckets: opts.Buckets})
	}
	if err := memory.Check(4*float64(inputRows+2*len(l.words))*float64(opts.Dim), "training "+l.name, "lower {dim} or {buckets}, or raise {min-count}"); err != nil {
		return err
	}
	l.inputs, l.contexts = kernels.NewHugeBlock(inputRows, opts.Dim), kernels.NewHugeBlock(len(l.words), opts.Dim)
	for i := range inputRows {
		row := l.inputs.Row(i)
		if l.fixed {
			copy(row, fixed.Vectors.Row(i))
			if fixed.Mean != nil {
				kernels.Axpy(1, fixed.Mean, row)
			}
			copy(l.contexts.Row(i), fixed.Contexts.Row(i))
			continue
		}
		for j := range row {
			row[j] = (2*rng.Float32() - 1) / float32(opts.Dim)
		}
	}
	return nil
}

// splitWords lists each word's parts, and returns the number of input rows. Only buckets that are used get one.
func (l *language) splitWords(scheme subword.Scheme) int {
	rowOf := map[int32]int32{}
	var buckets []int32
	for row, word := range l.words {
		l.firstPart, l.parts = append(l.firstPart, int32(len(l.parts))), append(l.parts, int32(row))
		buckets = scheme.Append(buckets[:0], word, 0)
		for _, bucket := range buckets {
			if rowOf[bucket] == 0 {
				rowOf[bucket] = int32(len(l.words) + len(rowOf))
			}
			l.parts = append(l.parts, rowOf[bucket])
		}
	}
	l.firstPart = append(l.firstPart, int32(len(l.parts)))
	l.subwords, l.rowOf = &vectors.Subwords{MinN: scheme.Shortest, MaxN: scheme.Longest, Buckets: scheme.Buckets}, rowOf
	return len(l.words) + len(rowOf)
}

// appendParts appends the input rows that make up a word.
func (l *language) appendParts(rows []int32, word int32) []int32 {
	if l.parts == nil {
		return append(rows, word)
	}
	return append(rows, l.parts[l.firstPart[word]:l.firstPart[word+1]]...)
}

// mean sets dst to the mean of some input rows.
func (l *language) mean(dst []float32, rows []int32) {
	if len(rows) == 1 {
		copy(dst, l.inputs.Row(int(rows[0])))
		return
	}
	clear(dst)
	var weights [32]float32
	for i := range min(len(rows), len(weights)) {
		weights[i] = 1 / float32(len(rows))
	}
	for some := range slices.Chunk(rows, len(weights)) {
		kernels.AddRows(dst, weights[:len(some)], &l.inputs, some)
	}
}

// embedding ends the language's training, and reuses its matrices' storage.
func (l *language) embedding() *Embedding {
	var rows []int32
	mean := make([]float32, l.inputs.Cols)
	for word := 0; word < len(l.words) && l.parts != nil; word++ {
		rows = l.appendParts(rows[:0], int32(word))
		l.mean(mean, rows)
		copy(l.inputs.Row(word), mean) // no other word has this row for a part
	}
	if s := l.subwords; s != nil {
		s.Used, s.Rows = slices.Sorted(maps.Keys(l.rowOf)), matrix.NewDense(len(l.rowOf), l.inputs.Cols)
		for i, bucket := range s.Used {
			copy(s.Rows.Row(i), l.inputs.Row(int(l.rowOf[bucket])))
		}
	}
	e := &Embedding{
		Words: l.words, Vectors: unpadded(l.inputs, len(l.words)), Contexts: unpadded(l.contexts, len(l.words)),
		Tokens: l.tokens, Checksums: map[string]uint32{}, Counts: l.counts, Subwords: l.subwords,
	}
	for _, text := range l.texts {
		e.Checksums[text.Path] = text.Checksum
	}
	return e
}

func unpadded(b kernels.Block, rows int) *matrix.Dense {
	m := &matrix.Dense{Rows: rows, Cols: b.Cols, Data: b.Data[:rows*b.Cols]}
	for i := range rows {
		copy(m.Row(i), b.Row(i))
	}
	return m
}
