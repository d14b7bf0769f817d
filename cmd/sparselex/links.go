package main

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/sparselex/sparselex/internal/formats/files"
	"github.com/sparselex/sparselex/sgd"
)

type linksCommand struct {
	From string `required:"" placeholder:"LANG" help:"The language of each link's first number, which {lang} stands for."`
	To   string `required:"" placeholder:"LANG" help:"The language of its second."`
	parallelFlags
	Output    string  `short:"o" type:"output" required:"" placeholder:"LINKS.txt" help:"Where to write the links, a line for each pair of sentences."`
	Tokenize  string  `help:"What the numbers count, from 0. space: all that stands between spaces. words: the words of transgram." enum:"space,words" default:"${link_tokenize}"`
	Threshold float64 `help:"Link two words if the probability is higher. A lower one gives more links, and less sure ones." default:"${link_threshold}"`
	CacheDir  string  `placeholder:"FOLDER" help:"Where to keep the tokens meanwhile, about 2 bytes each (default: beside the output)."`
}

func (c *linksCommand) Help() string {
	return "Example:\n\n\tsparselex links --from pt --to en --parallel 'text.{side}' -o links.txt"
}

func (c *linksCommand) run(ctx context.Context, e *environment) (*outcome, error) {
	opts := sgd.LinkOptions{
		Tokenizer: c.Tokenize, Threshold: c.Threshold, Threads: e.threads, CacheDir: cmp.Or(c.CacheDir, scratchFolder(c.Output)), Warn: e.Warn, Progress: e.training,
	}
	corpus, err := textFlags{parallelFlags: c.parallelFlags}.corpus(c.To, []string{c.From}, nil)
	if err := usage(err, opts.Check()); err != nil {
		return nil, err
	}
	var result sgd.LinkResult
	var failure error // which is not one of writing
	err = files.Write(c.Output, func(w io.Writer) error {
		result, failure = sgd.WriteLinks(ctx, w, [2]sgd.Text{corpus.Pairs[0][1], corpus.Pairs[0][0]}, opts)
		return failure
	})
	if err != nil {
		return nil, cmp.Or(failure, err)
	}
	return &outcome{
		e.timed(object{"output": c.Output, "pairs": result.Pairs, "links": result.Links, "long_pairs": result.LongPairs}),
		fmt.Sprintf("Wrote %s: %d links in %d sentence pairs, in %.2f s.\n", c.Output, result.Links, result.Pairs, e.seconds()),
	}, nil
}
