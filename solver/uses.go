package solver

import (
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/solver/internal/certificate"
)

// rowsPerPart gives the usual batch two parts for each of 64 threads. A far larger batch has larger parts.
const rowsPerPart, mostParts = 16, 256

// use is a coefficient, with its place in a batch's codes.
type use struct {
	row, atom int32
	value     float32
}

// part is the coefficients of some rows, grouped by their block of atoms. Parts are grouped in parallel, and so are
// blocks gathered from them: between the two, the codes are transposed with no serial step.
type part struct {
	uses []use
	ends []int32 // of each block's
}

// group takes the codes of the rows from first on. A block has 1<<shift atoms.
func (p *part) group(codes []certificate.Code, first, blocks, shift int) {
	p.ends = memory.Resize(p.ends, blocks)
	clear(p.ends)
	for i := range codes {
		for _, entry := range codes[i].Entries {
			p.ends[entry.Atom>>shift]++
		}
	}
	start := int32(0)
	for block, count := range p.ends {
		p.ends[block], start = start, start+count
	}
	p.uses = memory.Resize(p.uses, int(start))
	for i := range codes {
		for _, entry := range codes[i].Entries {
			end := &p.ends[entry.Atom>>shift]
			p.uses[*end] = use{int32(first + i), entry.Atom, float32(entry.Value)}
			*end++
		}
	}
}

func (p *part) of(block int) []use {
	if block == 0 {
		return p.uses[:p.ends[0]]
	}
	return p.uses[p.ends[block-1]:p.ends[block]]
}

// sparse is a code, or an atom's coefficients in the codes of a batch.
type sparse struct {
	indices []int32
	values  []float32
}

func (s *sparse) reset() { s.indices, s.values = s.indices[:0], s.values[:0] }

func (s *sparse) add(index int32, value float32) {
	s.indices, s.values = append(s.indices, index), append(s.values, value)
}

// gather lists the rows that use each atom of a block, in order.
func gather(users []sparse, parts []part, block, shift int) {
	for j := block << shift; j < min((block+1)<<shift, len(users)); j++ {
		users[j].reset()
	}
	for i := range parts {
		for _, u := range parts[i].of(block) {
			users[u.atom].add(u.row, u.value)
		}
	}
}
