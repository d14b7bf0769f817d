// Package checkpoint lets a long run go on after it is stopped. A run keeps a
// Store in the folder OUTPUT.partial, and hands it to its loops in their
// context. docs/formats.md defines the files.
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
	"regexp"
	"sync"
	"time"

	"github.com/sparselex/sparselex/internal/files"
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
		if s.interval, err = time.ParseDuration(setting); err != nil || s.interval < 0 {
			return nil, fmt.Errorf("%s=%q is not a length of time; write one such as 30s or 10m", IntervalVariable, setting)
		}
	}
	s.postpone(0)
	found, err := s.read()
	switch {
	case opts.Resume && err != nil:
		return nil, err
	case opts.Resume && found:
		if err := s.record.Run.Match(run, folder); err != nil {
			return nil, err
		}
		s.record.Run, s.start = run, s.start.Add(-time.Duration(s.record.Seconds*float64(time.Second)))
		if opts.Warn != nil {
			opts.Warn(fmt.Sprintf("resuming %s after %.0f s of work", folder, s.record.Seconds))
		}
		return s, nil
	case s.record.Seconds > precious && !opts.Force:
		return nil, fmt.Errorf("%s holds %.0f s of an unfinished run; add --resume to go on with it, or delete it", folder, s.record.Seconds)
	}
	s.record = record{Format: format, Run: run}
	if err := Clear(folder); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	return s, s.write()
}

func (s *Store) read() (found bool, err error) {
	path := filepath.Join(s.Folder, recordFile)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err == nil {
		err = json.Unmarshal(text, &s.record)
	}
	if s.record.Format > format {
		return false, fmt.Errorf("%s has format %d, but this sparselex reads up to %d; upgrade it", path, s.record.Format, format)
	}
	if err != nil {
		return false, damaged(path, err)
	}
	return true, nil
}

func damaged(path string, cause error) error {
	return fmt.Errorf("%s is damaged: %w; delete it to start that part again", path, cause)
}

func (s *Store) write() error {
	s.record.Seconds = time.Since(s.start).Seconds()
	return files.Write(filepath.Join(s.Folder, recordFile), func(w io.Writer) error { return json.NewEncoder(w).Encode(s.record) })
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
		s.record.Run.Free(names...)
		_ = s.write() // the run is failing already
	}
}

// Abandon ends a run that did not finish. It keeps the folder if the run was interrupted, or holds much work.
func (s *Store) Abandon(ctx context.Context) {
	if ctx.Err() == nil && time.Since(s.start).Seconds() < precious {
		_ = Remove(s.Folder)
	}
}

// Drop removes the checkpoints from a folder, and leaves the rest.
func Drop(folder string) {
	_ = os.Remove(filepath.Join(folder, stateFile))
	_ = os.Remove(filepath.Join(folder, recordFile))
}

var ourFile = regexp.MustCompile(`^(model\.json|dictionary\.npy|checkpoint\.(json|npz)|\.sparselex-.*\.tmp|\.DS_Store|[\w-]+\.(words\.txt|codes\.npz|(vectors|map|contexts|dictionary)\.npy))$`)

// CheckOnlyOurs rejects a folder that holds anything but the files of a model or a run.
func CheckOnlyOurs(folder string) error {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if entry.IsDir() || !ourFile.MatchString(entry.Name()) {
			return fmt.Errorf("%s is no part of a model, and would be lost; move it out of %s first", filepath.Join(folder, entry.Name()), folder)
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// Clear empties a folder that passes CheckOnlyOurs. The records go first, so that a kill leaves none that lacks its files.
func Clear(folder string) error {
	if err := CheckOnlyOurs(folder); err != nil {
		return err
	}
	Drop(folder)
	_ = os.Remove(filepath.Join(folder, "model.json"))
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if err := os.Remove(filepath.Join(folder, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}

// Remove is Clear, and removes the folder too.
func Remove(folder string) error {
	if err := Clear(folder); err != nil {
		return err
	}
	return os.RemoveAll(folder)
}

type key struct{}

// With returns a context that carries s, which may be nil.
func With(ctx context.Context, s *Store) context.Context { return context.WithValue(ctx, key{}, s) }

// From returns the context's store, or nil.
func From(ctx context.Context) *Store {
	s, _ := ctx.Value(key{}).(*Store)
	return s
}
