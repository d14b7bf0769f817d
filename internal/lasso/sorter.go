package lasso

import "math/bits"

// sorter orders a code by its atoms. It counts bits, as comparisons would be mispredicted.
type sorter []struct {
	present uint64
	before  int // atoms in earlier words
}

func newSorter(atoms int) sorter { return make(sorter, (atoms+63)/64) }

// sort sets dst to entries, whose atoms must be distinct, in order.
func (s sorter) sort(dst, entries []Entry) {
	clear(s)
	for _, entry := range entries {
		s[uint32(entry.Atom)/64].present |= 1 << (uint32(entry.Atom) % 64)
	}
	count := 0
	for i := range s {
		s[i].before = count
		count += bits.OnesCount64(s[i].present)
	}
	for _, entry := range entries {
		word := &s[uint32(entry.Atom)/64]
		dst[word.before+bits.OnesCount64(word.present<<(^uint32(entry.Atom)%64))-1] = entry
	}
}
