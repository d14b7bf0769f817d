package activeset64

import (
	"sync"
	"sync/atomic"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/machine/memory"
)

// gram is a Gram matrix whose rows are worked out, a group at a time, when they are first needed.
// A group costs little more than one row, as that waits for the atoms to be read.
type gram[T norm.Float] struct {
	made         sync.Once
	entries      []T
	count, width int
	groupSize    int
	groups       []group
	mirrors      bool // entries are quicker to copy than to work out
}

type group struct {
	sync.Once
	done atomic.Bool
}

func (g *gram[T]) reserve(a *Atoms) {
	g.made.Do(func() {
		g.count, g.width, g.groupSize, g.mirrors = a.Count, a.Width, double.TileRows, a.Dim >= 128
		if len(a.Unit.Data) > 1<<17 {
			g.groupSize = 4 * double.TileRows
		}
		g.entries, g.groups = memory.Aligned[T](g.count*g.width), make([]group, g.count/g.groupSize+1)
	})
}

// need makes sure of an atom's row. multiply sets out, at the first of count rows, to their entries in a band of Lanes columns.
func (g *gram[T]) need(atom int32, multiply func(out []T, first, count, band int)) {
	own := &g.groups[uint32(atom)/uint32(g.groupSize)]
	own.Do(func() {
		first := int(atom) / g.groupSize * g.groupSize
		out, count := g.entries[first*g.width:], min(g.groupSize, g.count-first)
		for band := 0; band < g.width; band += Lanes {
			if !g.canMirror(band) {
				multiply(out, first, count, band)
				continue
			}
			for j := band; j < band+Lanes; j++ {
				for i, entry := range g.entries[j*g.width+first:][:count] {
					out[i*g.width+j] = entry
				}
			}
		}
		own.done.Store(true)
	})
}

func (g *gram[T]) canMirror(band int) bool {
	if !g.mirrors || band+Lanes > g.count {
		return false
	}
	for i := band / g.groupSize; i*g.groupSize < band+Lanes; i++ {
		if !g.groups[i].done.Load() {
			return false
		}
	}
	return true
}
