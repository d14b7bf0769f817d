package job

import (
	"context"
	"errors"
	"maps"
	"runtime"

	"github.com/sparselex/sparselex/internal/checkpoint"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/vectors"
)

// Method is what a way of building a model does to each language. Any step may be nil.
type Method struct {
	Name     string
	Aligned  bool
	Settings checkpoint.Identity
	// Source fills in the source's arrays.
	Source func(ctx context.Context, source *Language) error
	// Prepare runs on a target that has just been read, while Finish works on the one before it.
	Prepare, Finish func(ctx context.Context, target, source *Language) error
}

func inputNames(language string) []string {
	return []string{"--vectors for " + language, "--lexicon for " + language}
}

// Create checks the inputs, of which the first is the source, and starts their model.
func (l *Loader) Create(ctx context.Context, path string, method Method, inputs []vectors.Files) (*model.Builder, error) {
	if err := l.Prepare(inputs...); err != nil {
		return nil, err
	}
	run := checkpoint.Settings("the method", method.Name, "--source", inputs[0].Language,
		"--preprocess", l.Preprocess, "--max-words", l.MaxWords, "--max-pairs", l.MaxPairs, "--lexicon-order", l.Order)
	maps.Copy(run, method.Settings)
	for _, input := range inputs {
		names := inputNames(input.Language)
		if err := errors.Join(run.AddFile(names[0], input.Vectors), run.AddFile(names[1], input.Lexicon)); err != nil {
			return nil, err
		}
	}
	return model.Create(ctx, path, model.Manifest{Method: method.Name, Source: inputs[0].Language, Aligned: method.Aligned, Run: run}, l.BuildOptions)
}

// Build makes a model of the inputs, of which the first is the source.
func (l *Loader) Build(ctx context.Context, path string, method Method, inputs []vectors.Files) (*model.Model, error) {
	builder, err := l.Create(ctx, path, method, inputs)
	if err != nil {
		return nil, err
	}
	defer builder.Close()
	return l.Complete(builder, method, inputs)
}

// Complete adds the inputs that the builder lacks, and commits it. Reading a
// language, finishing the one before and writing the one before that overlap,
// so memory holds the source and three targets at most.
func (l *Loader) Complete(builder *model.Builder, method Method, inputs []vectors.Files) (*model.Model, error) {
	var missing []vectors.Files
	for _, input := range inputs {
		if builder.Languages[input.Language] == nil {
			missing = append(missing, input)
		}
	}
	if missing == nil {
		return builder.Commit()
	}
	if made := builder.Languages[builder.Source]; made != nil {
		l.centerZeros = !made.Settings.KeepZeros
	}
	ctx, cancel := context.WithCancel(builder.Context())
	defer cancel()
	source, targets, err := l.source(ctx, builder, method, missing)
	if err != nil {
		return nil, err
	}
	quiet := *l // two stages cannot share one progress bar
	quiet.Progress = nil
	read := func(l *Loader, input vectors.Files) func() (*Language, error) {
		return start(func() (*Language, error) {
			target, err := l.Load(ctx, input)
			if err == nil && method.Prepare != nil {
				err = method.Prepare(ctx, target, source)
			}
			if err != nil && ctx.Err() == nil {
				checkpoint.From(ctx).Free(inputNames(input.Language)...)
			}
			return target, err
		})
	}
	nothing := func() (*Language, error) { return nil, nil }
	reading, writing := nothing, nothing
	for i := 0; i < len(targets) && err == nil; i++ {
		if i == 0 {
			reading = read(l, targets[0])
		}
		var target *Language
		if target, err = reading(); err == nil && i+1 < len(targets) {
			reading = read(&quiet, targets[i+1])
		}
		if err == nil && method.Finish != nil {
			err = method.Finish(ctx, target, source)
		}
		if err == nil {
			_, err = writing()
			runtime.GC() // or dead languages would pile up until the heap had doubled
		}
		if err == nil {
			writing = start(func() (*Language, error) { return nil, Put(builder, target) })
		}
	}
	cancel()
	_, _ = reading() // it has ended, or its result is not needed
	if _, writeErr := writing(); err == nil {
		err = writeErr
	}
	if err != nil {
		return nil, err
	}
	return builder.Commit()
}

// source makes the source language, or reads it back, and returns the targets that are left to do.
func (l *Loader) source(ctx context.Context, builder *model.Builder, method Method, missing []vectors.Files) (source *Language, targets []vectors.Files, err error) {
	if targets = missing; missing[0].Language != builder.Source {
		if source, err = Reopen(&builder.Model, builder.Source); err == nil && builder.Atoms > 0 {
			if source.Dictionary, err = builder.Dictionary(); err == nil {
				source.Codes, err = builder.Codes(builder.Source)
			}
		}
		return source, targets, err
	}
	if source, err = l.Load(ctx, missing[0]); err == nil && method.Source != nil {
		err = method.Source(ctx, source)
	}
	if err == nil {
		err = Put(builder, source)
	}
	return source, missing[1:], err
}

// Put writes a language into the model.
func Put(builder *model.Builder, language *Language) error {
	defer Time(&language.Record.Statistics, "write")()
	return builder.Put(language.Name, language.Record, language.Arrays)
}

// start runs work in the background. The function that it returns waits for the result, which it gives out once.
func start(work func() (*Language, error)) func() (*Language, error) {
	var language *Language
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		language, err = work()
	}()
	return func() (result *Language, _ error) {
		<-done
		result, language = language, nil
		return result, err
	}
}
