package main

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/sparselex/sparselex/cmd/sparselex/internal/ui"
	"github.com/sparselex/sparselex/model"
)

type atomsCommand struct {
	modelArgument
	Word string   `arg:"" optional:"" help:"A word such as es:rey. Only the atoms of its code are shown, the heaviest first. A negative weight is shown with the words that weigh its atom most negatively."`
	Top  positive `help:"How many words to list for each atom and language." default:"5"`
	Atom []int    `placeholder:"N" help:"Show only these atoms, counting from 0."`
}

func (c *atomsCommand) run(context.Context, *environment) (*outcome, error) {
	m, err := model.Open(c.Model)
	if err != nil {
		return nil, err
	}
	atoms, err := c.find(m)
	if err != nil {
		return nil, err
	}
	if len(c.Atom) > 0 {
		if slices.Min(c.Atom) < 0 || slices.Max(c.Atom) >= m.Atoms {
			return nil, usagef("--atom must be from 0 to %d", m.Atoms-1)
		}
		atoms = slices.DeleteFunc(atoms, func(atom model.Atom) bool { return !slices.Contains(c.Atom, atom.Index) })
	}
	return &outcome{object{"atoms": atoms}, atomTable(m, atoms, c.Word != "")}, nil
}

func (c *atomsCommand) find(m *model.Model) ([]model.Atom, error) {
	if c.Word == "" {
		return m.TopWords(int(c.Top))
	}
	term, err := m.ParseTerm(c.Word, "")
	if errors.Is(err, model.ErrNoLanguage) {
		return nil, usage(err)
	}
	if err != nil {
		return nil, err
	}
	return m.WordAtoms(term.Language, term.Word, int(c.Top))
}

func atomTable(m *model.Model, atoms []model.Atom, weighted bool) string {
	table := ui.NewTable("atom", "name", map[bool]string{true: "weight", false: "uses"}[weighted], "language", "top words")
	for _, atom := range atoms {
		head, words := []any{atom.Index, "-", atom.Uses}, atom.Words
		if atom.Name != "" {
			head[1] = ui.Label(atom.Name)
		}
		if weighted {
			head[2] = ui.Fixed(float64(atom.Weight), 3)
		}
		if atom.Weight < 0 {
			words = atom.NegativeWords
		}
		for _, language := range m.Names() {
			var labels []string
			for _, scored := range words[language] {
				labels = append(labels, ui.Label(scored.Word))
			}
			table.Add(head[0], head[1], head[2], language, strings.Join(labels, " "))
			head = []any{"", "-", ""}
		}
	}
	return table.String()
}
