// Package job takes languages from the user's inputs to a model, around a method's own steps:
// it checks, reads ahead, pairs, maps, times, reports, writes behind and resumes. It holds no mathematics.
package job

import (
	"time"

	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/option"
)

// Reporter passes news to the caller. Either function may be nil.
type Reporter struct {
	Warn     func(message string)
	Progress func(language, stage string, done, total int)
}

// Warnf formats a warning, as option.Sprintf does.
func (r Reporter) Warnf(format string, args ...any) {
	if r.Warn != nil {
		r.Warn(option.Sprintf(format, args...))
	}
}

// Stage returns the progress function of one stage.
func (r Reporter) Stage(language, stage string) func(done, total int) {
	if r.Progress == nil {
		return nil
	}
	return func(done, total int) { r.Progress(language, stage, done, total) }
}

// Time starts timing a stage. The function that it returns adds the time to the statistics.
func Time(statistics *model.Statistics, stage string) (stop func()) {
	start := time.Now()
	return func() {
		if statistics.StageSeconds == nil {
			statistics.StageSeconds = map[string]float64{}
		}
		seconds := time.Since(start).Seconds()
		statistics.StageSeconds[stage] += seconds
		statistics.Seconds += seconds
	}
}
