package main

import (
	"context"
	"fmt"

	"github.com/sparselex/sparselex/model"
)

// translateTexts is translate --text.
func (c *translateCommand) translateTexts(ctx context.Context, e *environment) (*outcome, error) {
	if len(c.Words) > 0 {
		return nil, usagef("give either words or --text; quote a sentence, to keep it one argument")
	}
	m, err := model.Open(c.Model)
	if err != nil {
		return nil, err
	}
	from, err := chooseLanguage(m, c.From, "--from")
	if err != nil {
		return nil, err
	}
	opts := model.TransformOptions{Space: c.Space, Threads: e.threads}
	if opts.Space == model.DefaultSpace && m.Aligned {
		opts.Space = model.DenseSpace
	}
	texts, err := m.TransformTexts(ctx, c.Text, from, opts)
	if err != nil {
		return nil, err
	}
	targets, answers := c.targets(m, from), map[string][]model.Answer{}
	for _, to := range targets {
		found, err := m.NearestTo(ctx, texts.Vectors, texts.Codes, from, to, c.options(e))
		if err != nil {
			return nil, err
		}
		for _, i := range texts.Unknown {
			found[i].Err = fmt.Errorf("%s has no word of %q", from, c.Text[i])
		}
		answers[to] = found
		if to != from {
			m.Forget(to)
		}
	}
	queries := make([]query, len(c.Text))
	for i, text := range c.Text {
		queries[i] = query{text: text, to: targets}
	}
	return listAnswers(queries, answers)
}
