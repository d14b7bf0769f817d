package mamus

import (
	"errors"

	"github.com/sparselex/sparselex/align"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/option"
	"github.com/sparselex/sparselex/solver"
)

// Options configure a run. Start from DefaultOptions or AlignedOptions.
type Options struct {
	model.BuildOptions
	// Solver holds the objective, the effort of learning and the number of threads. Its Progress is not used.
	Solver solver.LearnOptions
	// Dictionary, if not empty, is a .npy file of atoms to use instead of learning them. GivenAtoms is the same, in memory.
	Dictionary string
	GivenAtoms *matrix.Dense
	// AtomNames, if not nil, has a name for each atom. By default, the atoms of X.npy get those in X.words.txt.
	AtomNames []string
	Map       align.Method
	Refine    int // rounds of fitting the map again, to mutual nearest neighbours as well
	// Supervision says whether more pairs are found by self-learning, which takes Solver.Seed.
	Supervision align.Supervision
	// Blend, if its Share is above 0, mixes each target's rows with their neighbours in the source before they are coded.
	Blend align.Blend
	// NonZeros, if above 0, gives each language the λ that leaves a word about so many. Solver.Lambda then serves learning alone.
	NonZeros float64

	// These are for Learn alone. It holds a few rows out to measure the dictionary, unless AllRows is set.
	AllRows bool
	// KeepRows, if above 0, limits the model to so many first rows and their codes. Its atoms and means are those of all.
	KeepRows int
}

// DefaultOptions returns the settings of the paper.
func DefaultOptions() Options {
	return Options{BuildOptions: model.BuildOptions{Preprocess: []align.Step{align.Unit}}, Solver: solver.DefaultLearnOptions(), Map: align.Procrustes}
}

// AlignedOptions returns settings under which translations share more of their atoms. docs/methods.md and docs/alignment.md say why.
// For FromAligned, the command's preset also sets Blend.Share to 0.
func AlignedOptions() Options {
	opts := DefaultOptions()
	opts.Preprocess, opts.NonZeros = []align.Step{align.Unit, align.Center, align.Unit}, 48
	opts.Supervision, opts.Blend = align.SelfLearning, align.NewBlend(0.5)
	opts.Solver.Lambda, opts.Solver.Lambda2 = 0.3, 2
	opts.Solver.Atoms, opts.Solver.Batches = 2400, 20
	return opts
}

// Check reports what is wrong with the options, if anything.
func (o Options) Check() error {
	if o.NonZeros > 0 && o.Solver.Form.Kind != solver.Penalised {
		return option.Errorf("{nonzeros} chooses λ, which codes of the kind %s do not have", o.Solver.Form.Kind)
	}
	_, unstorable := model.NewCoding(o.Solver.Options, o.Solver.Form)
	return errors.Join(o.Solver.Check(), unstorable, o.mapping().Check(), o.Blend.Check(), option.AtLeast("nonzeros", o.NonZeros, 0), option.AtLeast("keep-rows", o.KeepRows, 0))
}

// mapping copies no other field, as a target is mapped while the source's step settles λ and the atoms' names.
func (o *Options) mapping() align.Mapping {
	return align.Mapping{Method: o.Map, Refine: o.Refine, Supervision: o.Supervision, Seed: o.Solver.Seed}
}
