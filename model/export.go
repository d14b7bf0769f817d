package model

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/option"
	"github.com/sparselex/sparselex/vectors"
)

// ExportOptions configure Export. Start from DefaultExportOptions.
type ExportOptions struct {
	Space     Space
	Languages []string // nil for all
	Header    bool     // start with word2vec's line of the numbers of rows and columns
	Prefix    bool     // write each word as lang:word
	Threads   int
	Progress  func(done, total int) // in words; may be nil
}

// DefaultExportOptions gives the layout of the MAMUS paper: "lang:word v1 … vk", for the codes of all languages.
func DefaultExportOptions() ExportOptions {
	return ExportOptions{Space: CodeSpace, Prefix: true, Threads: parallel.DefaultThreads()}
}

// Export writes the model as text, one word a line, and returns the number of words.
func (m *Model) Export(ctx context.Context, w io.Writer, opts ExportOptions) (int, error) {
	if opts.Languages == nil {
		opts.Languages = m.Names()
	}
	total, dim, err := m.exportShape(opts)
	if err != nil {
		return 0, err
	}
	if opts.Header {
		if _, err := fmt.Fprintln(w, total, dim); err != nil {
			return 0, err
		}
	}
	meter := parallel.Meter{Total: total, Report: opts.Progress}
	for _, language := range opts.Languages {
		words, err := m.Words(language)
		if err != nil {
			return 0, err
		}
		for i := 0; i < len(words) && opts.Prefix; i++ {
			words[i] = language + ":" + words[i]
		}
		row, err := m.rowReader(language, opts.Space)
		if err != nil {
			return 0, err
		}
		counted := func(dst []float32, i int) {
			row(dst, i)
			meter.Add(1)
		}
		if err := vectors.WriteLines(ctx, w, words, dim, counted, opts.Threads); err != nil {
			return 0, err
		}
	}
	return total, nil
}

func (m *Model) exportShape(opts ExportOptions) (total, dim int, err error) {
	for _, language := range opts.Languages {
		record, err := m.Lookup(language)
		if err != nil {
			return 0, 0, err
		}
		total, dim = total+record.Statistics.Words, record.Dim
	}
	switch {
	case opts.Space == CodeSpace:
		dim, err = m.Atoms, m.needCodes()
	case opts.Space != DenseSpace:
		err = option.Errorf("{space} is %q; it must be dense or codes", opts.Space)
	case !m.Aligned && len(opts.Languages) > 1:
		err = fmt.Errorf("the dense vectors of a %s model are not aligned; export the codes, or one language", m.Method)
	}
	return total, dim, cmp.Or(err, CheckNames(opts.Languages...), parallel.CheckThreads(opts.Threads))
}

func (m *Model) rowReader(language string, space Space) (func(dst []float32, i int), error) {
	if space == CodeSpace {
		codes, err := m.Codes(language)
		return codes.Expand, err
	}
	rows, err := m.Vectors(language)
	return func(dst []float32, i int) { copy(dst, rows.Row(i)) }, err
}
