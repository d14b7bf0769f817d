package files

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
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
}

// Write is WriteAll for one file.
func Write(path string, content func(io.Writer) error) error {
	return WriteAll(Output{path, content})
}

// WriteAll writes the outputs at once, each to a temporary file beside its path, and renames
// them into place once all are on disk. A file that is replaced keeps its mode.
// Paths that end in .gz or .zst are compressed. A stream is written to directly.
func WriteAll(outputs ...Output) error {
	packed := make([]Output, len(outputs))
	for i, output := range outputs {
		packed[i] = Output{output.Path, func(w io.Writer) error { return encode(w, output) }}
	}
	return writeAll(packed...)
}

// staging counts the temporary files that are on their way to becoming outputs.
var staging atomic.Int32

// Writing reports whether ending the process now would cut a file short. Streams do not count.
func Writing() bool { return staging.Load() > 0 }

// writeAll hands each output its file as it is, without buffer or packing.
func writeAll(outputs ...Output) error {
	type draft struct {
		Output
		file   *os.File
		target string
	}
	var staged []draft
	defer func() {
		for _, d := range staged {
			_, _ = d.file.Close(), os.Remove(d.file.Name()) // done already, unless something failed
			staging.Add(-1)
		}
	}()
	for _, output := range outputs {
		if IsStream(output.Path) {
			if err := writeStream(output.Path, output.Content); err != nil {
				return cannotWrite(output.Path, err)
			}
			continue
		}
		file, target, err := create(output.Path)
		if err != nil {
			return err
		}
		staged = append(staged, draft{output, file, target})
		staging.Add(1)
	}
	faults := make([]error, len(staged))
	_ = parallel.Ranges(context.Background(), len(staged), len(staged), 1, func(_, i, _ int) {
		d := staged[i]
		err := d.Content(d.file)
		if err == nil {
			err = syncFile(d.file)
		}
		if err = errors.Join(err, d.file.Close()); err != nil {
			faults[i] = cannotWrite(d.Path, err)
		}
	})
	if err := cmp.Or(faults...); err != nil {
		return err
	}
	for _, d := range staged {
		if err := os.Rename(d.file.Name(), d.target); err != nil {
			return err
		}
	}
	for i, d := range staged {
		if i == 0 || filepath.Dir(d.target) != filepath.Dir(staged[i-1].target) {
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

// create opens a temporary file that is to become target.
func create(path string) (file *os.File, target string, err error) {
	target = Resolve(path)
	mode := fs.FileMode(0o666)
	if old, err := os.Stat(target); err == nil {
		mode = old.Mode().Perm()
	}
	temporary := filepath.Join(filepath.Dir(target), ".sparselex-"+rand.Text()[:12]+".tmp")
	if file, err = os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode); err != nil {
		return nil, "", cannotWrite(path, err)
	}
	CopyMode(temporary, target) // the umask may have narrowed it
	return file, target, nil
}

// CopyMode gives path the mode of original, if that exists and the file system has modes.
func CopyMode(path, original string) {
	if info, err := os.Stat(original); err == nil {
		_ = os.Chmod(path, info.Mode())
	}
}

// IsTemporary reports whether a file's name is that of an output still being written.
func IsTemporary(name string) bool {
	return strings.HasPrefix(name, ".sparselex-") && strings.HasSuffix(name, ".tmp")
}

// RemoveTemporary removes what killed writers left in a folder whose lock the caller holds.
func RemoveTemporary(folder string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if IsTemporary(entry.Name()) {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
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

// cannotWrite names the user's path in place of the temporary one.
func cannotWrite(path string, err error) error {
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
	file, _, err := create(path)
	if err != nil {
		return err
	}
	return errors.Join(file.Close(), os.Remove(file.Name()))
}
