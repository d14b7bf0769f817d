package pivoting

import "math"

// Past scan.MaxGramAtoms there is no table of dot products. A tableau works out the rows of its pivots for its own lanes, with the table's bits.

// crossing is the operands of a product of a few rounded vectors with a list of atoms.
type crossing struct {
	vectors [4][]uint32
	out     [4][]int16
	words   []uint32 // of all atoms
	size    int      // of a vector, in bytes
}

func (t *Table) newCrossing() crossing {
	return crossing{words: t.atoms.words, size: 4 * t.atoms.stride}
}

// one sets out to a vector's products with some atoms. Here and in fillRows, both have room for three more, and those are atoms too.
func (c *crossing) one(out []int16, vector []uint32, atoms []int32) {
	c.vectors[0], c.out[0] = vector, out
	crossOne(c, atoms)
}

// fillRows works out the rows of some lanes, from the column first on.
func (t *Tableau) fillRows(lanes []int32, first int) {
	c, atoms := &t.crossing, t.atom[first:t.Size]
	for ; len(lanes) > 0; lanes = lanes[min(len(lanes), len(c.out)):] {
		for i := range c.out {
			lane := int(lanes[min(i, len(lanes)-1)])
			t.row[lane] = int32(lane * t.stride)
			c.vectors[i], c.out[i] = t.source.atoms.row(int(t.atom[lane])), t.own.entries[lane*t.stride+first:]
		}
		if len(lanes) == 1 {
			crossOne(c, atoms)
		} else {
			crossFour(c, atoms)
		}
	}
}

// fillLikelyRows gives rows to the most violated lanes that lack one. Four cost only twice as much as one.
func (t *Tableau) fillLikelyRows() {
	var keys [4]int32
	for lane := range uint(t.Size) % MaxLanes {
		if key := t.key(lane); key > keys[3] && t.row[lane] < 0 {
			keys[3] = min(key, keys[2])
			keys[2] = max(min(key, keys[1]), keys[2])
			keys[1] = max(min(key, keys[0]), keys[1])
			keys[0] = max(key, keys[0])
		}
	}
	lanes := keys[:0]
	for _, key := range keys {
		if key >= leastKey {
			lanes = append(lanes, key%MaxLanes)
		}
	}
	t.fillRows(lanes, 0)
	for _, lane := range lanes {
		t.own.entries[t.row[lane]+lane] = t.source.one
	}
}

// extendRows carries the rows of the pivots so far over to new lanes, and forgets the others.
func (t *Tableau) extendRows(first int) {
	for lane := range t.Size {
		t.row[lane] = -1
	}
	t.pivoted = t.pivoted[:0]
	for _, lane := range t.pivotLane[:t.Pivots] {
		if t.row[lane] < 0 {
			t.pivoted, t.row[lane] = append(t.pivoted, lane), 0
		}
	}
	t.fillRows(t.pivoted, first)
}

// reconstructGo sums the code's rounded atoms, times 2¹⁶, in the two halves of their words.
func reconstructGo(low, high []float32, t *Tableau) {
	clear(low)
	clear(high)
	for _, lane := range t.Active() {
		for i, word := range t.source.atoms.row(int(t.atom[lane])) {
			low[i], high[i] = low[i]+t.z[lane]*float32(int32(word<<16)), high[i]+t.z[lane]*float32(int32(word&^math.MaxUint16))
		}
	}
}

func crossOneGo(c *crossing, atoms []int32) { c.multiply(0, atoms) }

func crossFourGo(c *crossing, atoms []int32) {
	for i := range c.out {
		c.multiply(i, atoms)
	}
}

func (c *crossing) multiply(i int, atoms []int32) {
	for j, atom := range atoms {
		var sum int32
		for t, word := range c.words[int(atom)*c.size/4:][:c.size/4] {
			pair := c.vectors[i][t]
			sum += int32(int16(pair))*int32(int16(word)) + int32(pair)>>16*(int32(word)>>16)
		}
		c.out[i][j] = int16((sum + 1<<14) >> 15)
	}
}
