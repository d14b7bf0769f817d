//go:build !amd64 || purego

package fused

import "github.com/sparselex/sparselex/kernels"

func laneExcess(l *Leaders, x, limit []float32) { laneExcessGo(l, x, limit) }

func laneRate(l *Leaders, weight, change, slack []float32) { laneRateGo(l, weight, change, slack) }

func direction(s *ActiveSet, lane int) float32 { return directionGo(s, lane) }

func advance(s *ActiveSet, step float32) int { return advanceGo(s, step) }

func rankOne(s *ActiveSet, scale float32) { rankOneGo(s, scale) }

func sweep(coef, score, step []float32, gram *kernels.Block) float32 {
	return sweepGo(coef, score, step, gram)
}

func shrink(x, penalty []float32, step float32) { shrinkGo(x, penalty, step) }

func nonZeros(bits []uint32, x []float32) { nonZerosGo(bits, x) }

func exceeding(marks []uint32, x, limit []float32, floor float32) {
	exceedingGo(marks, x, limit, floor)
}
