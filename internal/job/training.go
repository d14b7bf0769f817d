package job

import (
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/sgd"
)

// TrainingSettings returns the options as a model records them.
func TrainingSettings(o sgd.Options) *model.Training {
	t := &model.Training{
		Model: string(o.Model), Update: string(o.Update), Window: o.Window, Negative: o.Negative,
		Epochs: o.Epochs, MinCount: o.MinCount, Sample: o.Sample, Rate: o.Rate, Seed: o.Seed,
	}
	if o.Subwords {
		t.MinN, t.MaxN, t.Buckets = o.MinN, o.MaxN, o.Buckets
	}
	return t
}
