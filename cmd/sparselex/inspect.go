package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/sparselex/sparselex/cmd/sparselex/internal/inspect"
	"github.com/sparselex/sparselex/cmd/sparselex/internal/ui"
	"github.com/sparselex/sparselex/vectors"
)

type inspectCommand struct {
	Path string `arg:"" help:"Word vectors, a .safetensors file, codes, a lexicon, a corpus, a model, or an unfinished run."`
	As   string `help:"Read it as vectors, codes, lexicon or corpus (default: what it looks like)." enum:",vectors,codes,lexicon,corpus" default:""`
	tensorFlags
}

func (c *inspectCommand) Help() string {
	return "Examples:\n\n\tsparselex inspect wiki.en.vec\n\tsparselex inspect model.safetensors --words tokenizer.json"
}

func (c *inspectCommand) run(ctx context.Context, e *environment) (*outcome, error) {
	findings, err := inspect.Path(ctx, c.Path, c.As, vectors.ReadOptions{Threads: e.threads, Tensor: c.Tensor, Words: c.Words})
	if err != nil {
		return nil, withTensorFlag(err)
	}
	var text strings.Builder
	fields := object{"oddities": findings.Oddities}
	for _, fact := range append([]inspect.Fact{{Name: "kind", Value: findings.Kind}}, findings.Facts...) {
		fields[fact.Name] = fact.Value
		fmt.Fprintf(&text, "%-14s %v\n", strings.ReplaceAll(fact.Name, "_", " "), fact.Value)
	}
	for _, oddity := range findings.Oddities {
		fmt.Fprintf(&text, "%-14s %s\n", "odd", oddity)
	}
	return &outcome{fields, ui.PrintableLines(text.String())}, nil
}
