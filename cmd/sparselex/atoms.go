package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sparselex/sparselex/cmd/sparselex/internal/ui"
	"github.com/sparselex/sparselex/mamus"
	"github.com/sparselex/sparselex/model"
)

type atomsCommand struct {
	modelArgument
	Word string   `arg:"" optional:"" help:"A word such as es:rey. Only the atoms of its code are shown, the heaviest first. A negative weight is shown with the words that weigh its atom most negatively."`
	With string   `arg:"" optional:"" help:"A second word. The atoms that the two share come first, each with its contribution to the cosine of their codes. Then come those that each has alone."`
	Top  positive `help:"How many words to list for each atom and language." default:"5"`
	Atom []int    `placeholder:"N" help:"Show only these atoms, counting from 0."`
}

func (c *atomsCommand) Help() string {
	return "Where labels repeat, each is shown with its row, as LABEL@ROW, which also names it in a query. Examples:\n\n\tsparselex atoms model es:rey\n\tsparselex atoms model es:rey en:king"
}

func (c *atomsCommand) run(context.Context, *environment) (*outcome, error) {
	if c.m.Atoms > 0 && slices.ContainsFunc(c.Atom, func(j int) bool { return j < 0 || j >= c.m.Atoms }) {
		return nil, usagef("--atom must be from 0 to %d", c.m.Atoms-1)
	}
	var words []query
	for i, text := range []string{c.Word, c.With} {
		if c.With == "" && (i > 0 || text == "") { // the first of two may be a blank label
			break
		}
		term, err := c.m.ParseTerm(text, "")
		if errors.Is(err, model.ErrNoLanguage) {
			return nil, usage(err)
		} else if err != nil {
			return nil, err
		}
		words = append(words, query{text: text, terms: []model.Term{term}})
	}
	var atoms []model.Atom
	var err error
	switch len(words) {
	case 0:
		atoms, err = c.m.TopWords(int(c.Top))
	case 1:
		atoms, err = c.m.WordAtoms(words[0].terms[0].Language, words[0].terms[0].Word, int(c.Top))
	default:
		return c.ofPair(words[0], words[1])
	}
	if err != nil {
		return nil, err
	}
	atoms = slices.DeleteFunc(atoms, c.hides)
	return &outcome{object{"atoms": atoms}, atomTable(c.m, atoms, words != nil)}, nil
}

func (c *atomsCommand) hides(atom model.Atom) bool {
	return len(c.Atom) > 0 && !slices.Contains(c.Atom, atom.Index)
}

func (c *atomsCommand) ofPair(first, second query) (*outcome, error) {
	e, err := c.m.Explain(first.terms[0], second.terms[0], int(c.Top))
	if err != nil {
		return nil, err
	}
	names := [2]string{first.label(), second.label()}
	text := fmt.Sprintf("The codes have a cosine of %s, the sum of the contributions. Atoms shared: %d.\n", significant(e.Cosine), len(e.Shared))
	table := newAtomRows(c.m, "contribution", names[0], names[1])
	e.Shared = slices.DeleteFunc(e.Shared, func(atom model.SharedAtom) bool { return c.hides(atom.Atom) })
	for _, atom := range e.Shared {
		table.add(atom.Atom, atom.Weights[0] < 0, significant(atom.Contribution), significant(atom.Weights[0]), significant(atom.Weights[1]))
	}
	for i, name := range names {
		e.Alone[i] = slices.DeleteFunc(e.Alone[i], c.hides)
		for _, atom := range e.Alone[i] {
			figures := []any{"-", "-", "-"}
			figures[1+i] = significant(atom.Weight)
			table.add(atom, atom.Weight < 0, figures...)
		}
		if e.Blended[i] {
			text += fmt.Sprintf("The code of %s describes a blend of that word and its nearest words of %s.\n", name, c.m.Source)
		}
	}
	return &outcome{object{"cosine": e.Cosine, "atoms": e.Shared, "alone": e.Alone, "blended": e.Blended}, text + "\n" + table.String()}, nil
}

// significant gives at least three digits, so that no small weight reads as zero.
func significant[F float32 | float64](value F) string {
	if value > -0.1 && value < 0.1 {
		return fmt.Sprintf("%#.3g", value)
	}
	return ui.Fixed(float64(value), 3)
}

func atomTable(m *model.Model, atoms []model.Atom, weighted bool) string {
	table := newAtomRows(m, map[bool]string{true: "weight", false: "uses"}[weighted])
	for _, atom := range atoms {
		if weighted {
			table.add(atom, atom.Weight < 0, significant(atom.Weight))
		} else {
			table.add(atom, false, atom.Uses)
		}
	}
	return table.String()
}

// atomRows has a row for each atom and language.
type atomRows struct {
	*ui.Table
	languages []string
	counts    map[[2]string]int // of each language's label
}

func newAtomRows(m *model.Model, figures ...any) atomRows {
	t := atomRows{ui.NewTable(slices.Concat([]any{"atom", "name"}, figures, []any{"language", "top words"})...), m.Names(), map[[2]string]int{}}
	if m.Method == mamus.LearnMethod { // no other keeps repeats
		words, _ := m.Words(m.Source) // they were read for the atoms
		for _, word := range words {
			t.counts[[2]string{m.Source, word}]++
		}
	}
	return t
}

func (t atomRows) add(atom model.Atom, negative bool, figures ...any) {
	head, words := append([]any{atom.Index, "-"}, figures...), atom.Words
	if atom.Name != "" {
		head[1] = ui.Label(atom.Name)
	}
	if negative {
		words = atom.NegativeWords
	}
	for _, language := range t.languages {
		var labels []string
		for _, scored := range words[language] {
			if t.counts[[2]string{language, scored.Word}] > 1 {
				scored.Word += fmt.Sprint("@", scored.Row)
			}
			labels = append(labels, ui.Label(scored.Word))
		}
		t.Add(append(head, language, strings.Join(labels, " "))...)
		head = append([]any{"", "-"}, slices.Repeat([]any{""}, len(figures))...)
	}
}
