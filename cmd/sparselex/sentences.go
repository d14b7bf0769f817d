package main

import (
	"context"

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
	targets, answers := c.targets(m, from), map[string][]model.Answer{}
	for _, to := range targets {
		answers[to], err = m.TranslateTexts(ctx, c.Text, from, to, c.options(e))
		if err != nil {
			return nil, err
		}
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
