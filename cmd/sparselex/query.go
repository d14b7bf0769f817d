package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/sparselex/sparselex/cmd/sparselex/internal/ui"
	"github.com/sparselex/sparselex/internal/files"
	"github.com/sparselex/sparselex/model"
)

type queryFlags struct {
	From   string       `placeholder:"LANG" help:"The language of words that have no LANG: before them."`
	Top    positive     `help:"How many words to list." default:"5"`
	Space  model.Space  `help:"Compare dense vectors or codes (default: dense, if they are aligned)." enum:",dense,codes" default:""`
	Metric model.Metric `help:"cosine, or csls, which discounts words that are near to everything and is slower." enum:"cosine,csls" default:"cosine"`
}

type translateCommand struct {
	modelArgument
	Words []string `arg:"" optional:"" help:"Words such as es:rey. If there are none, they are read from standard input, one a line."`
	To    []string `placeholder:"LANG" help:"The languages to translate into (default: the source, or from the source, all others)."`
	queryFlags
}

func (c *translateCommand) Help() string {
	return "Example:\n\n\tsparselex translate model es:rey --to en"
}

func (c *translateCommand) run(ctx context.Context, e *environment) (*outcome, error) {
	return c.ask(ctx, e, c.Model, c.Words, func(m *model.Model, text string) (query, error) {
		term, err := parseTerm(m, text, c.From)
		q := query{text, []model.Term{term}, c.To}
		if len(q.to) == 0 {
			if q.to = m.Names()[:1]; term.Language == m.Source && len(m.Languages) > 1 {
				q.to = m.Names()[1:]
			}
		}
		return q, err
	})
}

type nearestCommand struct {
	modelArgument
	Sums []string `arg:"" optional:"" help:"Words joined by + and -, with spaces around the signs. If there are none, they are read from standard input, one a line."`
	To   []string `placeholder:"LANG" help:"The languages to search (default: that of the first word)."`
	queryFlags
}

func (c *nearestCommand) Help() string {
	return "Words count at unit length, and are left out of the answer. Example:\n\n\tsparselex nearest model 'es:rey - de:mann + fr:femme' --to it"
}

func (c *nearestCommand) run(ctx context.Context, e *environment) (*outcome, error) {
	if slices.Contains(c.Sums, "+") || slices.Contains(c.Sums, "-") { // the sum was not quoted
		c.Sums = []string{strings.Join(c.Sums, " ")}
	}
	return c.ask(ctx, e, c.Model, c.Sums, func(m *model.Model, text string) (q query, err error) {
		q = query{text: text, to: c.To}
		if q.terms, err = parseSum(m, text, c.From); err == nil && len(q.to) == 0 {
			q.to = []string{q.terms[0].Language}
		}
		return q, err
	})
}

type query struct {
	text  string
	terms []model.Term
	to    []string
}

// parseTerm reads LANG:WORD, or a bare word if its language is known.
func parseTerm(m *model.Model, text, from string) (model.Term, error) {
	language, word, prefixed := strings.Cut(text, ":")
	if from == "" && len(m.Languages) == 1 {
		from = m.Source
	}
	switch {
	case prefixed && m.Languages[language] != nil:
	case from != "":
		language, word = from, text
	case !prefixed:
		return model.Term{}, usagef("%q has no language; write it as %s:%s, or give --from", text, m.Source, text)
	}
	_, err := m.Lookup(language)
	return model.Term{Language: language, Word: word, Weight: 1}, err
}

func parseSum(m *model.Model, text, from string) (terms []model.Term, err error) {
	signs := map[string]float32{"+": 1, "-": -1, "−": -1}
	malformed := usagef("cannot read %q; write words with + or - between them and spaces around the signs, as in 'es:rey - de:mann + fr:femme'", text)
	sign := float32(1)
	for _, field := range strings.FieldsFunc(text, func(c rune) bool { return c == ' ' || c == '\t' }) {
		if next := signs[field]; next != 0 && (sign == 0 || terms == nil) {
			sign = next
			continue
		}
		if sign == 0 || signs[field] != 0 {
			return nil, malformed
		}
		term, err := parseTerm(m, field, from)
		if err != nil {
			return nil, err
		}
		term.Weight, sign = sign, 0
		terms = append(terms, term)
	}
	if sign != 0 {
		return nil, malformed
	}
	return terms, nil
}

// ask answers every query that it can, and then reports the others.
func (f queryFlags) ask(ctx context.Context, e *environment, path string, texts []string, parse func(*model.Model, string) (query, error)) (*outcome, error) {
	m, err := model.Open(path)
	if err == nil && len(texts) == 0 {
		texts, err = readQueries(e.stdin)
	}
	if err != nil {
		return nil, err
	}
	queries, asking := make([]query, len(texts)), map[string][][]model.Term{}
	for i, text := range texts {
		if queries[i], err = parse(m, text); err != nil {
			return nil, err
		}
		for _, to := range queries[i].to {
			asking[to] = append(asking[to], queries[i].terms)
		}
	}
	answers := map[string][]model.Answer{}
	for to, terms := range asking {
		if answers[to], err = m.Nearest(ctx, terms, to, model.QueryOptions{Space: f.Space, Metric: f.Metric, Top: int(f.Top), Threads: e.threads}); err != nil {
			return nil, err
		}
	}
	table, results, problems := ui.NewTable("query", "language", "word", "score"), []object{}, []error{}
	for _, q := range queries {
		for n, to := range q.to {
			answer := answers[to][0]
			answers[to] = answers[to][1:]
			result := object{"query": q.text, "to": to, "neighbors": append([]model.Scored{}, answer.Neighbors...)}
			if results = append(results, result); answer.Err != nil {
				if result["error"] = answer.Err.Error(); n == 0 {
					problems = append(problems, answer.Err)
				}
			}
			for _, neighbor := range answer.Neighbors {
				table.Add(q.text, to, neighbor.Word, ui.Fixed(float64(neighbor.Score), 3))
			}
		}
	}
	found := &outcome{fields: object{"results": results}}
	if len(*table) > 1 {
		found.text = table.String()
	}
	return found, errors.Join(problems...)
}

func readQueries(stdin io.Reader) (texts []string, err error) {
	if ui.IsTerminal(stdin) {
		return nil, usagef("give words such as es:rey, as arguments or piped in")
	}
	text, err := io.ReadAll(files.Text(stdin))
	if err != nil {
		return nil, fmt.Errorf("standard input: %w", err)
	}
	for line := range strings.Lines(string(text)) {
		if line = strings.Trim(line, " \t\r\n"); line != "" {
			texts = append(texts, line)
		}
	}
	if texts == nil {
		return nil, usagef("there are no words, as arguments or on standard input")
	}
	return texts, nil
}
