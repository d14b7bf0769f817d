package flags

import (
	"errors"

	"github.com/sparselex/sparselex/align"
	"github.com/sparselex/sparselex/checkpoint"
	"github.com/sparselex/sparselex/internal/run/job"
	"github.com/sparselex/sparselex/mamus"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/option"
)

// Mamus holds the settings of mamus.
type Mamus struct {
	Preprocess Steps        `help:"none, unit, center, or a list such as unit,center,unit." default:"${preprocess}"`
	Map        align.Method `help:"How a target is mapped: procrustes (a rotation) or pinv (least squares)." enum:"procrustes,pinv" default:"${map}"`
	Dictionary string       `placeholder:"D.npy" help:"Use these atoms, and learn none. D.words.txt may name them."`
	Refinement
	SelfLearning
	Preset   string  `help:"paper, or aligned, under which translations share far more of their atoms. Other flags override it." enum:"paper,aligned" default:"paper"`
	NonZeros float64 `name:"nonzeros" placeholder:"N" help:"Give each language the λ that leaves a word about N non-zeros. --lambda then serves learning alone."`
	Blend    float64 `placeholder:"SHARE" help:"Code each target word mixed with its nearest source words, which get this share, from 0 to 1."`
	Learning
}

// Options checks them. The model goes to output, and is made from an aligned one if the call gives --from.
func (f Mamus) Options(call Call, build model.BuildOptions, output string) (mamus.Options, error) {
	if call.Given["from"] && f.Supervision(call).Learns() {
		return mamus.Options{}, option.Errorf("{from} takes vectors that are aligned already; leave out {self-learn} and {unsupervised}")
	}
	resumed := job.ResumedRun(output, build)
	if f.resumeEarlier(call, resumed); f.Preset == "aligned" {
		f.applyPreset(call, resumed)
	}
	build.Preprocess = f.steps(call, f.Preprocess)
	opts := mamus.Options{
		BuildOptions: build, Solver: f.Learning.Options(call.Threads), Dictionary: f.Dictionary,
		Map: f.Map, Refine: int(f.Refine), Supervision: f.Supervision(call), NonZeros: f.NonZeros, Blend: align.NewBlend(f.Blend),
	}
	return opts, errors.Join(f.CheckUnused(call, build.MaxPairs), checkGivenAtoms(call), opts.Check())
}

// presetRefine is the preset's refinement of a map that is not self-learned.
const presetRefine = 5

// applyPreset gives the preset's values to the flags that the call leaves out.
// Earlier presets did not self-learn or blend, and a resumed run goes on as it began.
func (f *Mamus) applyPreset(call Call, resumed checkpoint.Identity) {
	aligned := mamus.AlignedOptions()
	if resumed != nil && resumed["--self-learn"]+resumed["--unsupervised"] == "" {
		aligned.Supervision = ""
	}
	// Vectors that were trained together can lose by a blend, as docs/alignment.md says.
	if call.Given["from"] || resumed != nil && resumed["--blend"] == "" {
		aligned.Blend.Share = 0
	}
	if _, named := call.Given["self-learn"]; !named && !call.Given["from"] {
		f.SelfLearn = aligned.Supervision.Learns()
	}
	if !f.Supervision(call).Learns() {
		aligned.Refine = presetRefine
	}
	preset(call, "preprocess", &f.Preprocess.List, aligned.Preprocess)
	preset(call, "refine", &f.Refine, Count(aligned.Refine))
	preset(call, "nonzeros", &f.NonZeros, aligned.NonZeros)
	preset(call, "blend", &f.Blend, aligned.Blend.Share)
	preset(call, "atoms", &f.Atoms, aligned.Solver.Atoms)
	preset(call, "batches", &f.Batches, aligned.Solver.Batches)
	preset(call, "lambda", &f.Lambda, aligned.Solver.Lambda)
	preset(call, "lambda2", &f.Lambda2, aligned.Solver.Lambda2)
}
