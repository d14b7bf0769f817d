// Package checkpoint lets a long run go on after it is stopped. A run keeps a
// Store in the folder OUTPUT.partial, and hands it to its loops in their
// options, such as solver.LearnOptions. A model.Builder opens its own. docs/formats.md defines the files.
package checkpoint

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/sparselex/sparselex/internal/formats/files"
	"github.com/sparselex/sparselex/option"
)

const (
	format     = 1
	recordFile = "checkpoint.json"
	stateFile  = "checkpoint.npz"

	// IntervalVariable names the environment variable that sets the time between two checkpoints, such as 10m.
	IntervalVariable = "SPARSELEX_CHECKPOINT_EVERY"
	// Less work than this, in seconds, is not worth a folder left behind by an error, or a refusal to start again.
	precious = 60
)

// Store holds one run's checkpoints. A nil Store saves nothing, and finds nothing.
type Store struct {
	Folder string

	mutex       sync.Mutex // guards record and its file
	record      record
	start, next time.Time
	interval    time.Duration // negative to let the cost of saving decide
}

type record struct {
	Format  int             `json:"format"`
	Run     Identity        `json:"run"`
	Seconds float64         `json:"seconds"`        // of work so far
	Done    json.RawMessage `json:"done,omitempty"` // the stages that are complete
	// Discarded marks a folder that is being emptied, or is about to be.
	Discarded bool `json:"discarded,omitempty"`
}

// Options say how Open treats what an earlier run left.
type Options struct {
	Resume bool                 // go on from it
	Force  bool                 // discard it, however much work it holds
	Warn   func(message string) // may be nil
}

// Open starts or resumes a run in folder. The caller holds the output's lock.
func Open(folder string, run Identity, opts Options) (*Store, error) {
	s := &Store{Folder: folder, start: time.Now(), interval: -1}
	if setting := os.Getenv(IntervalVariable); setting != "" {
		var err error
		s.interval, err = time.ParseDuration(setting)
		if err != nil || s.interval < 0 {
			return nil, fmt.Errorf("%s=%q is not a length of time; write one such as 30s or 10m", IntervalVariable, setting)
		}
	}
	s.postpone(0)
	if err := checkOurs(folder); err != nil {
		return nil, err
	}
	stored, found, err := readRecord(filepath.Join(folder, recordFile))
	s.record = stored
	switch {
	case opts.Resume && err != nil:
		return nil, err
	case opts.Resume && found && !s.record.Discarded:
		if err := s.record.Run.Match(run, folder); err != nil {
			return nil, err
		}
		s.record.Run, s.start = run, s.start.Add(-time.Duration(s.record.Seconds*float64(time.Second)))
		if opts.Warn != nil {
			opts.Warn(fmt.Sprintf("resuming %s after %.0f s of work", folder, s.record.Seconds))
		}
		return s, nil
	case s.record.Seconds > precious && !opts.Force:
		return nil, option.Errorf("%s holds %.0f s of an unfinished run; add {resume=true} to go on with it, or delete it", folder, s.record.Seconds)
	}
	s.record = record{Format: format, Run: run}
	if err := Remove(folder); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	return s, s.write()
}

func readRecord(path string) (r record, found bool, err error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return r, false, nil
	}
	if err == nil {
		err = json.Unmarshal(text, &r)
	}
	if r.Format > format {
		return r, false, fmt.Errorf("%s has format %d, but this sparselex reads up to %d; upgrade it", path, r.Format, format)
	}
	if err != nil {
		return r, false, damaged(path, err)
	}
	return r, true, nil
}

func damaged(path string, cause error) error {
	return fmt.Errorf("%s is damaged: %w; delete it to start that part again", path, cause)
}

func (s *Store) write() error {
	s.record.Seconds = time.Since(s.start).Seconds()
	return s.record.write(filepath.Join(s.Folder, recordFile))
}

func (r record) write(path string) error {
	return files.Write(path, func(w io.Writer) error { return json.NewEncoder(w).Encode(r) })
}

// SetDone records the stages that are complete.
func (s *Store) SetDone(done any) (err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.record.Done, err = json.Marshal(done); err != nil {
		return err
	}
	return s.write()
}

// Done fills in what SetDone last got, if anything.
func (s *Store) Done(done any) error {
	if s.record.Done == nil {
		return nil
	}
	if err := json.Unmarshal(s.record.Done, done); err != nil {
		return damaged(filepath.Join(s.Folder, recordFile), err)
	}
	return nil
}

// Free lets a resumed run differ in the named inputs, so that a faulty one can be repaired.
func (s *Store) Free(names ...string) {
	if s != nil {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		for _, name := range names {
			s.record.Run[name] = free
		}
		_ = s.write() // the run is failing already
	}
}

// Abandon ends a run that did not finish. It keeps the folder if the run was interrupted, or holds much work.
func (s *Store) Abandon(ctx context.Context) {
	if ctx.Err() == nil && time.Since(s.start).Seconds() < precious {
		_ = Remove(s.Folder)
	}
}
