package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/sparselex/sparselex/cmd/internal/flags"
	"github.com/sparselex/sparselex/cmd/sparselex/internal/ui"
	"github.com/sparselex/sparselex/internal/formats/files"
	"github.com/sparselex/sparselex/model"
)

const blanks = " \t"

type queryFlags struct {
	From   string       `placeholder:"LANG" help:"The language of words that have no LANG: before them."`
	Top    positive     `help:"How many words to list." default:"${top}"`
	Space  model.Space  `help:"Compare dense vectors or codes (default: dense, if they are aligned)." enum:",dense,codes" default:""`
	Metric model.Metric `help:"cosine, or csls, which discounts words that are near to everything and is slower." enum:"cosine,csls" default:"${metric}"`
}

type translateCommand struct {
	modelArgument
	Words []string `arg:"" optional:"" help:"Words such as es:rey. If there are none, they are read from standard input, one a line."`
	Text  []string `placeholder:"SENTENCE" sep:"none" help:"In place of words: a sentence in the language --from, taken as the mean of its words. May be repeated."`
	To    []string `placeholder:"LANG" help:"The languages to translate into (default: the source, or from the source, all others)."`
	queryFlags
}

func (c *translateCommand) Help() string {
	return "Examples:\n\n\tsparselex translate model es:rey --to en\n\tsparselex translate model --from es --text 'el rey de israel'"
}

func (c *translateCommand) run(ctx context.Context, e *environment) (*outcome, error) {
	if len(c.Text) > 0 {
		return c.translateTexts(ctx, e)
	}
	return c.ask(ctx, e, c.m, c.Words, func(text string) (query, error) {
		term, err := c.m.ParseTerm(text, c.From)
		return query{text, []model.Term{term}, c.targets(term.Language)}, err
	})
}

// translateTexts is translate --text.
func (c *translateCommand) translateTexts(ctx context.Context, e *environment) (*outcome, error) {
	if len(c.Words) > 0 {
		return nil, usagef("give either words or --text; quote a sentence, to keep it one argument")
	}
	from, err := flags.OneLanguage("from", c.From, c.m.Names())
	if err != nil {
		return nil, usage(err)
	}
	queries, answers := make([]query, len(c.Text)), map[string][]model.Answer{}
	for i, text := range c.Text {
		queries[i] = query{text: text, to: c.targets(from)}
	}
	for _, to := range c.targets(from) {
		if answers[to], err = c.m.TranslateTexts(ctx, c.Text, from, to, c.options(e)); err != nil {
			return nil, err
		}
		if to != from {
			c.m.Forget(to)
		}
	}
	return listAnswers(queries, answers)
}

func (c *translateCommand) targets(from string) []string {
	if len(c.To) > 0 {
		return c.To
	}
	return c.m.TranslationTargets(from)
}

type nearestCommand struct {
	modelArgument
	Sums []string `arg:"" optional:"" help:"Words joined by + and -, with spaces around the signs. If there are none, they are read from standard input, one a line."`
	To   []string `placeholder:"LANG" help:"The languages to search (default: that of the first word)."`
	queryFlags
}

func (c *nearestCommand) Help() string {
	return "Words count at unit length, and are left out of the answer. In a sum, put a label that has spaces or is a sign in double quotes. Example:\n\n\tsparselex nearest model 'es:rey - de:mann + fr:femme' --to it"
}

func (c *nearestCommand) run(ctx context.Context, e *environment) (*outcome, error) {
	texts, isLoose := c.Sums, slices.Contains(c.Sums, "+") || slices.Contains(c.Sums, "-") // one sum, which the shell has split
	if isLoose {
		texts = texts[:1]
	}
	return c.ask(ctx, e, c.m, texts, func(text string) (query, error) {
		if isLoose {
			text = c.joined()
		}
		terms, err := c.m.ParseQuery(text, c.From)
		if err != nil {
			return query{}, err
		}
		if len(c.To) == 0 {
			return query{text, terms, []string{terms[0].Language}}, nil
		}
		return query{text, terms, c.To}, nil
	})
}

// joined makes one sum of the arguments, and quotes each that is a label which joining would spoil.
func (c *nearestCommand) joined() string {
	parts := slices.Clone(c.Sums)
	for i, part := range parts {
		if term, found := asWritten(c.m, part, c.From); found && (term.Word == "" || strings.ContainsAny(term.Word, blanks)) {
			parts[i] = strings.TrimSuffix(part, term.Word) + strconv.Quote(term.Word)
		}
	}
	return strings.Join(parts, " ")
}

