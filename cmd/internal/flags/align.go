package flags

import (
	"errors"

	"github.com/sparselex/sparselex/align"
	"github.com/sparselex/sparselex/baseline"
	"github.com/sparselex/sparselex/mamus"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/option"
)

// Refinement is --refine.
type Refinement struct {
	Refine Count `placeholder:"N" help:"Fit the map N more times, also to the words that are each other's nearest neighbours, as MUSE does."`
}

// SelfLearning holds the flags that find more pairs.
type SelfLearning struct {
	SelfLearn    bool `help:"Find more pairs by self-learning, from a lexicon of any size or from identical spellings. In a new model, --preprocess then defaults to unit,center,unit."`
	Unsupervised bool `help:"Self-learn with neither a lexicon nor spellings."`
}

// Supervision is empty if the call says nothing of it.
func (f SelfLearning) Supervision(call Call) align.Supervision {
	switch _, named := call.Given["self-learn"]; {
	case f.Unsupervised:
		return align.Unsupervised
	case f.SelfLearn:
		return align.SelfLearning
	case named:
		return align.Supervised
	}
	return ""
}

// CheckUnused rejects pairs that would not be used.
func (f SelfLearning) CheckUnused(call Call, maxPairs int) error {
	if f.Unsupervised && (call.Given["lexicon"] || maxPairs > 0) {
		return option.Errorf("{unsupervised} uses no pairs; leave out {lexicon} and {max-pairs}, or give {self-learn=true} instead")
	}
	return nil
}

// steps gives self-learning the preprocessing that suits it, unless the call names another.
func (f SelfLearning) steps(call Call, preprocess Steps) []align.Step {
	if f.Supervision(call).Learns() && !call.Given["preprocess"] {
		return mamus.AlignedOptions().Preprocess
	}
	return preprocess.List
}

// Align holds the settings of align.
type Align struct {
	Preprocess Steps        `help:"none, unit, center, or a list such as unit,center,unit." default:"${align_preprocess}"`
	Map        align.Method `help:"procrustes (a rotation), pinv (least squares), cca (multiCCA) or whitened (for translating)." enum:"procrustes,pinv,cca,whitened" default:"${align_map}"`
	Refinement
	SelfLearning
	Seeded
}

// Options checks them.
func (f Align) Options(call Call, build model.BuildOptions) (baseline.AlignOptions, error) {
	build.Preprocess = f.steps(call, f.Preprocess)
	opts := baseline.AlignOptions{BuildOptions: build, Map: f.Map, Refine: int(f.Refine), Supervision: f.Supervision(call), Seed: f.Seed, Threads: call.Threads}
	return opts, errors.Join(f.CheckUnused(call, build.MaxPairs), opts.Check())
}
