package bridge

import (
	"encoding/json"
	"slices"

	"github.com/sparselex/sparselex/baseline"
	"github.com/sparselex/sparselex/cmd/internal/flags"
	"github.com/sparselex/sparselex/internal/run/job"
	"github.com/sparselex/sparselex/mamus"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/solver"
	"github.com/sparselex/sparselex/vectors"
)

// building is a request whose keywords are a command's flags. A model goes to Output or, without one, into the reply.
type building struct {
	Keywords  map[string]json.RawMessage
	Output    []byte
	Languages []input // the source first
	training

	// These stand for flags that name files.
	From                      heldModel
	Rows, Dictionary, Initial Matrix
	AtomNames                 labels
	formArrays

	inputs []vectors.Language
}

type input struct {
	Name                 string
	Rows                 Matrix
	Words, Lexicon       labels // the lexicon's lines
	SetPath, LexiconPath []byte
}

// addInputs notes the flags that the request's arrays stand for.
func (q building) addInputs(given map[string]bool) {
	given["from"] = q.From.Model != nil
	given["lexicon"] = slices.ContainsFunc(q.Languages, func(in input) bool { return in.Lexicon != nil || in.LexiconPath != nil })
	for flag, array := range map[string]Matrix{"dictionary": q.Dictionary, "initial": q.Initial, "weights": q.Weights, "groups": q.Groups} {
		given[flag] = given[flag] || array.ValueSize > 0
	}
}

func (q *building) readLanguages(c *call) (err error) {
	for _, in := range q.Languages {
		language := vectors.Language{Name: in.Name, SetPath: string(in.SetPath), LexiconPath: string(in.LexiconPath)}
		if rows := in.Rows.dense(); rows != nil {
			language.Set = &vectors.Set{Words: in.Words, Rows: rows}
		}
		if in.Lexicon != nil {
			if language.Lexicon, err = vectors.ParseLexicon("the lexicon of "+in.Name, in.Lexicon, c.Warn); err != nil {
				return err
			}
		}
		q.inputs = append(q.inputs, language)
	}
	return nil
}

type mamusFlags struct {
	flags.Pairing
	flags.Replacing
	flags.Mamus
}

func (q building) mamus(c *call, line mamusFlags) (any, error) {
	opts, err := line.Options(c.Call, line.BuildOptions(c.Call, line.Replacing), string(q.Output))
	if err != nil {
		return nil, wrongCall{err}
	}
	opts.GivenAtoms, opts.AtomNames = q.Dictionary.dense(), q.AtomNames
	if q.From.Model != nil {
		return c.built(mamus.FromAligned(c.ctx, string(q.Output), q.From.Model, opts))
	}
	return c.built(mamus.Build(c.ctx, string(q.Output), q.inputs[0], q.inputs[1:], opts))
}

// add gives the model at Output more languages. It takes the flags of mamus, and finds most of them in the model.
func (q building) add(c *call, line mamusFlags) (any, error) {
	opts, err := line.Options(c.Call, line.BuildOptions(c.Call, flags.Replacing{}), "")
	if err != nil {
		return nil, wrongCall{err}
	}
	return c.built(mamus.Extend(c.ctx, string(q.Output), q.inputs, opts))
}

type alignFlags struct {
	flags.Pairing
	flags.Replacing
	flags.Align
}

func (q building) align(c *call, line alignFlags) (any, error) {
	opts, err := line.Options(c.Call, line.BuildOptions(c.Call, line.Replacing))
	if err != nil {
		return nil, wrongCall{err}
	}
	return c.built(baseline.BuildAlign(c.ctx, string(q.Output), q.inputs[0], q.inputs[1:], opts))
}

// learnOptions adds the request's arrays to what the flags say.
func (q building) learnOptions(c *call, line flags.Learn, build model.BuildOptions) (solver.LearnOptions, error) {
	opts, err := line.Options(c.Call, job.ResumedRun(string(q.Output), build))
	if initial := q.Initial.dense(); err == nil && initial != nil {
		err = flags.StartFrom(c.Call, &opts, initial)
	}
	q.addTo(&opts.Form)
	return opts, err
}

func (q building) learnDictionary(c *call, line flags.Learn) (any, error) {
	opts, err := q.learnOptions(c, line, model.BuildOptions{})
	if err != nil {
		return nil, wrongCall{err}
	}
	learned, err := c.learn(q.Rows.dense(), opts)
	if err != nil {
		return nil, err
	}
	return learned.Dictionary, nil
}

type learnModelFlags struct {
	flags.WordLimit
	flags.Replacing
	flags.Preprocessing
	flags.Learn
	Dictionary string
}

func (q building) learnModel(c *call, line learnModelFlags) (_ any, err error) {
	opts := mamus.DefaultOptions()
	opts.BuildOptions = flags.Pairing{WordLimit: line.WordLimit}.BuildOptions(c.Call, line.Replacing)
	opts.Preprocess, opts.Dictionary, opts.AllRows, opts.KeepRows = line.Preprocess.List, line.Dictionary, line.AllRows, int(line.KeepRows)
	opts.GivenAtoms, opts.AtomNames = q.Dictionary.dense(), q.AtomNames
	if opts.Solver, err = q.learnOptions(c, line.Learn, opts.BuildOptions); err != nil {
		return nil, wrongCall{err}
	}
	return c.built(mamus.Learn(c.ctx, string(q.Output), q.inputs[0], opts))
}

// built takes what a method returns. A model in a folder is left for the caller to load.
func (c *call) built(m *model.Model, err error) (any, error) {
	if err != nil {
		return nil, err
	}
	for _, name := range m.Names() {
		if codes := m.Languages[name].Statistics.Codes; codes != nil && len(codes.Unconverged) > 0 {
			c.Warnf("%s: the codes of %d rows did not reach the optimum, and its statistics list them; %s", name, len(codes.Unconverged), flags.RemedyFor(m.Languages[name].Settings.Coding))
		}
	}
	if m.Path != "" {
		return nil, nil
	}
	return describe(m, false)
}
