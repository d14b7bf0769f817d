package bridge

import (
	"context"
	"fmt"
	"slices"

	"github.com/sparselex/sparselex/baseline"
	"github.com/sparselex/sparselex/cmd/internal/flags"
	"github.com/sparselex/sparselex/internal/run/job"
	"github.com/sparselex/sparselex/mamus"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/solver"
	"github.com/sparselex/sparselex/vectors"
)

// building asks for a model. It goes to the request's Path or, without one, into the reply.
type building struct {
	Keywords  map[string]string
	Languages []input // the source first
	// These stand for flags that name files.
	Dictionary, Initial, Weights, Groups array
	AtomNames                            *labels
}

type input struct {
	Name                 string
	Rows                 array
	Words, Lexicon       *labels // the lexicon's lines
	SetPath, LexiconPath []byte
}

// addInputs notes the flags that the request's arrays stand for.
func (b building) addInputs(given map[string]bool) {
	given["lexicon"] = slices.ContainsFunc(b.Languages, func(in input) bool { return in.Lexicon != nil || in.LexiconPath != nil })
	for flag, held := range map[string]array{"dictionary": b.Dictionary, "initial": b.Initial, "weights": b.Weights, "groups": b.Groups} {
		given[flag] = given[flag] || held != 0
	}
}

func (q request) inputs(reply *Reply) (inputs []vectors.Language, err error) {
	for _, in := range q.Build.Languages {
		language := vectors.Language{Name: in.Name, SetPath: string(in.SetPath), LexiconPath: string(in.LexiconPath)}
		if in.Rows != 0 {
			language.Set = &vectors.Set{Words: q.strings(in.Words), Rows: q.dense(in.Rows)}
		}
		if in.Lexicon != nil {
			language.Lexicon, err = vectors.ParseLexicon("the lexicon of "+in.Name, q.strings(in.Lexicon), reply.warn)
			if err != nil {
				return nil, err
			}
		}
		inputs = append(inputs, language)
	}
	return inputs, nil
}

type mamusFlags struct {
	flags.Pairing
	flags.Replacing
	flags.Mamus
}

func (q request) mamus(ctx context.Context, line mamusFlags, call flags.Call, reply *Reply) error {
	path := string(q.Path)
	opts, err := line.Options(call, line.BuildOptions(call, line.Replacing), path)
	if err != nil {
		return wrongCall{err}
	}
	opts.GivenAtoms, opts.AtomNames = q.dense(q.Build.Dictionary), q.strings(q.Build.AtomNames)
	if q.Model != 0 {
		return q.withModel(func(dense *model.Model) error { return reply.addModel(mamus.FromAligned(ctx, path, dense, opts)) })
	}
	inputs, err := q.inputs(reply)
	if err != nil {
		return err
	}
	return reply.addModel(mamus.Build(ctx, path, inputs[0], inputs[1:], opts))
}

type addFlags struct {
	flags.Pairing
	flags.Mamus
}

// add gives the model at Path more languages. It takes the flags of mamus, and finds most of them in the model.
func (q request) add(ctx context.Context, line addFlags, call flags.Call, reply *Reply) error {
	opts, err := line.Options(call, line.BuildOptions(call, flags.Replacing{}), "")
	if err != nil {
		return wrongCall{err}
	}
	inputs, err := q.inputs(reply)
	if err != nil {
		return err
	}
	return reply.addModel(mamus.Extend(ctx, string(q.Path), inputs, opts))
}

type alignFlags struct {
	flags.Pairing
	flags.Replacing
	flags.Align
}

func (q request) align(ctx context.Context, line alignFlags, call flags.Call, reply *Reply) error {
	opts, err := line.Options(call, line.BuildOptions(call, line.Replacing))
	if err != nil {
		return wrongCall{err}
	}
	inputs, err := q.inputs(reply)
	if err != nil {
		return err
	}
	return reply.addModel(baseline.BuildAlign(ctx, string(q.Path), inputs[0], inputs[1:], opts))
}

type learnModelFlags struct {
	flags.WordLimit
	flags.Replacing
	flags.Preprocessing
	flags.Learn
	Dictionary string
}

func (q request) learnModel(ctx context.Context, line learnModelFlags, call flags.Call, reply *Reply) (err error) {
	opts := mamus.DefaultOptions()
	opts.BuildOptions = flags.Pairing{WordLimit: line.WordLimit}.BuildOptions(call, line.Replacing)
	opts.Preprocess, opts.Dictionary, opts.AllRows, opts.KeepRows = line.Preprocess.List, line.Dictionary, line.AllRows, int(line.KeepRows)
	opts.GivenAtoms, opts.AtomNames = q.dense(q.Build.Dictionary), q.strings(q.Build.AtomNames)
	if opts.Solver, err = line.Options(call, job.ResumedRun(string(q.Path), opts.BuildOptions)); err != nil {
		return wrongCall{err}
	}
	if q.Build.Initial != 0 {
		if err := flags.StartFrom(call, &opts.Solver, q.dense(q.Build.Initial)); err != nil {
			return wrongCall{err}
		}
	}
	if q.Build.Groups != 0 {
		opts.Solver.Form.Groups = &solver.Groups{Of: valuesOf[int32](q, q.Build.Groups)}
	}
	if q.Build.Weights != 0 {
		opts.Solver.Form.Weights = q.arrays[q.Build.Weights-1].floats()
	}
	inputs, err := q.inputs(reply)
	if err != nil {
		return err
	}
	return reply.addModel(mamus.Learn(ctx, string(q.Path), inputs[0], opts))
}

// addModel takes what a method returns. A model in a folder is left for the caller to load.
func (r *Reply) addModel(m *model.Model, err error) error {
	if err != nil {
		return err
	}
	for _, name := range m.Names() {
		if codes := m.Languages[name].Statistics.Codes; codes != nil && len(codes.Unconverged) > 0 {
			r.warn(fmt.Sprintf("%s: the codes of %d rows did not reach the optimum, and its statistics list them; %s", name, len(codes.Unconverged), flags.RemedyFor(m.Languages[name].Settings.Coding)))
		}
	}
	if m.Path != "" {
		return nil
	}
	return r.addArrays(m, false)
}
