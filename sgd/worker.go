package sgd

import (
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/sparselex/sparselex/internal/text/corpus"
)

const (
	// stretchBytes of the cache, about 4,000 words, are one task of a monolingual loss.
	stretchBytes = 6 << 10
	// Logarithms are slow, so the loss is measured on one batch in so many.
	batchesPerMeasure = 128
)

// worker turns tasks into batches.
type worker struct {
	opts    *Options
	rng     rand.PCG
	updater updater
	readers [2]*corpus.Reader
	rate    float32

	batch     batch
	batches   int
	diagonal  diagonal
	numbers   []uint32
	sentences [2][]int32

	tally
}

// tally counts what a task met.
type tally struct {
	tokens, longPairs int64
	loss              loss
}

func newWorker(opts *Options, cache *corpus.Cache, pause func(*tile)) *worker {
	w := &worker{opts: opts, readers: [2]*corpus.Reader{cache.NewReader(), cache.NewReader()}, numbers: make([]uint32, 0, stretchBytes)}
	w.updater = newUpdater(*opts, &w.rng, pause)
	return w
}

func (w *worker) run(t task) error {
	w.tally, w.batch.negatives = tally{}, t.contexts().negatives
	if t.stream.own.rows != nil {
		w.batch.negatives = t.stream.own
	}
	if s := t.stream; s.texts[1] == nil {
		start := s.texts[0].Start + int64(t.piece)*stretchBytes
		w.readers[0].Select(start, min(start+stretchBytes, s.texts[0].End))
		w.monolingual(s.languages[0])
	} else {
		w.readers[0].Select(s.texts[0].Run(t.piece))
		w.readers[1].Select(s.texts[1].Run(t.piece))
		w.crossLingual(s, t.side)
	}
	w.updater.finish()
	return errors.Join(w.readers[0].Err(), w.readers[1].Err())
}

// appendLine appends the words of the next line that subsampling keeps, and returns the line's length.
func (w *worker) appendLine(words []int32, reader *corpus.Reader, l *language) ([]int32, int) {
	numbers, length := reader.Line(w.numbers)
	for _, number := range numbers {
		if e := l.lookup[number]; uint32(w.rng.Uint64()>>33) < e.keep {
			words = append(words, e.row)
		}
	}
	return words, length
}

// monolingual trains skip-gram or CBOW. Sentences follow each other in one list, so that batches are full.
func (w *worker) monolingual(l *language) {
	b, words := &w.batch, w.sentences[0][:0]
	b.reset(l, l, nil)
	for w.readers[0].More() {
		start, length := len(words), 0
		words, length = w.appendLine(words, w.readers[0], l)
		w.tokens += int64(length)
		if len(words)-start < 2 {
			words = words[:start]
		}
		b.contexts = words
		for at := start; at < len(words); at++ {
			reach := 1 + int((w.rng.Uint64()>>32)*uint64(w.opts.Window)>>32)
			first, last := max(at-reach, start), min(at+reach, len(words)-1)
			if w.opts.Model == SkipGram {
				b.parts = l.appendParts(b.parts, words[at])
				b.add(words[at], first, last, at)
			} else {
				for near := first; near <= last; near++ {
					if near != at {
						b.parts = l.appendParts(b.parts, words[near])
					}
				}
				b.add(words[at], at, at, -1)
			}
			if b.size == lanes {
				w.flush()
			}
		}
	}
	w.flush()
	w.sentences[0] = words
}

// crossLingual trains each word of a sentence on all words of its translation, which is on the side to.
func (w *worker) crossLingual(s *stream, to int) {
	for w.readers[0].More() && w.readers[1].More() {
		var lengths [2]int
		for side, l := range s.languages {
			w.sentences[side], lengths[side] = w.appendLine(w.sentences[side][:0], w.readers[side], l)
		}
		if max(lengths[0], lengths[1]) > w.opts.longestPair() {
			if !s.again {
				w.longPairs += int64(to) // once for both directions
			}
			continue
		}
		if w.opts.Links > 0 && s.holds(w.numbers[:lengths[1]]) {
			continue
		}
		pieces := w.opts.pieces(max(lengths[0], lengths[1]))
		for i := range pieces {
			piece := func(words []int32) []int32 { return words[len(words)*i/pieces : len(words)*(i+1)/pieces] }
			w.predict(s.languages[1-to], s.languages[to], piece(w.sentences[1-to]), piece(w.sentences[to]))
		}
	}
}

// predict trains the words of a sentence on those of its translation.
func (w *worker) predict(from, to *language, words, contexts []int32) {
	if len(words) == 0 || len(contexts) == 0 {
		return
	}
	b, weighted := &w.batch, w.opts.Diagonal > 0
	if weighted {
		w.diagonal.start(w.opts.Diagonal, len(words), len(contexts))
	}
	for some := range slices.Chunk(words, lanes) {
		b.reset(from, to, contexts)
		for _, word := range some {
			b.parts = from.appendParts(b.parts, word)
			b.add(word, 0, len(contexts)-1, -1)
		}
		if weighted {
			w.diagonal.next(len(some), len(contexts))
			b.diagonal = &w.diagonal
		}
		w.flush()
	}
}

func (w *worker) flush() {
	b := &w.batch
	if b.size == 0 {
		return
	}
	var measure *loss
	if w.batches%batchesPerMeasure == 0 {
		measure = &w.loss
	}
	w.batches++
	w.updater.step(b, w.rate, measure)
	b.reset(b.from, b.to, b.contexts)
}
