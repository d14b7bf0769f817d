package main

import (
	"maps"
	"slices"
	"strings"

	"github.com/sparselex/sparselex/cmd/internal/footprint"
	"github.com/sparselex/sparselex/internal/formats/files"
	"github.com/sparselex/sparselex/model"
)

// footprintOf knows the paths of every command that writes. One that only reads has none.
func footprintOf(c command) (f footprint.Paths, err error) {
	switch c := c.(type) {
	case *convertCommand:
		f = footprint.Paths{Inputs: []string{c.Input, c.Words}, File: c.Output, WithWords: files.Extension(c.Output) == ".npy"}
	case *trainCommand:
		f = footprint.Paths{Inputs: c.Corpus, File: c.Output, WithWords: files.Extension(c.Output) == ".npy", Checkpointed: true}
	case *learnCommand:
		f = footprint.Paths{Inputs: append([]string{c.Rows, c.Words, c.Initial, c.Dictionary, c.Weights, c.Groups}, c.More...), File: c.Output, Checkpointed: c.Output != "", NewModel: c.Model}
	case *encodeCommand:
		f = footprint.Paths{Inputs: []string{c.Rows, c.Words, c.Dictionary, c.Weights, c.Groups}, InputModel: c.Model, File: c.Output, WithWords: true}
	case *exportCommand:
		f = footprint.Paths{InputModel: c.Model, File: c.Output}
	case *induceCommand:
		f = footprint.Paths{InputModel: c.Model, File: c.Output}
	case *reportCommand:
		return c.footprint()
	case *scriptCommand:
		f = footprint.Paths{Inputs: []string{c.SourceEmbedding, c.TargetEmbedding}, File: c.OutPath}
		if c.usesLexicon() || files.Exists(c.DictionaryFile) {
			f.Inputs = append(f.Inputs, c.DictionaryFile)
		}
	case *compareCommand:
		f.File = c.Plot
		f.Inputs, err = c.paths(c.Source)
		f.Inputs = append(f.Inputs, c.Test.all(c.Targets)...)
	case *demoCommand:
		f.NewModel = c.Output
	case *mamusCommand:
		f.NewModel, f.InputModel = c.Output, c.From
		if c.Source != "" && c.From == "" {
			f.Inputs, err = c.paths(c.Source)
		}
		f.Inputs = append(f.Inputs, c.Dictionary)
	case *alignCommand:
		f.NewModel = c.Output
		f.Inputs, err = c.paths(c.Source)
	case *multisparseCommand:
		f.NewModel = c.Output
		f.Inputs, err = c.paths(c.Source)
	case *bisparseCommand:
		return footprintOf(&c.multisparseCommand)
	case *multiclusterCommand:
		f.NewModel = c.Output
		f.Inputs = append(c.Mono.all(append([]string{c.Source}, c.Targets...)), c.Lexicon.all(c.Targets)...)
	case *transgramCommand:
		f.NewModel = c.Output
		f.Inputs, err = c.textPaths(c.Pivot, c.Targets, nil)
	case *linksCommand:
		return c.footprint()
	case *addCommand:
		return c.footprint()
	}
	return f, err
}

func (c *reportCommand) footprint() (footprint.Paths, error) {
	m, err := model.Open(c.Model)
	if err != nil {
		return footprint.Paths{}, err
	}
	return footprint.Paths{Inputs: c.inputs(m), InputModel: c.Model, File: c.Output}, nil
}

// footprint leaves the new languages' files to the builder, which checks them under the model's lock.
func (c *addCommand) footprint() (footprint.Paths, error) {
	f := footprint.Paths{GrownModel: c.Model}
	if len(c.Targets) == 0 {
		return f, usagef("name the languages to add with --targets")
	}
	m, err := model.Open(c.Model)
	switch {
	case err != nil:
	case len(c.Parallel) == 0:
		f.Inputs, err = c.paths("")
	case len(c.Vectors)+len(c.Lexicon) > 0 || slices.ContainsFunc(c.Targets, func(name string) bool { return m.Languages[name] != nil }):
		err = usagef("--parallel goes without --vectors and --lexicon, and adds only languages other than %s", strings.Join(m.Names(), ", "))
	default:
		f.Inputs, err = c.textPaths(m.Source, c.Targets, m.Names())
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
