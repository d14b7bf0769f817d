package sgd

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/text/corpus"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/sgd/internal/aligner"
)

// link is the expected number of times that a word translates a word of another language. Both are rows.
type link struct {
	word, translation int32
	count             float32
}

// anchor is a language that another one moves towards, with their links.
type anchor struct {
	*language
	links [2][]link
}

// The versions of an anchor's links. A small text cannot spare the held-out sentences, so only a rough first one is without them.
const (
	onTrial = iota
	final
)

// align links each language to those that are one pair nearer to the pivot, or to the fixed ones.
// It returns the languages that have anchors, each after its own.
func (t *trainer) align(ctx context.Context, pivot string) (order []*language, err error) {
	settled := slices.DeleteFunc(slices.Clone(t.languages), func(l *language) bool { return !l.fixed && l.name != pivot })
	for first, nearer := len(settled), 0; nearer < len(settled); {
		wave := settled[nearer:]
		nearer = len(settled)
		for _, l := range t.languages {
			if slices.Contains(settled, l) {
				continue
			}
			for _, other := range wave {
				if err := t.link(ctx, l, other); err != nil {
					return nil, err
				}
			}
			if l.anchors != nil {
				settled = append(settled, l)
			}
		}
		order = settled[first:]
	}
	return order, nil
}

// link makes other an anchor of l, if they have parallel text.
func (t *trainer) link(ctx context.Context, l, other *language) error {
	var streams []*stream
	text := aligner.Bitext{Cache: t.cache, Words: [2]int{len(l.lookup), len(other.lookup)}}
	for _, s := range t.pairs {
		if side := slices.Index(s.languages[:], l); side >= 0 && s.languages[1-side] == other {
			streams, text.Pairs = append(streams, s), append(text.Pairs, [2]*corpus.Text{s.texts[side], s.texts[1-side]})
		}
	}
	if streams == nil {
		return nil
	}
	found, name := anchor{language: other}, l.name+"-"+other.name
	model, err := aligner.Train(ctx, text, aligner.Rounds, t.opts.Threads, t.aligning(name))
	if err != nil {
		return err
	}
	found.links[final] = l.linksTo(other, model)
	text.HeldOut = func(pair int, sentences [2][]uint32) bool {
		if s := streams[pair]; s.languages[1] == l {
			return s.holds(sentences[0])
		}
		return streams[pair].holds(sentences[1])
	}
	if model, err = aligner.Train(ctx, text, 1, t.opts.Threads, t.aligning(name+" for the trial")); err != nil {
		return err
	}
	found.links[onTrial] = l.linksTo(other, model)
	l.anchors = append(l.anchors, found)
	return nil
}

func (l *language) linksTo(other *language, model *aligner.Model) (links []link) {
	const negligible = 0.01
	model.Each(func(words [2]uint32, count float32) {
		if word, translation := l.lookup[words[0]], other.lookup[words[1]]; word.keep > 0 && translation.keep > 0 && count > negligible {
			links = append(links, link{word.row, translation.row, count})
		}
	})
	return links
}

func (t *trainer) aligning(pair string) func(done, total int) {
	return func(done, total int) { t.report(Progress{Aligning: pair, Done: done, Total: total}) }
}

// move turns each word's vector a share of the way to the mean of its translations' directions. Its length stays.
// A translation counts by its links with the word, times the root of their share of all its links.
// So one that is linked to every word, as "the" is, does not draw them all.
func (l *language) move(trained map[*language]*matrix.Dense, version int, share float64) {
	const half = 0.5 // a word with so many links moves half as far
	vectors := trained[l]
	goals, counts := matrix.NewDense(vectors.Rows, vectors.Cols), make([]float64, vectors.Rows)
	for _, a := range l.anchors {
		totals := make([]float64, len(a.words))
		for _, link := range a.links[version] {
			totals[link.translation] += float64(link.count)
		}
		for _, link := range a.links[version] {
			count, translation := float64(link.count), trained[a.language].Row(int(link.translation))
			if length := norm.Length(translation); length > 0 {
				kernels.Axpy(float32(count*math.Sqrt(count/(totals[link.translation]+1))/length), translation, goals.Row(int(link.word)))
				counts[link.word] += count
			}
		}
	}
	for word, count := range counts {
		vector, goal := vectors.Row(word), goals.Row(word)
		length, part := norm.Length(vector), share*count/(count+half)
		if length > 0 && norm.Unit(goal) {
			norm.Scale(vector, vector, (1-part)/length)
			kernels.Axpy(float32(part), goal, vector)
			norm.Unit(vector)
			norm.Scale(vector, vector, length)
		}
	}
}

// finish takes the steps that follow training.
func (t *trainer) finish(result *Result) error {
	kept := map[*language]*matrix.Dense{}
	for _, l := range t.languages {
		e := result.Languages[l.name]
		if kept[l] = e.Vectors; t.opts.Links > 0 {
			e.Mean = norm.Center(e.Vectors.Data, e.Vectors.Cols, 1)
		}
	}
	tried := maps.Clone(kept)
	for _, l := range t.moving {
		tried[l] = kept[l].Clone()
		l.move(tried, onTrial, t.opts.Links)
		l.move(kept, final, t.opts.Links)
	}
	for _, s := range t.pairs {
		trial, err := t.try(s, tried)
		if err != nil {
			return err
		}
		result.Trials = append(result.Trials, trial)
	}
	for _, l := range t.languages {
		if e := result.Languages[l.name]; e.Subwords != nil && t.opts.Links > 0 {
			e.Subwords.Fit(e.Words, e.Vectors) // which have moved
		}
	}
	return nil
}
