package eval

import "slices"

// The moves of the arc-standard system.
const (
	shift    = iota
	leftArc  // the top of the stack becomes the head of the word below it
	rightArc // the word below becomes the head of the top
	moves
)

// slots is how many words of a configuration the network sees.
const slots = 10

// configuration is a parse in progress. Words are indices, and -1 is none.
type configuration struct {
	stack                      []int
	next                       int
	heads, leftmost, rightmost []int
}

func newConfiguration(words int) *configuration {
	none := func() []int { return slices.Repeat([]int{-1}, words) }
	return &configuration{heads: none(), leftmost: none(), rightmost: none()}
}

// done reports whether only the root is left.
func (c *configuration) done() bool { return c.next == len(c.heads) && len(c.stack) <= 1 }

func (c *configuration) allows(move int) bool {
	if move == shift {
		return c.next < len(c.heads)
	}
	return len(c.stack) >= 2
}

func (c *configuration) fromTop(depth int) int {
	if depth >= len(c.stack) {
		return -1
	}
	return c.stack[len(c.stack)-1-depth]
}

func (c *configuration) apply(move int) {
	top, below := c.fromTop(0), c.fromTop(1)
	switch move {
	case shift:
		c.stack, c.next = append(c.stack, c.next), c.next+1
	case leftArc:
		c.heads[below], c.leftmost[top], c.stack = top, below, append(c.stack[:len(c.stack)-2], top)
	case rightArc:
		c.heads[top], c.rightmost[below], c.stack = below, top, c.stack[:len(c.stack)-1]
	}
}

// view returns three words of the stack, three of the buffer, and the outermost children of the top two.
func (c *configuration) view() [slots]int {
	words := [slots]int{c.fromTop(0), c.fromTop(1), c.fromTop(2), -1, -1, -1, -1, -1, -1, -1}
	for ahead := range min(3, len(c.heads)-c.next) {
		words[3+ahead] = c.next + ahead
	}
	for depth, word := range words[:2] {
		if word >= 0 {
			words[6+2*depth], words[7+2*depth] = c.leftmost[word], c.rightmost[word]
		}
	}
	return words
}

// derive returns the moves that build a tree, with the view before each. It returns none if arcs cross.
func derive(sentence []token) (views [][slots]int, taken []int) {
	c, waiting := newConfiguration(len(sentence)), make([]int, len(sentence))
	for _, word := range sentence {
		if word.head >= 0 {
			waiting[word.head]++
		}
	}
	for !c.done() {
		top, below, move := c.fromTop(0), c.fromTop(1), shift
		switch {
		case below >= 0 && sentence[below].head == top && waiting[below] == 0:
			move = leftArc
			waiting[top]--
		case below >= 0 && sentence[top].head == below && waiting[top] == 0:
			move = rightArc
			waiting[below]--
		case !c.allows(shift):
			return nil, nil
		}
		views, taken = append(views, c.view()), append(taken, move)
		c.apply(move)
	}
	return views, taken
}
