package model

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/sparselex/sparselex/internal/formats/files"
)

// write writes the language's files, and records their checksums.
func (l *Language) write(outputs []files.Output) error {
	sums := make([]files.Sum, len(outputs))
	for i, output := range outputs {
		outputs[i].Content = func(w io.Writer) error { return output.Content(io.MultiWriter(w, &sums[i])) }
	}
	err := files.WriteAll(outputs...)
	l.Checksums = map[string]string{}
	for i, output := range outputs {
		l.Checksums[filepath.Base(output.Path)] = sums[i].String()
	}
	return err
}

// verify compares a file with its checksum, if it has one.
func (l *Language) verify(path string) error {
	want := l.Checksums[filepath.Base(path)]
	if want == "" {
		return nil
	}
	sum, err := files.SumFile(path, 1)
	switch {
	case err != nil:
		return damaged(path, cmp.Or(errors.Unwrap(err), err))
	case sum.String() != want:
		return damaged(path, fmt.Errorf("its checksum is %s, but %s has %s", sum, manifestFile, want))
	}
	return nil
}

// Verify reads every file, and reports each one that is damaged.
func (m *Model) Verify() (err error) {
	for _, language := range m.Names() {
		for name := range m.Languages[language].Checksums {
			err = errors.Join(err, m.Languages[language].verify(filepath.Join(m.Path, filepath.Base(name))))
		}
	}
	return err
}
