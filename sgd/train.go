package sgd

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/sparselex/sparselex/checkpoint"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/internal/text/corpus"
	"github.com/sparselex/sparselex/option"
)

// Result holds the trained languages, and figures from training them.
type Result struct {
	Languages      map[string]*Embedding
	Loss           float64 // near the end, of one positive pair with its negatives
	WordsPerSecond float64 // tokens of text, times epochs, over the time of training alone
	Threads        int     // that trained: a short run takes fewer than it is given
	LongPairs      int     // sentence pairs with more than MaxSentence words on a side
	Trials         []Trial // one for each distinct pair of texts
}

type trainer struct {
	opts      Options
	cache     *corpus.Cache
	languages []*language
	pairs     []*stream
	moving    []*language // in the order in which they move towards their anchors
	schedule  schedule
	store     *checkpoint.Store
	stage     string
	workers   int

	mutex sync.Mutex // guards the rest
	tally            // loss is a moving average
	queue
	start time.Time
	err   error
}

// Train returns vectors for every language of the corpus. Memory grows with the vocabularies, not with the text.
func Train(ctx context.Context, c Corpus, opts Options) (*Result, error) {
	if err := errors.Join(opts.Check(), c.Check()); err != nil {
		return nil, err
	}
	t := &trainer{opts: opts, store: opts.Checkpoints}
	tokenizer, err := corpus.ChooseTokenizer(opts.Tokenizer, t.store)
	if err != nil {
		return nil, err
	}
	t.cache, t.stage = &corpus.Cache{Tokenizer: tokenizer, Threads: opts.Threads, Warn: opts.Warn}, corpus.Stage(tokenizer)
	if err := t.cache.Open(opts.CacheDir); err != nil {
		return nil, err
	}
	defer t.cache.Close()
	if err := t.load(ctx, c); err != nil {
		return nil, err
	}
	if _, err := t.store.Load(t.stage, t.state()); err != nil {
		return nil, err
	}
	t.start = time.Now()
	if err := t.launch(ctx); err != nil {
		return nil, err
	}
	if t.err == nil && t.steps < t.total() {
		t.err = t.store.Pause(ctx, t.stage, t.state)
	}
	if t.err != nil {
		return nil, t.err
	}
	return t.result()
}

// state needs no generator, since each step seeds its own.
func (t *trainer) state() checkpoint.State {
	state := checkpoint.State{"steps": &t.steps, "long_pairs": &t.longPairs, "loss_sum": &t.loss.sum, "loss_pairs": &t.loss.pairs}
	for i, l := range t.languages {
		state[fmt.Sprint("inputs", i)], state[fmt.Sprint("contexts", i)] = l.inputs.Data, l.contexts.Data
	}
	return state
}

func (t *trainer) total() int { return t.schedule.tasks * t.opts.Epochs }

func (t *trainer) report(progress Progress) {
	if t.opts.Progress != nil {
		t.opts.Progress(progress)
	}
}

// launch runs the workers until training ends or stops.
func (t *trainer) launch(ctx context.Context) error {
	workers := t.opts.Threads
	if lockstep == nil {
		workers = parallel.Threads(workers) // more would only hold stale rows while they wait for a CPU
	}
	workers, err := t.plan(workers)
	if err != nil {
		return err
	}
	t.workers, t.room = workers, min(roomPerWorker*(workers-1), mostRoom)
	if lockstep != nil {
		runInLockstep(workers, func(pause func(*tile)) { t.work(ctx, pause) })
	} else {
		parallel.Run(workers, func(int) { t.work(ctx, nil) })
	}
	return nil
}

func (t *trainer) work(ctx context.Context, pause func(*tile)) {
	const lowestShare = 1e-4 // of the first rate
	w := newWorker(&t.opts, t.cache, pause)
	for last, err := (task{}), error(nil); ; {
		if last = t.exchange(ctx, last, w.tally, err); last.stream == nil {
			return
		}
		w.rng.Seed(t.opts.Seed+uint64(last.side)<<32, uint64(last.step+1)*0x9e3779b97f4a7c15)
		w.rate = float32(t.opts.Rate * max(1-float64(last.step)/float64(t.total()), lowestShare))
		err = w.run(last)
	}
}

// exchange takes the outcome of a worker's last task, and hands it the next, or at the end the zero task.
func (t *trainer) exchange(ctx context.Context, last task, done tally, err error) task {
	const memory = 0.995
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.tokens, t.longPairs = t.tokens+done.tokens, t.longPairs+done.longPairs
	t.loss = loss{memory*t.loss.sum + done.loss.sum, memory*t.loss.pairs + done.loss.pairs}
	if t.err == nil {
		t.err = err
		if !(t.loss.mean() < 100*t.chance()) {
			t.err = t.diverged()
		}
	}
	if t.err == nil && len(t.waiting) == 0 && t.store.Due() { // other workers end their tasks meanwhile, and wait here
		t.err = t.store.Save(t.stage, t.state())
	}
	t.report(Progress{Done: t.steps, Total: t.total(), WordsPerSecond: t.speed(), Loss: t.loss.mean()})
	if t.err != nil {
		return task{}
	}
	end := t.total()
	if ctx.Err() != nil || len(t.waiting) > 0 && t.store.Due() { // a checkpoint has no place for waiting tasks
		end = t.steps
	}
	return t.next(&t.schedule, last, end)
}

func (t *trainer) speed() float64 {
	return float64(t.tokens) / max(time.Since(t.start).Seconds(), 1e-9)
}

// chance is the loss of vectors that know nothing.
func (t *trainer) chance() float64 { return float64(1+t.opts.Negative) * math.Ln2 }

func (t *trainer) diverged() error {
	return option.Errorf("training diverged: the loss started at %.3g and is now %.3g; try a {rate} below %g", t.chance(), t.loss.mean(), t.opts.Rate)
}

func (t *trainer) result() (*Result, error) {
	result := &Result{map[string]*Embedding{}, t.loss.mean(), t.speed(), t.workers, int(t.longPairs) / t.opts.Epochs, nil}
	for _, l := range t.languages {
		embedding := l.embedding()
		if embedding.Vectors.NonFiniteRow() >= 0 || embedding.Contexts.NonFiniteRow() >= 0 || result.Loss > 2*t.chance() {
			return nil, t.diverged()
		}
		result.Languages[l.name] = embedding
	}
	if result.LongPairs > 0 && t.opts.Warn != nil {
		t.opts.Warn(fmt.Sprintf("%d sentence pairs have more than %d words on a side, and got no cross-lingual loss; split them into sentences", result.LongPairs, t.opts.longestPair()))
	}
	if result.Loss == 0 && t.opts.Warn != nil {
		t.opts.Warn(option.Sprintf("no two words were left on one line, so nothing was learned; give a sentence a line, or for a tiny text, {sample=0}"))
	}
	return result, t.finish(result)
}
