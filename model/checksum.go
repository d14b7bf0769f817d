package model

import (
	"errors"
	"fmt"
	"hash"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"

	"github.com/sparselex/sparselex/internal/files"
)

func newSum() hash.Hash32 { return crc32.New(crc32.MakeTable(crc32.Castagnoli)) }

func sumText(sum hash.Hash32) string { return fmt.Sprintf("crc32c:%08x", sum.Sum32()) }

// summing writes an output, and records its checksum.
func (l *Language) summing(output files.Output) func(io.Writer) error {
	return func(w io.Writer) error {
		sum := newSum()
		err := output.Content(io.MultiWriter(w, sum))
		l.Checksums[filepath.Base(output.Path)] = sumText(sum)
		return err
	}
}

// verify compares a file with its checksum, if it has one.
func (l *Language) verify(path string) error {
	want := l.Checksums[filepath.Base(path)]
	if want == "" {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return damaged(path, errors.Unwrap(err))
	}
	defer file.Close()
	sum := newSum()
	if _, err := io.Copy(sum, file); err != nil || sumText(sum) == want {
		return err
	}
	return damaged(path, fmt.Errorf("its checksum is %s, but %s has %s", sumText(sum), manifestFile, want))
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
