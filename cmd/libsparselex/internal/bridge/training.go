package bridge

import (
	"github.com/sparselex/sparselex/cmd/internal/flags"
	"github.com/sparselex/sparselex/cmd/internal/footprint"
	"github.com/sparselex/sparselex/internal/run/job"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/sgd"
	"github.com/sparselex/sparselex/transgram"
	"github.com/sparselex/sparselex/vectors"
)

// training names the text of a run.
type training struct {
	Pivot     string
	Texts     []text
	Pairs     [][2]text
	Sentences map[int]labels // by a number, as the pivot's may serve every target
}

type text struct {
	Language  string
	Path      []byte
	Sentences int
	Columns   []string
}

func (q training) corpus() (c sgd.Corpus) {
	convert := func(t text) sgd.Text {
		return sgd.Text{Language: t.Language, Path: string(t.Path), Sentences: q.Sentences[t.Sentences], Columns: t.Columns}
	}
	for _, t := range q.Texts {
		c.Texts = append(c.Texts, convert(t))
	}
	for _, pair := range q.Pairs {
		c.Pairs = append(c.Pairs, [2]sgd.Text{convert(pair[0]), convert(pair[1])})
	}
	return c
}

type transgramFlags struct {
	flags.Replacing
	flags.Transgram
}

func (q building) transgram(c *call, line transgramFlags) (any, error) {
	opts, err := line.Options(c.Call, line.Replacing)
	if err != nil {
		return nil, wrongCall{err}
	}
	var m *model.Model
	if len(q.Output) == 0 {
		m, _, err = transgram.Fit(c.ctx, q.Pivot, q.corpus(), opts)
	} else {
		m, _, err = transgram.Run(c.ctx, string(q.Output), q.Pivot, q.corpus(), opts)
	}
	return c.built(m, err)
}

type trainFlags struct {
	flags.Replacing
	flags.Training
}

// train writes a model folder or, if Output has the extension of a format of vectors, such a file beside a model in memory.
func (q building) train(c *call, line trainFlags) (any, error) {
	path, texts := string(q.Output), q.corpus().Texts
	opts := transgram.Options{Options: line.Options(c.Call), Force: line.Force, Resume: line.Resume}
	if err := opts.Check(); err != nil {
		return nil, wrongCall{err}
	}
	format, noFormat := vectors.FormatOf(path)
	if noFormat != nil {
		m, _, err := transgram.Monolingual(c.ctx, path, texts, opts)
		return c.built(m, err)
	}
	if err := c.Unused("on a file of vectors", "resume", "force"); err != nil {
		return nil, wrongCall{err}
	}
	if err := (footprint.Paths{Inputs: []string{texts[0].Path}, File: path, WithWords: format == vectors.NPY, LateWords: true}).Check(); err != nil {
		return nil, err
	}
	m, result, err := transgram.Monolingual(c.ctx, "", texts, opts)
	if err == nil && format == vectors.NPY {
		err = footprint.WordListOf(path).Check(c.Warn, result.Languages[m.Source].Words)
	}
	if err == nil {
		err = job.SaveTrained(c.ctx, path, format, result.Languages[m.Source], opts.Options)
	}
	return c.built(m, err)
}
