package files

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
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

// WriteAll writes each output to a temporary file beside its path, and renames
// them into place once all are on disk. Paths that end in .gz or .zst are
// compressed. A pipe or device is written to directly.
func WriteAll(outputs ...Output) error {
	var staged [][2]string
	defer func() {
		for _, names := range staged {
			_ = os.Remove(names[0]) // gone already, unless something failed
		}
	}()
	for _, output := range outputs {
		file, target, err := create(output.Path)
		if err != nil {
			return err
		}
		if target != "" {
			staged = append(staged, [2]string{file.Name(), target})
		}
		err = encode(file, output)
		if err == nil && target != "" {
			err = file.Sync()
		}
		if err = errors.Join(err, file.Close()); err != nil {
			return cannotWrite(output.Path, err)
		}
	}
	for _, names := range staged {
		if err := os.Rename(names[0], names[1]); err != nil {
			return err
		}
	}
	return nil
}

// create opens a temporary file that is to become target, or with no target, the stream at path.
func create(path string) (file *os.File, target string, err error) {
	if isStream(path) {
		file, err = os.OpenFile(path, os.O_WRONLY, 0)
		return file, "", err
	}
	target = Resolve(path)
	temporary := filepath.Join(filepath.Dir(target), ".sparselex-"+rand.Text()[:12]+".tmp")
	if file, err = os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); err != nil {
		return nil, "", cannotWrite(path, err)
	}
	return file, target, nil
}

// RemoveTemporary removes what killed writers left in a folder whose lock the caller holds.
func RemoveTemporary(folder string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if ours, _ := filepath.Match(".sparselex-*.tmp", entry.Name()); ours {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}

func isStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

// Resolve follows symbolic links, so that replacing path replaces what it points to.
func Resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return filepath.Clean(path)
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
	buffered := bufio.NewWriterSize(file, 1<<18)
	if err := output.Content(buffered); err != nil {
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

// CheckOutput reports why Write would fail on path, or would destroy one of the inputs.
func CheckOutput(path string, inputs ...string) error {
	if isStream(path) {
		return nil
	}
	if strings.EqualFold(filepath.Ext(path), ".zip") {
		return fmt.Errorf("cannot write %s: zip archives are only read; end the name in .gz or .zst", path)
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return fmt.Errorf("cannot write %s: it is a folder; name a file", path)
	}
	for _, input := range inputs {
		if Same(path, input) {
			return fmt.Errorf("cannot write %s: it is also an input; choose another name", path)
		}
	}
	file, _, err := create(path)
	if err != nil {
		return err
	}
	return errors.Join(file.Close(), os.Remove(file.Name()))
}

// Same reports whether two paths lead to one existing file.
func Same(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}
