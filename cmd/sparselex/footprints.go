package main

import (
	"maps"
	"slices"
	"strings"

	"github.com/sparselex/sparselex/internal/formats/files"
	"github.com/sparselex/sparselex/model"
)

// footprintOf knows the paths of every command that writes. One that only reads has an empty footprint.
func footprintOf(c command) (f footprint, err error) {
	switch c := c.(type) {
	case *convertCommand:
		f = footprint{inputs: []string{c.Input, c.Words}, file: c.Output, withWords: files.Extension(c.Output) == ".npy"}
	case *trainCommand:
		f = footprint{inputs: c.Corpus, file: c.Output, withWords: files.Extension(c.Output) == ".npy", checkpointed: true}
	case *learnCommand:
		f = footprint{inputs: append([]string{c.Rows, c.Words, c.Initial, c.Dictionary, c.Weights, c.Groups}, c.More...), file: c.Output, checkpointed: c.Output != "", newModel: c.Model}
	case *encodeCommand:
		f = footprint{inputs: []string{c.Rows, c.Words, c.Dictionary, c.Weights, c.Groups}, inputModel: c.Model, file: c.Output, withWords: true}
	case *exportCommand:
		f = footprint{inputModel: c.Model, file: c.Output}
	case *induceCommand:
		f = footprint{inputModel: c.Model, file: c.Output}
	case *reportCommand:
		return c.footprint()
	case *scriptCommand:
		f = footprint{inputs: []string{c.SourceEmbedding, c.TargetEmbedding}, file: c.OutPath}
		if c.usesLexicon() || files.Exists(c.DictionaryFile) {
			f.inputs = append(f.inputs, c.DictionaryFile)
		}
	case *compareCommand:
		f.file = c.Plot
		f.inputs, err = c.paths(c.Source)
		f.inputs = append(f.inputs, c.Test.all(c.Targets)...)
	case *demoCommand:
		f.newModel = c.Output
	case *mamusCommand:
		f.newModel, f.inputModel = c.Output, c.From
		if c.Source != "" && c.From == "" {
			f.inputs, err = c.paths(c.Source)
		}
		f.inputs = append(f.inputs, c.Dictionary)
	case *alignCommand:
		f.newModel = c.Output
		f.inputs, err = c.paths(c.Source)
	case *multisparseCommand:
		f.newModel = c.Output
		f.inputs, err = c.paths(c.Source)
	case *bisparseCommand:
		return footprintOf(&c.multisparseCommand)
	case *multiclusterCommand:
		f.newModel = c.Output
		f.inputs = append(c.Mono.all(append([]string{c.Source}, c.Targets...)), c.Lexicon.all(c.Targets)...)
	case *transgramCommand:
		f.newModel = c.Output
		f.inputs, err = c.textPaths(c.Pivot, c.Targets, nil)
	case *linksCommand:
		return c.footprint()
	case *addCommand:
		return c.footprint()
	}
	return f, err
}

func (c *reportCommand) footprint() (footprint, error) {
	m, err := model.Open(c.Model)
	if err != nil {
		return footprint{}, err
	}
	return footprint{inputs: c.inputs(m), inputModel: c.Model, file: c.Output}, nil
}

// footprint leaves the new languages' files to the builder, which checks them under the model's lock.
func (c *addCommand) footprint() (footprint, error) {
	f := footprint{grownModel: c.Model}
	if len(c.Targets) == 0 {
		return f, usagef("name the languages to add with --targets")
	}
	m, err := model.Open(c.Model)
	switch {
	case err != nil:
	case len(c.Parallel) == 0:
		f.inputs, err = c.paths("")
	case len(c.Vectors)+len(c.Lexicon) > 0 || slices.ContainsFunc(c.Targets, func(name string) bool { return m.Languages[name] != nil }):
		err = usagef("--parallel goes without --vectors and --lexicon, and adds only languages other than %s", strings.Join(m.Names(), ", "))
	default:
		f.inputs, err = c.textPaths(m.Source, c.Targets, m.Names())
	}
	return f, err
}

func (f languageFlags) paths(source string) (found []string, err error) {
	inputs, err := f.files(source)
	for _, input := range inputs {
		found = append(found, input.Vectors, input.Lexicon)
	}
	return found, err
}

func (f textFlags) textPaths(pivot string, targets, known []string) (found []string, err error) {
	corpus, err := f.corpus(pivot, targets, known)
	for _, text := range corpus.Texts {
		found = append(found, text.Path)
	}
	for _, pair := range corpus.Pairs {
		found = append(found, pair[0].Path, pair[1].Path)
	}
	return found, err
}

// all returns the path of each language, or none if the values are faulty, which the command itself reports.
func (p paths) all(languages []string) []string {
	found, _ := p.resolve("", languages)
	return slices.Collect(maps.Values(found))
}
