package main

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/alecthomas/kong"

	"github.com/sparselex/sparselex/align"
	"github.com/sparselex/sparselex/bisparse"
	"github.com/sparselex/sparselex/internal/files"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/solver"
	"github.com/sparselex/sparselex/vectors"
)

// defaults hands the libraries' defaults to the flags' tags.
func defaults() kong.Vars {
	learn, coupled, vars := solver.DefaultLearnOptions(), bisparse.DefaultOptions(), kong.Vars{}
	for name, value := range map[string]any{
		"threads": learn.Threads, "lambda": learn.Lambda, "atoms": learn.Atoms,
		"batches": learn.Batches, "batch_size": learn.BatchSize, "solvers": "active,cd,lars,fista",
		"language":   "data",
		"iterations": coupled.Iterations, "tolerance": coupled.Tolerance, "mode": coupled.Mode,
	} {
		vars[name] = fmt.Sprint(value)
	}
	return vars
}

// decodeOutput reads a flag of type "output", where - means standard output.
func decodeOutput(ctx *kong.DecodeContext, target reflect.Value) error {
	var path string
	if err := ctx.Scan.PopValueInto("path", &path); err != nil {
		return err
	}
	if path == "" && ctx.Value.Required {
		return errors.New("the path is empty")
	}
	if path == "-" {
		path = files.Stdout
	}
	target.SetString(path)
	return nil
}

type solverFlag struct {
	Solver solver.Method `help:"One of ${enum}. The default is the fastest." enum:"${solvers}" default:"active"`
}

type codingFlags struct {
	Lambda  float64 `help:"Weight of the L1 penalty. More gives sparser codes." default:"${lambda}"`
	Lambda2 float64 `name:"lambda2" help:"Weight of the elastic-net term ½‖α‖²." default:"0"`
	Signed  bool    `help:"Allow negative coefficients."`
	solverFlag
}

func (f codingFlags) options(threads int) solver.Options {
	return solver.Options{Lambda: f.Lambda, Lambda2: f.Lambda2, Signed: f.Signed, Method: f.Solver, Threads: threads}
}

type seedFlag struct {
	Seed uint64 `help:"Seed of the random numbers." default:"1"`
}

type learningFlags struct {
	Atoms int `help:"Number of atoms in the dictionary." default:"${atoms}"`
	codingFlags
	Batches   int `help:"How many times the dictionary is updated." default:"${batches}"`
	BatchSize int `help:"Rows coded for each update." default:"${batch_size}"`
	seedFlag
}

func (f learningFlags) options(threads int) solver.LearnOptions {
	return solver.LearnOptions{Options: f.codingFlags.options(threads), Atoms: f.Atoms, Batches: f.Batches, BatchSize: f.BatchSize, Seed: f.Seed}
}

// steps is the value of --preprocess.
type steps struct{ list []align.Step }

func (s *steps) UnmarshalText(text []byte) (err error) {
	s.list, err = align.ParseSteps(string(text))
	return err
}

// count is a flag's value that cannot be negative.
type count int

func (c count) Validate() error {
	if c < 0 {
		return fmt.Errorf("%d must not be negative", c)
	}
	return nil
}

// positive is a flag's value that must be at least 1.
type positive int

func (p positive) Validate() error {
	if p < 1 {
		return fmt.Errorf("%d must be at least 1", p)
	}
	return nil
}

type maxWordsFlag struct {
	MaxWords count `help:"Read only the first N words of a file of vectors." placeholder:"N"`
}

type modelArgument struct {
	Model string `arg:"" help:"A model folder."`
}

type modelOutput struct {
	Output string `short:"o" type:"output" required:"" placeholder:"MODEL" help:"The model folder to write."`
	Force  bool   `help:"Replace a model that is there, once the new one is complete."`
	resumeFlag
}

type refineFlag struct {
	Refine count `placeholder:"N" help:"Fit the map N more times, also to the words that are each other's nearest neighbours, as MUSE does."`
}

type orderFlag struct {
	LexiconOrder string `help:"Which language a lexicon's first column holds: ${enum}." enum:"auto,target-first,source-first" default:"auto"`
}

func (f orderFlag) order() vectors.Order {
	return map[string]vectors.Order{"target-first": vectors.FromFirst, "source-first": vectors.ToFirst}[f.LexiconOrder]
}

// languageFlags name the vectors and lexicons of several languages.
type languageFlags struct {
	Targets  []string `help:"The languages to map into the source's space." placeholder:"LANG"`
	Vectors  paths    `help:"Word vectors: a pattern with {lang}, or LANG=PATH. May be repeated." placeholder:"PATTERN" sep:"none"`
	Lexicon  paths    `help:"Word pairs of a target and the source, named likewise. A target without any is paired by identical spellings." placeholder:"PATTERN" sep:"none"`
	MaxPairs count    `help:"Use only the first N usable pairs of a lexicon." placeholder:"N"`
	maxWordsFlag
	orderFlag
}

type sourceFlags struct {
	Source string `required:"" placeholder:"LANG" help:"The language that the others are tied to."`
	languageFlags
}

func (f languageFlags) buildOptions(e *environment, preprocess steps, output modelOutput) model.BuildOptions {
	return model.BuildOptions{
		Preprocess: preprocess.list, MaxWords: int(f.MaxWords), MaxPairs: int(f.MaxPairs), Order: f.order(),
		Force: output.Force, Resume: output.Resume, Warn: e.Warn, Progress: e.reporter().Progress,
	}
}

// files returns the inputs of the source, unless it is empty, and then of each target.
func (f languageFlags) files(source string) ([]vectors.Files, error) {
	languages := f.Targets
	if source != "" {
		languages = append([]string{source}, languages...)
	}
	if err := usage(model.CheckNames(languages...)); err != nil {
		return nil, err
	}
	vectorPaths, vectorsErr := f.Vectors.resolve("--vectors", languages)
	lexiconPaths, lexiconErr := f.Lexicon.resolve("--lexicon", f.Targets)
	if err := usage(vectorsErr, lexiconErr); err != nil {
		return nil, err
	}
	inputs := make([]vectors.Files, len(languages))
	for i, language := range languages {
		if vectorPaths[language] == "" {
			return nil, usagef("%s has no vectors; add --vectors %s=PATH, or a pattern with {lang}", language, language)
		}
		inputs[i] = vectors.Files{Language: language, Vectors: vectorPaths[language], Lexicon: lexiconPaths[language]}
	}
	return inputs, nil
}
