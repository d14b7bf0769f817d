package main

import (
	"context"
	"fmt"
	"io"

	"github.com/sparselex/sparselex/cmd/internal/flags"
	"github.com/sparselex/sparselex/cmd/internal/footprint"
	"github.com/sparselex/sparselex/internal/formats/files"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/vectors"
)

type convertCommand struct {
	Input  string `arg:"" help:"Word vectors: word2vec, fastText or GloVe text, word2vec binary, a fastText .bin model, .npy, .safetensors, or a table of numbers."`
	Output string `short:"o" type:"output" required:"" placeholder:"FILE" help:"The extension sets the format: .vec or .txt (word2vec text), .bin (word2vec binary), .glove or .npy. Add .gz or .zst to compress. - prints word2vec text."`
	flags.WordLimit
	tensorFlags
}

// formatOf goes by an output's extension. A stream without one gets text.
func formatOf(output string) (vectors.Format, error) {
	if files.Extension(output) == "" && files.IsStream(output) {
		return vectors.Word2VecText, nil
	}
	return vectors.FormatOf(output)
}

func (c *convertCommand) run(ctx context.Context, e *environment) (*outcome, error) {
	format, err := formatOf(c.Output)
	if err != nil {
		return nil, usage(err)
	}
	set, err := vectors.Read(ctx, c.Input, c.labelled(e.readOptions(c.MaxWords)))
	if err != nil {
		return nil, withTensorFlag(err)
	}
	if format == vectors.NPY {
		if err := footprint.WordListOf(c.Output, c.Input).Check(e.Warn, set.Words); err != nil {
			return nil, err
		}
	} else if set.Words == nil {
		return nil, fmt.Errorf("cannot write %s: the rows of %s have no words; name them with --words, or write .npy", c.Output, c.Input)
	}
	if err := set.Save(ctx, c.Output, format, e.threads); err != nil {
		return nil, err
	}
	return &outcome{
		object{"output": c.Output, "format": format, "words": set.Rows.Rows, "dim": set.Rows.Cols},
		fmt.Sprintf("Wrote %s: %d rows of %d dimensions, as %s.\n", c.Output, set.Rows.Rows, set.Rows.Cols, format),
	}, nil
}

type exportCommand struct {
	modelArgument
	Output    string      `short:"o" type:"output" required:"" placeholder:"FILE" help:"Where to write, or - for standard output. Add .gz or .zst to compress."`
	Format    string      `help:"mamus: lines of 'lang:word v1 … vk', as in the paper. word2vec: the same under a header, for gensim." enum:"mamus,word2vec" default:"mamus"`
	Space     model.Space `help:"Write dense vectors or codes (default: codes for mamus, dense for word2vec)." enum:",dense,codes" default:""`
	Languages []string    `placeholder:"LANG" help:"Write only these languages. In word2vec format, a single one has no lang: before its words."`
}

func (c *exportCommand) run(ctx context.Context, e *environment) (*outcome, error) {
	word2vec := c.Format == "word2vec"
	opts := model.ExportOptions{
		Space: c.Space, Languages: c.Languages, Header: word2vec, Prefix: !word2vec || len(c.Languages) != 1,
		Threads: e.threads, Progress: e.Stage("writing"),
	}
	if opts.Space == model.DefaultSpace {
		opts.Space = model.CodeSpace
		if c.m.Atoms == 0 || word2vec && c.m.Aligned {
			opts.Space = model.DenseSpace
		}
	}
	words := 0
	err := files.Write(c.Output, func(w io.Writer) (err error) {
		words, err = c.m.Export(ctx, w, opts)
		return err
	})
	if err != nil {
		return nil, err
	}
	return &outcome{
		object{"output": c.Output, "format": c.Format, "space": opts.Space, "words": words},
		fmt.Sprintf("Wrote %s: %d words (%s).\n", c.Output, words, opts.Space),
	}, nil
}
