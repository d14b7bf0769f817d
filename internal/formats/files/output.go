package files

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/sparselex/sparselex/internal/machine/parallel"
)

// Output is a file to write, and the function that writes its content.
type Output struct {
	Path    string
	Content func(io.Writer) error
	Guess   *Draft // may be nil
}

// Write is WriteAll for one file.
func Write(path string, content func(io.Writer) error) error {
	return WriteAll(Output{Path: path, Content: content})
}

// WriteAll writes the outputs at once, each to a temporary file beside its path, and renames
// them into place once all are on disk. A file that is replaced keeps its mode.
// Paths that end in .gz or .zst are compressed. A stream is written to directly.
func WriteAll(outputs ...Output) error {
	packed := make([]Output, len(outputs))
	for i, output := range outputs {
		packed[i] = Output{output.Path, func(w io.Writer) error { return encode(w, output) }, output.Guess}
	}
	return writeAll(packed...)
}

// staging counts the temporary files that are on their way to becoming outputs.
var staging atomic.Int32

// Writing reports whether ending the process now would cut a file short. Streams do not count.
func Writing() bool { return staging.Load() > 0 }

// writeAll hands each output its file as it is, without buffer or packing.
func writeAll(outputs ...Output) error {
	var staged []Output
	var drafts []*Draft
	for _, output := range outputs {
		if IsStream(output.Path) {
			if err := writeStream(output.Path, output.Content); err != nil {
				return CannotWrite(output.Path, err)
			}
			continue
		}
		draft, err := output.Guess.reopen(output.Path)
		if err != nil {
			return err
		}
		staging.Add(1)
		defer staging.Add(-1)
		defer draft.Discard()
		staged, drafts = append(staged, output), append(drafts, draft)
	}
	faults := make([]error, len(staged))
	_ = parallel.Ranges(context.Background(), len(staged), len(staged), 1, func(_, i, _ int) {
		if err := drafts[i].fill(staged[i].Content); err != nil {
			faults[i] = CannotWrite(staged[i].Path, err)
		}
	})
	if err := cmp.Or(faults...); err != nil {
		return err
	}
	for i, d := range drafts {
		if err := d.publish(); err != nil {
			return CannotWrite(staged[i].Path, err)
		}
	}
	for _, d := range drafts {
		if err := os.Rename(d.file.Name(), d.target); err != nil {
			return err
		}
	}
	for i, d := range drafts {
		if i == 0 || filepath.Dir(d.target) != filepath.Dir(drafts[i-1].target) {
			syncEntry(d.target)
		}
	}
	return nil
}

// syncFile is a variable for the test of what is synced when.
var syncFile = (*os.File).Sync

// syncEntry makes the rename of path last through a power failure, where the system can sync a folder.
func syncEntry(path string) {
	if folder, err := os.Open(filepath.Dir(path)); err == nil {
		_ = syncFile(folder)
		_ = folder.Close()
	}
}

// CopyMode gives path the mode of original, if that exists and the file system has modes.
func CopyMode(path, original string) {
	if info, err := os.Stat(original); err == nil {
		_ = os.Chmod(path, info.Mode())
	}
}

func encode(file io.Writer, output Output) (err error) {
	var packer io.WriteCloser
	switch strings.ToLower(filepath.Ext(output.Path)) {
	case ".gz":
		packer = gzip.NewWriter(file)
	case ".zst":
		if packer, err = zstd.NewWriter(file); err != nil {
			return err
		}
	}
	if packer != nil {
		file = packer
		defer func() { err = errors.Join(err, packer.Close()) }()
	}
	return buffer(file, output.Content)
}

func buffer(w io.Writer, content func(io.Writer) error) error {
	buffered := bufio.NewWriterSize(w, 1<<18)
	if err := content(buffered); err != nil {
		return err
	}
	return buffered.Flush()
}

// CannotWrite names the user's path in place of the temporary one.
func CannotWrite(path string, err error) error {
	var named *fs.PathError
	if errors.As(err, &named) {
		err = named.Err
	}
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot write %s: the folder %s does not exist; create it first", path, filepath.Dir(path))
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

// CheckOutput reports why Write would fail on path.
func CheckOutput(path string) error {
	if IsStream(path) {
		return nil
	}
	if strings.EqualFold(filepath.Ext(path), ".zip") {
		return fmt.Errorf("cannot write %s: zip archives are only read; end the name in .gz or .zst", path)
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return fmt.Errorf("cannot write %s: it is a folder; name a file", path)
	}
	draft, err := newDraft(path)
	draft.Discard()
	return err
}