type query struct {
	text  string
	terms []model.Term
	to    []string
}

// label leaves a sum, and a word that is in quotes already, as they were written.
func (q query) label() string {
	if len(q.terms) > 1 || len(q.terms) == 1 && !strings.HasSuffix(q.text, q.terms[0].Word) {
		return q.text
	}
	return ui.Label(q.text)
}

// asWritten returns the one term of a text that parsing takes letter for letter, as it does a label.
func asWritten(m *model.Model, text, from string) (term model.Term, found bool) {
	terms, err := m.ParseQuery(text, from)
	if err != nil || len(terms) != 1 {
		return model.Term{}, false
	}
	return terms[0], text == terms[0].Word || text == terms[0].Language+":"+terms[0].Word
}

// blameQuery marks the error of a badly written query as a wrong call.
func blameQuery(err error) error {
	switch {
	case errors.Is(err, model.ErrNoLanguage):
		return usagef("%w, or give --from", err)
	case errors.Is(err, model.ErrBadQuery):
		return usage(err)
	}
	return err
}

func (f queryFlags) options(e *environment) model.QueryOptions {
	return model.QueryOptions{Space: f.Space, Metric: f.Metric, Top: int(f.Top), Threads: e.threads}
}

// ask answers every text that it can, or if there are none every line of standard input, and then reports the others.
func (f queryFlags) ask(ctx context.Context, e *environment, m *model.Model, texts []string, parse func(string) (query, error)) (_ *outcome, err error) {
	if len(texts) == 0 {
		if texts, err = f.readQueries(m, e.stdin); err != nil {
			return nil, err
		}
	}
	queries, asking, named := []query{}, map[string][][]model.Term{}, map[string]bool{}
	for _, text := range texts {
		q, err := parse(text)
		if err != nil {
			return nil, blameQuery(err)
		}
		queries = append(queries, q)
		for _, to := range q.to {
			asking[to] = append(asking[to], q.terms)
		}
		for _, term := range q.terms {
			named[term.Language] = true
		}
	}
	answers := map[string][]model.Answer{}
	for to, terms := range asking {
		answers[to], err = m.Nearest(ctx, terms, to, f.options(e))
		if err != nil {
			return nil, err
		}
		if !named[to] {
			m.Forget(to) // so that memory does not grow with the number of languages
		}
	}
	return listAnswers(queries, answers)
}

// listAnswers prints queries, of which it needs no terms. answers holds each language's answers in the queries' order.
func listAnswers(queries []query, answers map[string][]model.Answer) (*outcome, error) {
	table, results, problems := ui.NewTable("query", "language", "word", "score"), []object{}, []error{}
	for _, q := range queries {
		for n, to := range q.to {
			answer := answers[to][0]
			answers[to] = answers[to][1:]
			result := object{"query": q.text, "to": to, "neighbors": append([]model.Scored{}, answer.Neighbors...)}
			results = append(results, result)
			if answer.Err != nil {
				result["error"] = answer.Err.Error()
			}
			if answer.Err != nil && n == 0 {
				problems = append(problems, answer.Err)
			}
			for _, neighbor := range answer.Neighbors {
				table.Add(q.label(), to, ui.Label(neighbor.Word), ui.Fixed(float64(neighbor.Score), 3))
			}
		}
	}
	found := &outcome{fields: object{"results": results}}
	if len(*table) > 1 {
		found.text = table.String()
	}
	return found, errors.Join(problems...)
}

func (f queryFlags) readQueries(m *model.Model, stdin io.Reader) (texts []string, err error) {
	if ui.IsTerminal(stdin) {
		return nil, usagef("give words such as es:rey, as arguments or piped in")
	}
	text, err := io.ReadAll(files.Text(stdin))
	if err != nil {
		return nil, fmt.Errorf("standard input: %w", err)
	}
	for line := range strings.Lines(string(text)) {
		line = strings.Trim(line, "\r\n")
		if _, found := asWritten(m, line, f.From); !found {
			line = strings.Trim(line, blanks)
		}
		if line != "" {
			texts = append(texts, line)
		}
	}
	if texts == nil {
		return nil, usagef("there are no words, as arguments or on standard input")
	}
	return texts, nil
}
