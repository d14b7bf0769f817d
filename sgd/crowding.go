package sgd

import "slices"

const (
	usualRepeats = 2
	// A row's load is the rate times the pairs whose steps it takes at once. These limits
	// are measured: text of a few words trains below them, and ordinary text seldom reaches them.
	maxInputLoad, maxContextLoad, maxNegativeLoad = 1, 2, 3.2
)

// rowCounter counts rows by their low bits. It is all zero between calls.
type rowCounter [1 << 12]int32

// repeats returns how often an entry of rows stands there, on average and rounded.
// A clash of low bits counts as a repeat, which errs on the safe side.
func (c *rowCounter) repeats(rows []int32) int {
	const mask = int32(len(c) - 1)
	earlier := 0
	for _, row := range rows {
		earlier += int(c[row&mask])
		c[row&mask]++
	}
	for _, row := range rows {
		c[row&mask] = 0
	}
	return 1 + (2*earlier+len(rows)/2)/len(rows)
}

// inputRepeats are the repeats among a batch's words, and among its input rows.
type inputRepeats struct{ words, parts int }

func (c *rowCounter) inputRepeats(b *batch) inputRepeats {
	words := c.repeats(b.words[:b.size])
	if slices.Equal(b.parts, b.words[:b.size]) {
		return inputRepeats{words, words}
	}
	return inputRepeats{words, c.repeats(b.parts)}
}

// crowded reports whether repeats would multiply some row's step in the tile of contexts[from:to] so far that it diverges.
func (u *block) crowded(b *batch, from, to int, inputs inputRepeats, rate float32) bool {
	contexts := u.counter.repeats(b.contexts[from:to])
	if max(inputs.parts, inputs.words, contexts) <= usualRepeats {
		return false
	}
	pairs := 0
	for i := range b.size {
		pairs += b.positives(i, from, to)
	}
	inputLoad := rate * float32(pairs*inputs.parts) / float32(b.size)
	contextLoad := rate * float32(pairs*contexts) / float32(to-from)
	negativeLoad := rate * float32((1+u.negative)*max(inputs.words, contexts))
	return inputLoad > maxInputLoad || contextLoad > maxContextLoad || negativeLoad > maxNegativeLoad
}
