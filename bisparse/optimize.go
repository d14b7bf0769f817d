package bisparse

import (
	"context"
	"math"
	"time"

	"github.com/sparselex/sparselex/checkpoint"
	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/run/job"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/option"
	"github.com/sparselex/sparselex/solver"
)

// rounding is the share of the objective by which float32 alone may raise it at a minimum.
const rounding = 1e-6

// optimize improves the sides in turn, and fills in their records.
func (r *run) optimize(ctx context.Context, sides ...*side) error {
	last, start := sides[len(sides)-1], time.Now()
	defer job.Time(&last.Record.Statistics, "optimize")()
	progress, objective, momentum := &model.Optimization{Status: string(solver.IterationLimit)}, math.MaxFloat64, float32(0)
	state := checkpoint.State{"iterations": &progress.Iterations, "objective": &objective, "momentum": &momentum}
	for _, s := range sides {
		s.addState(state)
	}
	store, stage, report := r.checkpoints, "optimize "+last.Name, r.loader.Reporter().Stage(last.Name, "optimising")
	if _, err := store.Load(stage, state); err != nil {
		return err
	}
	limit := float32(0.9)
	if last.partner != nil && r.LambdaCross > 0 {
		limit = 0.6 // with more, coupled problems overshoot into worse minima
	}
	residuals := make([]float64, len(sides))
	for progress.Iterations < r.Iterations && progress.Status != string(solver.Converged) {
		// An iteration that is cut short cannot be saved, so Ctrl-C goes back to the last checkpoint.
		if err := store.Pause(ctx, stage, func() checkpoint.State { return state }); err != nil {
			return err
		}
		if err := r.iterate(ctx, sides, momentum, residuals); err != nil {
			return err
		}
		before, words := objective, 0
		objective = last.coupling()
		for _, s := range sides {
			objective, words = objective+s.loss, words+s.Codes.Rows
		}
		objective /= float64(words)
		if fall := before - objective; fall < 0 && momentum > 0 || fall < -rounding*objective {
			momentum = 0 // a step overshot, which says nothing of how near the minimum is
		} else {
			momentum = min((1+2*momentum)/3, limit)
			if fall <= r.Tolerance*objective {
				progress.Status = string(solver.Converged)
			}
		}
		progress.Iterations++
		progress.Trace = append(progress.Trace, [2]float64{time.Since(start).Seconds(), objective})
		if report != nil {
			report(progress.Iterations, r.Iterations)
		}
	}
	if progress.Status != string(solver.Converged) {
		r.loader.Reporter().Warnf("%s: the objective was still changing after %d iterations; more {iterations} would lower it", last.Name, r.Iterations)
	}
	for i, s := range sides {
		if err := r.record(s, progress, residuals[i]); err != nil {
			return err
		}
	}
	return nil
}

// iterate improves each side's codes and then its dictionary, and leaves how far its codes are from optimal in residuals.
func (r *run) iterate(ctx context.Context, sides []*side, momentum float32, residuals []float64) (err error) {
	for i, s := range sides {
		s.extrapolate(momentum)
		if residuals[i], err = r.improveCodes(ctx, s); err != nil {
			return err
		}
		if err := r.improveDictionary(ctx, s); err != nil {
			return err
		}
	}
	return nil
}

// eachLink visits the codes of each linked pair, as dense rows.
func (s *side) eachLink(visit func(own, other []float32, weight float32)) {
	own, other := make([]float32, s.Codes.Cols), make([]float32, s.Codes.Cols)
	for i := range s.Codes.Rows {
		partners, weights := s.linksOf(i)
		for p, partner := range partners {
			s.Codes.Expand(own, i)
			s.partner.Codes.Expand(other, int(partner))
			visit(own, other, weights[p])
		}
	}
}

// coupling returns ½·λx·Σ Mij‖αi − αj‖².
func (s *side) coupling() (sum float64) {
	s.eachLink(func(own, other []float32, weight float32) {
		kernels.Axpy(-1, other, own)
		sum += float64(weight*kernels.Dot(own, own)) / 2
	})
	return sum
}

func (r *run) record(s *side, progress *model.Optimization, residual float64) error {
	record, objective, name := s.Record, s.loss, option.Name("lambda")
	if s.pairs != nil {
		objective, name = objective+s.coupling(), "lambda-target"
		s.eachLink(func(own, other []float32, _ float32) {
			if norm.Unit(own) && norm.Unit(other) {
				record.Statistics.MeanCosine += float64(kernels.Dot(own, other)) / float64(len(s.pairs))
			}
		})
	}
	record.Settings.Coding = &model.Coding{Lambda: s.lambda, Solver: string(r.Mode)}
	record.Settings.Coupling = &model.Coupling{LambdaCross: r.LambdaCross, Iterations: r.Iterations, Tolerance: r.Tolerance, Seed: r.Seed}
	record.Statistics.Codes = &model.Codes{NonZeros: s.Codes.MeanNonZeros(), Objective: objective / float64(s.Codes.Rows), Violation: residual}
	record.Statistics.Optimization = progress
	return r.loader.Reporter().CheckEmpty(s.Name, s.Codes, s.Vectors, job.Penalty{Option: name, Lambda: s.lambda, Default: s.lambda == DefaultOptions().Lambda})
}
