package job

import (
	"context"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/vectors"
)

// Create checks the inputs, and starts their model. options is the method's whole struct of them.
func (l *Loader) Create(ctx context.Context, path string, header model.Manifest, options any, inputs []vectors.Language) (*model.Builder, error) {
	if err := l.Prepare(inputs...); err != nil {
		return nil, err
	}
	run, err := l.identity(header, options, inputs)
	if err != nil {
		return nil, err
	}
	header.Run = run
	return model.Create(ctx, path, header, l.BuildOptions)
}

// Step is one of a method's steps. On the source, both languages are the same.
type Step func(ctx context.Context, language, source *Language) error

// Steps say when Complete takes each of a method's steps. Any may be nil.
type Steps struct {
	Source Step
	// Ahead runs on a target that has just been read, while Source or Target works on the language before it.
	Ahead, Target Step
}

func (s Step) run(ctx context.Context, language, source *Language) error {
	if s == nil {
		return nil
	}
	return s(ctx, language, source)
}

// Fit is Create and Complete for a model in memory, and takes one step at a time.
func (l *Loader) Fit(ctx context.Context, header model.Manifest, inputs []vectors.Language, steps Steps) (*model.Model, error) {
	if err := l.Prepare(inputs...); err != nil {
		return nil, err
	}
	var languages []*Language
	due := []Step{steps.Source}
	for _, input := range inputs {
		language, err := l.Load(ctx, input)
		languages = append(languages, language)
		for i := 0; i < len(due) && err == nil; i++ {
			err = due[i].run(ctx, language, languages[0])
		}
		if err != nil {
			return nil, err
		}
		due = []Step{steps.Ahead, steps.Target}
	}
	return Hold(header, languages...)
}

// Complete adds the inputs that the builder lacks, and commits it. Reading a
// language, working on the one before and writing the one before that overlap,
// so memory holds the source and three targets at most.
func (l *Loader) Complete(ctx context.Context, builder *model.Builder, inputs []vectors.Language, steps Steps) (*model.Model, error) {
	missing := slices.DeleteFunc(slices.Clone(inputs), func(input vectors.Language) bool { return builder.Languages[input.Name] != nil })
	if len(missing) == 0 {
		return builder.Commit()
	}
	targets, load := missing[1:], func() (*Language, error) { return l.Load(ctx, missing[0]) }
	if made := builder.Languages[builder.Source]; made != nil {
		l.centerZeros = !made.Settings.KeepZeros
		targets, load = missing, func() (*Language, error) {
			arrays, err := builder.Arrays(builder.Source)
			return &Language{Name: builder.Source, Arrays: arrays, Record: made}, err
		}
	}
	p := pipeline{*l, builder, sync.OnceValues(load), steps, make(chan struct{}), make(chan arrival), make(chan *Language)}
	p.loader.Progress = nil // two stages cannot share one progress bar
	group, running := errgroup.WithContext(ctx)
	group.Go(func() error { return p.read(running, targets) })
	group.Go(func() error { return p.work(running, len(targets) < len(missing)) })
	group.Go(p.write)
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return builder.Commit()
}

type pipeline struct {
	loader   Loader
	builder  *model.Builder
	source   func() (*Language, error)
	steps    Steps
	ready    chan struct{} // closed once the source has taken its step
	arrived  chan arrival
	finished chan *Language
}

// arrival carries a faulty input's error in its turn, so that the languages before it are finished and kept.
type arrival struct {
	target *Language
	err    error
}

func (p *pipeline) read(ctx context.Context, inputs []vectors.Language) error {
	defer close(p.arrived)
	for _, input := range inputs {
		target, fault := p.readOne(ctx, input)
		if fault != nil {
			select { // until then, the source's step may be using the checkpoints
			case <-p.ready:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		if fault != nil && ctx.Err() == nil {
			p.builder.Checkpoints().Free(inputNames(input.Name)...)
		}
		if err := send(ctx, p.arrived, arrival{target, fault}); err != nil || fault != nil {
			return err
		}
	}
	return nil
}

func (p *pipeline) readOne(ctx context.Context, input vectors.Language) (*Language, error) {
	target, err := p.loader.Load(ctx, input)
	if err != nil {
		return nil, err
	}
	source, err := p.source()
	if err != nil {
		return nil, err
	}
	return target, p.steps.Ahead.run(ctx, target, source)
}

func (p *pipeline) work(ctx context.Context, sourceIsNew bool) error {
	defer close(p.finished)
	source, err := p.source()
	if err != nil {
		return err
	}
	if sourceIsNew {
		if err := p.steps.Source.run(ctx, source, source); err != nil {
			return err
		}
		p.finished <- source // even if ctx has ended, as nothing else is being written
	}
	close(p.ready)
	for next := range p.arrived {
		if next.err != nil {
			return next.err
		}
		if err := p.steps.Target.run(ctx, next.target, source); err != nil {
			return err
		}
		if err := send(ctx, p.finished, next.target); err != nil {
			return err
		}
	}
	return nil
}

func (p *pipeline) write() error {
	for target := range p.finished {
		if err := Put(p.builder, target); err != nil {
			return err
		}
		runtime.GC() // or dead languages would pile up until the heap had doubled
	}
	return nil
}

func send[T any](ctx context.Context, to chan<- T, value T) error {
	select {
	case to <- value:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
