package main

import (
	"fmt"

	"github.com/sparselex/sparselex/cmd/internal/flags"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/vectors"
)

// positive is a flag's value that must be at least 1.
type positive int

func (p positive) Validate() error {
	if p < 1 {
		return fmt.Errorf("%d must be at least 1", p)
	}
	return nil
}

type modelArgument struct {
	Model string `arg:"" help:"A model folder."`
	m     *model.Model
}

// open comes before anything else that a command does.
func (a *modelArgument) open() (err error) {
	a.m, err = model.Open(a.Model)
	return err
}

type modelOutput struct {
	Output string `short:"o" type:"output" required:"" placeholder:"MODEL" help:"The model folder to write."`
	flags.Replacing
}

// languageFlags name the vectors and lexicons of several languages.
type languageFlags struct {
	Targets []string    `help:"The languages to map into the source's space." placeholder:"LANG"`
	Vectors flags.Paths `help:"Word vectors: a pattern with {lang}, or LANG=PATH. May be repeated." placeholder:"PATTERN" sep:"none"`
	Lexicon flags.Paths `help:"Word pairs of a target and the source, named likewise. A target without any is paired by identical spellings." placeholder:"PATTERN" sep:"none"`
	flags.Pairing
}

type sourceFlags struct {
	Source string `required:"" placeholder:"LANG" help:"The language that the others are tied to."`
	languageFlags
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
	vectorPaths, vectorsErr := f.Vectors.Resolve("vectors", languages)
	lexiconPaths, lexiconErr := f.Lexicon.Resolve("lexicon", f.Targets)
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
