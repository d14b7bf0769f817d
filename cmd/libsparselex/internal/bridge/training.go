package bridge

import (
	"context"
	"unsafe"

	"github.com/sparselex/sparselex/cmd/internal/flags"
	"github.com/sparselex/sparselex/cmd/internal/footprint"
	"github.com/sparselex/sparselex/internal/run/job"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/sgd"
	"github.com/sparselex/sparselex/transgram"
	"github.com/sparselex/sparselex/vectors"
)

// training names the text of a run. Its keywords are those of the request's Build.
type training struct {
	Pivot string
	Texts []text
	Pairs [][2]text
}

type text struct {
	Language  string
	Path      []byte
	Sentences *labels
	Columns   []string
}

func (q request) corpus() (c sgd.Corpus) {
	copies := map[unsafe.Pointer][]string{} // the pivot's sentences may be named for every target
	convert := func(t text) sgd.Text {
		converted := sgd.Text{Language: t.Language, Path: string(t.Path), Columns: t.Columns}
		if t.Sentences != nil {
			place := q.arrays[t.Sentences.Ends-1].Data
			if copies[place] == nil {
				copies[place] = q.strings(t.Sentences)
			}
			converted.Sentences = copies[place]
		}
		return converted
	}
	for _, t := range q.Training.Texts {
		c.Texts = append(c.Texts, convert(t))
	}
	for _, pair := range q.Training.Pairs {
		c.Pairs = append(c.Pairs, [2]sgd.Text{convert(pair[0]), convert(pair[1])})
	}
	return c
}

type transgramFlags struct {
	flags.Replacing
	flags.Transgram
}

func (q request) transgram(ctx context.Context, line transgramFlags, call flags.Call, reply *Reply) error {
	opts, err := line.Options(call, line.Replacing)
	if err != nil {
		return wrongCall{err}
	}
	var m *model.Model
	if len(q.Path) == 0 {
		m, _, err = transgram.Fit(ctx, q.Training.Pivot, q.corpus(), opts)
	} else {
		m, _, err = transgram.Run(ctx, string(q.Path), q.Training.Pivot, q.corpus(), opts)
	}
	return reply.addModel(m, err)
}

type trainFlags struct {
	flags.Replacing
	flags.Training
}

// train writes a model folder or, if Path has the extension of a format of vectors, such a file beside a model in memory.
func (q request) train(ctx context.Context, line trainFlags, call flags.Call, reply *Reply) error {
	path, texts := string(q.Path), q.corpus().Texts
	opts := transgram.Options{Options: line.Options(call), Force: line.Force, Resume: line.Resume}
	if err := opts.Check(); err != nil {
		return wrongCall{err}
	}
	format, noFormat := vectors.FormatOf(path)
	if noFormat != nil {
		m, _, err := transgram.Monolingual(ctx, path, texts, opts)
		return reply.addModel(m, err)
	}
	if err := call.Unused("on a file of vectors", "resume", "force"); err != nil {
		return wrongCall{err}
	}
	touched := footprint.Paths{File: path, WithWords: format == vectors.NPY}
	for _, t := range texts {
		touched.Inputs = append(touched.Inputs, t.Path)
	}
	if err := touched.Check(); err != nil {
		return err
	}
	m, result, err := transgram.Monolingual(ctx, "", texts, opts)
	if err == nil {
		err = job.SaveTrained(ctx, path, format, result.Languages[m.Source], opts.Options)
	}
	return reply.addModel(m, err)
}
