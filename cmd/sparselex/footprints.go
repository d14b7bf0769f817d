package main

import (
	"maps"
	"slices"
	"strings"

	"github.com/sparselex/sparselex/cmd/internal/flags"
	"github.com/sparselex/sparselex/cmd/internal/footprint"
	"github.com/sparselex/sparselex/internal/formats/files"
)

// footprintOf knows the paths of every command that writes. One that only reads has none.
func footprintOf(c command) (f footprint.Paths, err error) {
	switch c := c.(type) {
	case *convertCommand:
		f = footprint.Paths{Inputs: []string{c.Input, c.Words}, File: c.Output, WithWords: files.Extension(c.Output) == ".npy"}
	case *trainCommand:
		f = footprint.Paths{Inputs: c.Corpus, File: c.Output, WithWords: files.Extension(c.Output) == ".npy", LateWords: true, Checkpointed: true}
	case *learnCommand:
		f = footprint.Paths{Inputs: append([]string{c.Rows, c.Words, c.Initial, c.Dictionary, c.Weights, c.Groups}, c.More...), File: c.Output, Checkpointed: c.Output != "", NewModel: c.Model}
	case *encodeCommand:
		f = footprint.Paths{Inputs: []string{c.Rows, c.Words, c.Dictionary, c.Weights, c.Groups}, InputModel: c.Model, File: c.Output, WithWords: true}
	case *exportCommand:
		f = footprint.Paths{InputModel: c.Model, File: c.Output}
	case *induceCommand:
		f = footprint.Paths{InputModel: c.Model, File: c.Output}
	case *reportCommand:
		f = footprint.Paths{InputModel: c.Model, File: c.Output}
		f.Inputs = slices.Concat(c.Results, allPaths(c.Oracle, c.m.Names()), allPaths(c.Vectors, c.m.Names()), []string{c.AtomNames})
	case *scriptCommand:
		f = footprint.Paths{Inputs: []string{c.SourceEmbedding, c.TargetEmbedding}, File: c.OutPath}
		if c.usesLexicon() || files.Exists(c.DictionaryFile) {
			f.Inputs = append(f.Inputs, c.DictionaryFile)
		}
	case *compareCommand:
		f.File = c.Plot
		f.Inputs, err = c.paths(c.Source)
		f.Inputs = append(f.Inputs, allPaths(c.Test, c.Targets)...)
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
		f.Inputs = append(allPaths(c.Mono, append([]string{c.Source}, c.Targets...)), allPaths(c.Lexicon, c.Targets)...)
	case *transgramCommand:
		f.NewModel = c.Output
		f.Inputs, err = c.textPaths(c.Pivot, c.Targets, nil)
	case *linksCommand:
		f.File = c.Output
		f.Inputs, err = textFlags{parallelFlags: c.parallelFlags}.textPaths(c.To, []string{c.From}, nil)
	case *addCommand:
		f.Inputs, err = c.inputs()
	}
	return f, err
}

// inputs has no output beside them, as the builder checks the new languages' files under the model's lock.
func (c *addCommand) inputs() ([]string, error) {
	switch {
	case len(c.Targets) == 0:
		return nil, usagef("name the languages to add with --targets")
	case len(c.Parallel) == 0:
		return c.paths("")
	case len(c.Vectors)+len(c.Lexicon) > 0 || slices.ContainsFunc(c.Targets, func(name string) bool { return c.m.Languages[name] != nil }):
		return nil, usagef("--parallel goes without --vectors and --lexicon, and adds only languages other than %s", strings.Join(c.m.Names(), ", "))
	}
	return c.textPaths(c.m.Source, c.Targets, c.m.Names())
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

// allPaths returns the path of each language, or none if the values are faulty, which the command itself reports.
func allPaths(values flags.Paths, languages []string) []string {
	found, _ := values.Resolve("", languages)
	return slices.Collect(maps.Values(found))
}
