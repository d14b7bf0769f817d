package checkpoint

import (
	"errors"
	"maps"
	"path/filepath"

	"github.com/sparselex/sparselex/internal/formats/files"
	"github.com/sparselex/sparselex/option"
)

// Receipt says which run wrote an output that, unlike a model, has no room to say so itself.
type Receipt struct {
	Output string
	Words  string // the output's word list, or empty
}

// Path returns the hidden file beside the output that holds the receipt.
func (r Receipt) Path() string {
	folder, name := filepath.Split(r.Output)
	return folder + "." + name + ".sparselex"
}

// Write records that run has written the output as it is now.
func (r Receipt) Write(run Identity) error {
	run, err := r.withOutput(run)
	if err != nil {
		return err
	}
	return record{Format: format, Run: run}.write(r.Path())
}

// Match rejects an output that another run wrote, or that has changed since.
func (r Receipt) Match(run Identity) error {
	stored, found, _ := readRecord(r.Path())
	if !found {
		return option.Errorf("cannot resume %s: nothing says which command wrote it; leave out {resume} to replace it, or choose another name", r.Output)
	}
	run, err := r.withOutput(run)
	if err != nil {
		return err
	}
	return stored.Run.Match(run, r.Output)
}

func (r Receipt) withOutput(run Identity) (Identity, error) {
	run = maps.Clone(run)
	err := run.AddFile("the output", r.Output)
	if files.Exists(r.Words) {
		err = errors.Join(err, run.AddFile("its word list", r.Words))
	}
	return run, err
}
