package sgd

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/text/corpus"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/matrix"
)

// Trial says whether a pair of texts has aligned its languages. Some sentences of the second text each look for
// their translation among the 128 lines around it, by the mean of their words' vectors.
type Trial struct {
	Languages, Paths [2]string
	Sentences        int     // 0 if the text is too small to tell
	HeldOut          bool    // nothing cross-lingual was learned from them; otherwise only a failure means anything
	Found            float64 // the share that found their translation
	Failed           bool
}

const (
	// One distinct sentence in ten is tried, within these limits.
	linesPerProbe, fewestProbes, mostProbes = 10, 10, 500
	fewestCandidates                        = 8
	// Shuffled and shifted files stay far under this share, and translations of a few hundred lines pass it.
	leastFound = 0.12
)

// probe is a line that is tried. Lines are chosen by their words, so that all copies of one are held out.
type probe struct {
	hash uint64
	line int
}

func hashOf(numbers []uint32) (hash uint64) {
	for _, number := range numbers {
		hash = (hash + uint64(number) + 1) * 0x9e3779b97f4a7c15
		hash ^= hash >> 29
	}
	return hash
}

// holds reports whether a line of the second text is one of the probes.
func (s *stream) holds(numbers []uint32) bool {
	return len(s.probes) > 0 && hashOf(numbers) <= s.probes[len(s.probes)-1].hash
}

// chooseProbes takes the lines with the lowest hashes.
func (s *stream) chooseProbes(cache *corpus.Cache, longest int) error {
	const enough = linesPerProbe * mostProbes
	readers, buffer := [2]*corpus.Reader{cache.NewReader(), cache.NewReader()}, make([]uint32, 0, longest)
	for side, text := range s.texts {
		readers[side].Select(text.Start, text.End)
	}
	var lowest []probe
	trim := func() {
		slices.SortFunc(lowest, func(a, b probe) int { return cmp.Or(cmp.Compare(a.hash, b.hash), a.line-b.line) })
		lowest = slices.CompactFunc(lowest, func(a, b probe) bool { return a.hash == b.hash })
		lowest = lowest[:min(len(lowest), enough)]
	}
	for line := 0; readers[0].More() && readers[1].More(); line++ {
		_, other := readers[0].Line(nil)
		numbers, length := readers[1].Line(buffer)
		if min(length, other) > 0 && max(length, other) <= longest {
			lowest = append(lowest, probe{hashOf(numbers), line})
		}
		if len(lowest) == 2*enough {
			trim()
		}
	}
	if trim(); len(lowest) >= linesPerProbe*fewestProbes {
		s.probes = slices.Clone(lowest[:len(lowest)/linesPerProbe])
	}
	return errors.Join(readers[0].Err(), readers[1].Err())
}

func (t *trainer) try(s *stream, trained map[*language]*matrix.Dense) (Trial, error) {
	trial := Trial{HeldOut: t.opts.Links > 0}
	var sides [2]*sentences
	for side, l := range s.languages {
		trial.Languages[side], trial.Paths[side] = l.name, s.texts[side].Path
		sides[side] = newSentences(t.cache, s.texts[side], l, trained[l])
	}
	probes := slices.SortedFunc(slices.Values(s.probes), func(a, b probe) int { return a.line - b.line })
	for _, p := range probes {
		run, line := p.line/corpus.LinesPerRun, p.line%corpus.LinesPerRun
		sides[0].read(run)
		sides[1].read(run)
		if sides[0].known < fewestCandidates {
			continue
		}
		trial.Sentences++
		query := sides[1].rows.Row(line)
		own := kernels.Dot(query, sides[0].rows.Row(line))
		found := own > 0
		for other := range corpus.LinesPerRun {
			found = found && kernels.Dot(query, sides[0].rows.Row(other)) <= own
		}
		if found {
			trial.Found++
		}
	}
	if trial.Sentences < fewestProbes {
		trial.Sentences, trial.Found = 0, 0
	} else {
		trial.Found /= float64(trial.Sentences)
		trial.Failed = trial.Found < leastFound
	}
	return trial, errors.Join(sides[0].reader.Err(), sides[1].reader.Err())
}

// sentences holds the vectors of one run of a text's lines, centred and at unit length.
type sentences struct {
	reader  *corpus.Reader
	text    *corpus.Text
	lookup  []entry
	vectors *matrix.Dense
	weights []float32 // rare words count for more
	numbers []uint32

	run, known int // known counts the lines that have a word with a vector
	rows       *matrix.Dense
}

func newSentences(cache *corpus.Cache, text *corpus.Text, l *language, vectors *matrix.Dense) *sentences {
	s := &sentences{
		reader: cache.NewReader(), text: text, lookup: l.lookup, vectors: vectors, weights: make([]float32, vectors.Rows),
		numbers: make([]uint32, 0, maxAligned), run: -1, rows: matrix.NewDense(corpus.LinesPerRun, vectors.Cols),
	}
	for word := range s.weights { // the most frequent come first
		if length := norm.Length(vectors.Row(word)); length > 0 {
			s.weights[word] = float32(math.Log(float64(word+2)) / length)
		}
	}
	return s
}

func (s *sentences) read(run int) {
	if run == s.run {
		return
	}
	s.run = run
	s.reader.Select(s.text.Run(run))
	clear(s.rows.Data)
	var empty []int
	for line := range s.rows.Rows {
		numbers, _ := s.reader.Line(s.numbers)
		for _, number := range numbers {
			if e := s.lookup[number]; e.keep > 0 {
				kernels.Axpy(s.weights[e.row], s.vectors.Row(int(e.row)), s.rows.Row(line))
			}
		}
		if !norm.Unit(s.rows.Row(line)) {
			empty = append(empty, line)
		}
	}
	if s.known = s.rows.Rows - len(empty); s.known > 0 {
		norm.Center(s.rows.Data, s.rows.Cols, 1, empty...)
		norm.UnitRows(s.rows.Data, s.rows.Cols)
	}
}
