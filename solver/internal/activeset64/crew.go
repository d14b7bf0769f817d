package activeset64

import (
	"iter"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/internal/algebra/scan"
)

// request is a pass that a solver needs over the atoms themselves.
type request struct {
	probe, out []float64   // laid out like an atom; for its correlations
	rounded    *scan.Probe // in place of those, if estimates will do
}

// Crew makes the passes of many solvers as one product, so that the atoms are read once for all. It changes no bit of a code.
type Crew struct {
	exact        []*request
	rough        []*scan.Probe
	probes, band double.Block
	room         scan.Probes
}

// Run calls work for each solver, all on this goroutine. Each runs until it needs a pass, and then waits for the others.
func (c *Crew) Run(solvers []*Solver, work func(i int)) {
	members := make([]func() (*request, bool), len(solvers))
	for i, s := range solvers {
		next, stop := iter.Pull(func(yield func(*request) bool) {
			s.await = yield
			defer func() { s.await = nil }()
			work(i)
		})
		defer stop()
		members[i] = next
	}
	for busy := true; busy; c.serve(solvers[0].Atoms) {
		busy = false
		for _, next := range members {
			if r, waits := next(); waits {
				c.add(r)
				busy = true
			}
		}
	}
}

func (c *Crew) add(r *request) {
	if r.rounded != nil {
		c.rough = append(c.rough, r.rounded)
	} else {
		c.exact = append(c.exact, r)
	}
}

func (c *Crew) serve(a *Atoms) {
	if len(c.exact) > 0 {
		c.correlate(a)
	}
	if len(c.rough) > 0 {
		a.Screen().Sweep(c.rough, &c.room)
	}
	c.exact, c.rough = c.exact[:0], c.rough[:0]
}

func (c *Crew) correlate(a *Atoms) {
	if len(c.band.Data) < len(c.exact)*Lanes {
		c.probes, c.band = double.NewBlock(cap(c.exact), a.Dim), double.NewBlock(cap(c.exact), Lanes)
	}
	for i, r := range c.exact {
		copy(c.probes.Row(i), r.probe)
	}
	for first := 0; first < a.Width; first += Lanes {
		double.Multiply(c.band, c.probes, len(c.exact), a.bandAt(first))
		for i, r := range c.exact {
			copy(r.out[first:][:Lanes], c.band.Row(i))
		}
	}
}

// correlateOne sets out to a probe's dot products with all atoms.
func (a *active) correlateOne(out, probe []float64) {
	a.request = request{probe: probe, out: out}
	if a.await == nil || !a.await(&a.request) {
		a.correlate(out, probe, 1)
	}
}

// Sweep is correlateOne in 8 bits.
func (a *active) Sweep(probe *scan.Probe) {
	a.request = request{rounded: probe}
	if a.await == nil || !a.await(&a.request) {
		a.alone.add(&a.request)
		a.alone.serve(a.Atoms)
	}
}
