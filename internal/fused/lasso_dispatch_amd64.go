//go:build !purego

package fused

import (
	"github.com/sparselex/sparselex/internal/cpu"
	"github.com/sparselex/sparselex/kernels"
)

func laneExcess(l *Leaders, x, limit []float32) {
	switch cpu.Active {
	case cpu.AVX512:
		laneExcessAVX512(&l.Value, &l.start, &x[0], &limit[0], len(x))
	case cpu.AVX2:
		laneExcessAVX2(&l.Value, &l.start, &x[0], &limit[0], len(x))
	default:
		laneExcessGo(l, x, limit)
	}
}

func laneRate(l *Leaders, weight, change, slack []float32) {
	switch cpu.Active {
	case cpu.AVX512:
		laneRateAVX512(&l.Value, &l.start, &weight[0], &change[0], &slack[0], len(weight))
	case cpu.AVX2:
		laneRateAVX2(&l.Value, &l.start, &weight[0], &change[0], &slack[0], len(weight))
	default:
		laneRateGo(l, weight, change, slack)
	}
}

func direction(s *ActiveSet, lane int) float32 {
	switch cpu.Active {
	case cpu.AVX512:
		return directionAVX512(&s.u[0], &s.Slope, &s.inverse[0], &s.cross[0], &s.Coef[0], s.Size, s.stride, lane)
	case cpu.AVX2:
		return directionAVX2(&s.u[0], &s.Slope, &s.inverse[0], &s.cross[0], &s.Coef[0], s.Size, s.stride, lane)
	}
	return directionGo(s, lane)
}

func advance(s *ActiveSet, step float32) int {
	switch cpu.Active {
	case cpu.AVX512:
		return advanceAVX512(&s.Coef[0], &s.u[0], &s.Score, &s.Slope, s.Size, step)
	case cpu.AVX2:
		return advanceAVX2(&s.Coef[0], &s.u[0], &s.Score, &s.Slope, s.Size, step)
	}
	return advanceGo(s, step)
}

func rankOne(s *ActiveSet, scale float32) {
	switch cpu.Active {
	case cpu.AVX512:
		rankOneAVX512(&s.inverse[0], &s.u[0], s.Size, s.stride, scale)
	case cpu.AVX2:
		rankOneAVX2(&s.inverse[0], &s.u[0], s.Size, s.stride, scale)
	default:
		rankOneGo(s, scale)
	}
}

func sweep(coef, score, step []float32, gram *kernels.Block) float32 {
	switch cpu.Active {
	case cpu.AVX512:
		return sweepAVX512(&coef[0], &score[0], &step[0], &gram.Data[0], gram.Rows, gram.Stride)
	case cpu.AVX2:
		return sweepAVX2(&coef[0], &score[0], &step[0], &gram.Data[0], gram.Rows, gram.Stride)
	}
	return sweepGo(coef, score, step, gram)
}

func shrink(x, penalty []float32, step float32) {
	switch cpu.Active {
	case cpu.AVX512:
		shrinkAVX512(&x[0], &penalty[0], len(x), step)
	case cpu.AVX2:
		shrinkAVX2(&x[0], &penalty[0], len(x), step)
	default:
		shrinkGo(x, penalty, step)
	}
}

func nonZeros(bits []uint32, x []float32) {
	switch cpu.Active {
	case cpu.AVX512:
		nonZerosAVX512(&bits[0], &x[0], len(bits))
	case cpu.AVX2:
		nonZerosAVX2(&bits[0], &x[0], len(bits))
	default:
		nonZerosGo(bits, x)
	}
}

func exceeding(marks []uint32, x, limit []float32, floor float32) {
	switch cpu.Active {
	case cpu.AVX512:
		exceedingAVX512(&marks[0], &x[0], &limit[0], len(marks), floor)
	case cpu.AVX2:
		exceedingAVX2(&marks[0], &x[0], &limit[0], len(marks), floor)
	default:
		exceedingGo(marks, x, limit, floor)
	}
}
