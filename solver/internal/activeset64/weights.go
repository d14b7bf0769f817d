package activeset64

import (
	"math"

	"github.com/sparselex/sparselex/internal/algebra/double"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver/problem"
)

// Weigh gives the rows to come the weights and the excluded atom that a form has for its row i.
func (s *Solver) Weigh(form *problem.Form, i int) {
	s.Cost, s.LeastCost, s.mostCost, s.penalties = s.Weight, s.LeastWeight, s.mostWeight, s.penalties[:0]
	if form.Weights != nil {
		s.multiplyCosts(form.WeightsOf(i))
	}
	if form.Excluded != nil {
		s.Cost = append(s.ownCost[:0], s.Cost...)
		s.Cost[form.Excluded.Atom[i]] = math.NaN()
	}
}

func (s *Solver) multiplyCosts(weights matrix.Floats, i int) {
	s.Cost = s.ownCost
	double.WidenRow(s.Cost, weights, i, 1)
	extremes := [2]float64{math.MaxFloat64, 0}
	weigh(s.Cost, s.Weight, &extremes)
	if extremes[1] >= problem.InfiniteWeight*s.LeastWeight {
		double.WidenRow(s.Cost, weights, i, 1)
		for j, weight := range s.Cost {
			if weight >= problem.InfiniteWeight {
				s.Cost[j] = math.NaN()
			}
		}
		extremes = [2]float64{math.MaxFloat64, 0}
		weigh(s.Cost, s.Weight, &extremes)
	}
	s.LeastCost, s.mostCost = extremes[0], extremes[1]
}

// IsWeighed reports whether the row has costs of its own.
func (s *Solver) IsWeighed() bool { return &s.Cost[0] != &s.Weight[0] }

// PriceEveryAtom raises weights of zero, as a path starts where no atom is worth its penalty.
func (s *Solver) PriceEveryAtom() {
	if s.LeastCost > 0 {
		return
	}
	least := s.mostCost
	for _, cost := range s.Cost {
		if cost > 0 {
			least = min(least, cost)
		}
	}
	s.LeastCost, s.penalties = max(1e-10*least, 1e-300), s.penalties[:0]
	for j, cost := range s.Cost {
		s.Cost[j] = max(cost, s.LeastCost)
	}
}

func weighGo(costs, weights []float64, extremes *[2]float64) {
	for j := range costs {
		costs[j] *= weights[j]
		if !math.IsNaN(costs[j]) {
			extremes[0], extremes[1] = min(extremes[0], costs[j]), max(extremes[1], costs[j])
		}
	}
}
