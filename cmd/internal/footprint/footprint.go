// Package footprint refuses a run whose output would destroy one of its inputs, or a file of a model.
package footprint

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/sparselex/sparselex/checkpoint"
	"github.com/sparselex/sparselex/internal/formats/files"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/vectors"
)

// Paths are those that a command is given, from which it derives their
// side files. Empty paths are passed over. A command has at most one output.
type Paths struct {
	Inputs     []string
	InputModel string

	File         string // an output
	WithWords    bool   // the file has a word list beside it
	LateWords    bool   // which take long to find, so any clash with another array is reported now
	Checkpointed bool

	NewModel string // an output that replaces the folder
}

// Check reports every input that cannot be read, and an output that cannot be written or would destroy another file.
func (f Paths) Check() error {
	var problems []error
	for _, input := range slices.Compact(slices.Sorted(slices.Values(f.Inputs))) {
		if input != "" {
			problems = append(problems, files.CheckInput(input))
		}
	}
	return errors.Join(append(problems, f.checkOutput())...)
}

func (f Paths) checkOutput() error {
	read := f.read()
	for _, path := range f.written() {
		if err := f.checkClash(path, read); err != nil {
			return err
		}
	}
	if err := f.checkFolders(read); err != nil {
		return err
	}
	if f.File == "" {
		return nil
	}
	if err := files.CheckOutput(f.File); err != nil || f.wordList() == "" {
		return err
	}
	if err := files.CheckOutput(f.wordList()); err != nil || !f.LateWords {
		return err
	}
	return WordListOf(f.File).checkAhead()
}

// reading is a file that a command reads, and what it is to the user.
type reading struct {
	path, role string
	isWordList bool
}

func (f Paths) read() (read []reading) {
	for _, input := range f.Inputs {
		if input == "" || files.IsPipe(input) {
			continue
		}
		read = append(read, reading{path: input, role: "also an input"})
		if files.IsArray(input) {
			read = append(read, reading{vectors.WordsPath(input), "the word list of the input " + input, true})
		}
	}
	if f.InputModel != "" {
		for _, path := range model.Files(f.InputModel) {
			read = append(read, reading{path: path, role: "a file of the model " + f.InputModel})
		}
	}
	return read
}

func (f Paths) written() []string {
	written := []string{f.File, f.NewModel, f.wordList(), f.workFolder()}
	if f.Checkpointed && !files.IsStream(f.File) {
		written = append(written, checkpoint.Receipt{Output: f.File}.Path())
	}
	return slices.DeleteFunc(written, func(path string) bool { return path == "" })
}

func (f Paths) wordList() string {
	if !f.WithWords || files.IsStream(f.File) {
		return ""
	}
	return vectors.WordsPath(f.File)
}

// workFolder returns where the command keeps its checkpoints, if it has any.
func (f Paths) workFolder() string {
	switch {
	case f.NewModel != "":
		folder, _ := filepath.Abs(files.Resolve(f.NewModel)) // the builder reports a failure
		return checkpoint.Folder(folder)
	case f.Checkpointed && !files.IsStream(f.File):
		return checkpoint.Folder(f.File)
	}
	return ""
}

// checkClash rejects a written path that is also read, or that belongs to any model.
func (f Paths) checkClash(path string, read []reading) error {
	for _, r := range read {
		if r.isWordList && path == f.wordList() {
			continue // two arrays may share one list, which WordList.Check guards
		}
		if files.SamePlace(path, r.path) {
			return f.refuse(path, r.role)
		}
	}
	for _, folder := range []string{filepath.Dir(path), filepath.Dir(files.Resolve(path))} {
		if slices.ContainsFunc(model.Files(folder), func(own string) bool { return files.SamePlace(path, own) }) {
			return f.refuse(path, "a file of the model "+folder)
		}
	}
	return nil
}

// checkFolders rejects an input in a folder that the command empties.
func (f Paths) checkFolders(read []reading) error {
	for _, folder := range []string{f.NewModel, f.workFolder()} {
		for _, r := range read {
			if files.Same(folder, filepath.Dir(r.path)) || files.Same(folder, filepath.Dir(files.Resolve(r.path))) {
				return f.refuse(folder, fmt.Sprintf("the folder of %s, which is %s", r.path, r.role))
			}
		}
	}
	return nil
}

func (f Paths) output() string { return cmp.Or(f.File, f.NewModel) }

func (f Paths) refuse(path, role string) error {
	output := f.output()
	if path == output {
		return fmt.Errorf("cannot write %s: it is %s; choose another name", output, role)
	}
	return fmt.Errorf("cannot write %s: that also writes %s, and it is %s; choose another name", output, path, role)
}

// MayWaitOnPipe is also true of a command that only reads, whose paths are not listed.
func (f Paths) MayWaitOnPipe() bool {
	onlyReads := f.output() == "" && len(f.Inputs) == 0
	return onlyReads || files.IsStream(f.File) || slices.ContainsFunc(f.Inputs, files.IsPipe)
}
