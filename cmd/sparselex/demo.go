package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/sparselex/sparselex/cmd/internal/flags"
	"github.com/sparselex/sparselex/cmd/sparselex/internal/ui"
	"github.com/sparselex/sparselex/internal/demo"
	"github.com/sparselex/sparselex/mamus"
	"github.com/sparselex/sparselex/model"
)

type demoCommand struct {
	Output string `short:"o" type:"output" placeholder:"MODEL" help:"Keep the model in this folder, to try other commands on."`
	Force  bool   `help:"Replace a model that is there."`
	flags.Seeded
}

func (c *demoCommand) run(ctx context.Context, e *environment) (*outcome, error) {
	folder, err := os.MkdirTemp("", "sparselex-demo-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	inputs, err := demo.Write(ctx, folder, c.Seed)
	if err != nil {
		return nil, err
	}
	opts, path := mamus.DefaultOptions(), c.Output
	opts.Solver.Threads, opts.Warn, opts.Progress = e.threads, e.Warn, e.reporter().Progress
	opts.Solver.Atoms, opts.Solver.Seed, opts.Force = demo.Atoms, c.Seed, c.Force
	if path == "" {
		path = filepath.Join(folder, "model")
	}
	m, err := mamus.Run(ctx, path, inputs[0], inputs[1:], opts)
	if err != nil {
		return nil, err
	}
	result, err := e.describeModel(c.Output, m, m.Names())
	if err != nil {
		return nil, err
	}
	translations := ui.NewTable("word", "in English")
	shown := object{}
	for _, input := range inputs[1:] {
		for _, word := range demo.HeldOut(input.Language) {
			found, err := m.Translate(ctx, input.Language, word, m.Source, model.QueryOptions{Space: model.CodeSpace, Metric: model.Cosine, Top: 3, Threads: e.threads})
			if err != nil {
				return nil, err
			}
			translations.Add(input.Language+":"+word, fmt.Sprintf("%s, then %s and %s", found[0].Word, found[1].Word, found[2].Word))
			shown[input.Language+":"+word] = found
		}
	}
	atoms, err := m.WordAtoms("es", "perro", 4)
	if err != nil {
		return nil, err
	}
	atoms = atoms[:min(len(atoms), 3)]
	result.fields["sample"], result.fields["translations"], result.fields["word_atoms"] = demo.About, shown, atoms
	figures, _, _ := strings.Cut(result.text, "\n\n")
	result.text = fmt.Sprintf("%s\n\n%s\n\nTranslations by sparse code, of words that are in no lexicon:\n\n%s\nThe heaviest atoms of es:perro:\n\n%s\nFor your own vectors, see sparselex mamus --help.\n",
		demo.About, figures, translations, atomTable(m, atoms, true))
	return result, nil
}
