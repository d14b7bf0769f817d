package main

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

// footprint holds the paths that a command is given, from which it derives their
// side files. Empty paths are passed over. A command has at most one output.
type footprint struct {
	inputs     []string
	inputModel string

	file         string // an output
	withWords    bool   // the file has a word list beside it
	checkpointed bool

	newModel   string // an output that replaces the folder
	grownModel string // an output that gains languages
}

// check reports every input that cannot be read, and an output that cannot be written or would destroy another file.
func (f footprint) check() error {
	var problems []error
	for _, input := range slices.Compact(slices.Sorted(slices.Values(f.inputs))) {
		if input != "" {
			problems = append(problems, files.CheckInput(input))
		}
	}
	return errors.Join(append(problems, f.checkOutput())...)
}

func (f footprint) checkOutput() error {
	if f.newModel != "" && files.IsStream(f.newModel) {
		return usagef("a model is a folder, and cannot be written to %s; name a folder, and export from that", f.newModel)
	}
	read := f.read()
	for _, path := range f.written() {
		if err := f.checkClash(path, read); err != nil {
			return err
		}
	}
	if err := f.checkFolders(read); err != nil {
		return err
	}
	if f.file == "" {
		return nil
	}
	if err := files.CheckOutput(f.file); err != nil || f.wordList() == "" {
		return err
	}
	return files.CheckOutput(f.wordList())
}

// reading is a file that a command reads, and what it is to the user.
type reading struct {
	path, role string
	isWordList bool
}

func (f footprint) read() (read []reading) {
	for _, input := range f.inputs {
		if input == "" || files.IsPipe(input) {
			continue
		}
		read = append(read, reading{path: input, role: "also an input"})
		if files.IsArray(input) {
			read = append(read, reading{vectors.WordsPath(input), "the word list of the input " + input, true})
		}
	}
	if f.inputModel != "" {
		for _, path := range model.Files(f.inputModel) {
			read = append(read, reading{path: path, role: "a file of the model " + f.inputModel})
		}
	}
	return read
}

func (f footprint) written() []string {
	written := []string{f.file, f.newModel, f.wordList(), f.workFolder()}
	if f.checkpointed && !files.IsStream(f.file) {
		written = append(written, checkpoint.Receipt{Output: f.file}.Path())
	}
	return slices.DeleteFunc(written, func(path string) bool { return path == "" })
}

func (f footprint) wordList() string {
	if !f.withWords || files.IsStream(f.file) {
		return ""
	}
	return vectors.WordsPath(f.file)
}

// workFolder returns where the command keeps its checkpoints, if it has any.
func (f footprint) workFolder() string {
	switch {
	case f.newModel != "":
		folder, _ := filepath.Abs(files.Resolve(f.newModel)) // the builder reports a failure
		return checkpoint.Folder(folder)
	case f.checkpointed && !files.IsStream(f.file):
		return checkpoint.Folder(f.file)
	}
	return ""
}

// checkClash rejects a written path that is also read, or that belongs to any model.
func (f footprint) checkClash(path string, read []reading) error {
	for _, r := range read {
		if r.isWordList && path == f.wordList() {
			continue // two arrays may share one list, which wordList.check guards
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
func (f footprint) checkFolders(read []reading) error {
	for _, folder := range []string{f.newModel, f.workFolder()} {
		for _, r := range read {
			if files.Same(folder, filepath.Dir(r.path)) || files.Same(folder, filepath.Dir(files.Resolve(r.path))) {
				return f.refuse(folder, fmt.Sprintf("the folder of %s, which is %s", r.path, r.role))
			}
		}
	}
	return nil
}

func (f footprint) output() string { return cmp.Or(f.file, f.newModel, f.grownModel) }

func (f footprint) refuse(path, role string) error {
	output := f.output()
	if path == output {
		return fmt.Errorf("cannot write %s: it is %s; choose another name", output, role)
	}
	return fmt.Errorf("cannot write %s: that also writes %s, and it is %s; choose another name", output, path, role)
}
