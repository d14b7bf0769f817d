package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/sparselex/sparselex/cmd/internal/flags"
	"github.com/sparselex/sparselex/internal/formats/files"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/vectors"
)

type induceCommand struct {
	modelArgument
	From     string      `required:"" placeholder:"LANG" help:"The language of the first column."`
	To       string      `placeholder:"LANG" help:"The language of the second column (default: the source)."`
	Output   string      `short:"o" type:"output" required:"" placeholder:"FILE" help:"The lexicon to write, or - for standard output."`
	Mutual   bool        `help:"Keep only the words that are each other's nearest, which are right more often."`
	MaxWords flags.Count `placeholder:"N" help:"Look only at the first N words of each language (default and limit: 200,000)."`
	Space    model.Space `help:"Compare dense vectors or codes (default: dense, if they are aligned)." enum:",dense,codes" default:""`
}

func (c *induceCommand) Help() string {
	return "A line has a word, its nearest word by CSLS and their cosine, between tabs. The surest pairs come first. Example:\n\n" +
		"\tsparselex induce model --from es --mutual -o es-en.txt"
}

func (c *induceCommand) run(ctx context.Context, e *environment) (*outcome, error) {
	if c.To = cmp.Or(c.To, c.m.Source); c.From == c.To {
		return nil, usagef("both columns would be %s; name another language with --from or --to", c.To)
	}
	entries, err := c.m.Induce(ctx, c.From, c.To, model.InduceOptions{Space: c.Space, Mutual: c.Mutual, MaxWords: int(c.MaxWords), Threads: e.threads})
	if err != nil {
		return nil, err
	}
	found := len(entries)
	entries = slices.DeleteFunc(entries, func(entry vectors.Entry) bool { return strings.ContainsAny(entry.Left+entry.Right, " \t\r") })
	if len(entries) == 0 {
		return nil, fmt.Errorf("%s and %s have no pair of single words that are near each other; check the model with sparselex inspect", c.From, c.To)
	}
	if len(entries) < found {
		e.Warn(fmt.Sprintf("left out %d pairs with a phrase, which a lexicon cannot hold", found-len(entries)))
	}
	for _, language := range []string{c.From, c.To} {
		if mapping := c.m.Languages[language].Statistics.Mapping; mapping != nil && mapping.Agreement != nil && mapping.Failed {
			e.Warn(fmt.Sprintf("the alignment of %s has probably failed, so most of these pairs will be wrong", language))
		}
	}
	if err := files.Write(c.Output, func(w io.Writer) error { return writeLexicon(w, entries) }); err != nil {
		return nil, err
	}
	return &outcome{
		object{"output": c.Output, "from": c.From, "to": c.To, "pairs": len(entries)},
		fmt.Sprintf("Wrote %d pairs to %s.\n", len(entries), c.Output),
	}, nil
}

func writeLexicon(w io.Writer, entries []vectors.Entry) error {
	for _, entry := range entries {
		if _, err := fmt.Fprintf(w, "%s\t%s\t%.4f\n", lexiconField(entry.Left), lexiconField(entry.Right), entry.Weight); err != nil {
			return err
		}
	}
	return nil
}

// lexiconField quotes a word that would otherwise be read as being in a spreadsheet's quotes.
func lexiconField(word string) string {
	if !strings.HasPrefix(word, `"`) {
		return word
	}
	return `"` + strings.ReplaceAll(word, `"`, `""`) + `"`
}
