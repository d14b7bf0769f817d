package files

import (
	"bytes"
	"crypto/rand"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/sparselex/sparselex/internal/machine/memory"
)

// Draft is a temporary file that is to become an output. What it is given starts for the disk at once.
type Draft struct {
	file   *os.File
	target string
	// Bytes before guessed may be there already, and are then not written again.
	at, guessed int64
	held        []byte
	unsent      int
}

// newDraft opens one beside path, with the mode of any file that it will replace.
func newDraft(path string, open func(name string, flag int, mode fs.FileMode) (*os.File, error)) (*Draft, error) {
	target, mode := Resolve(path), fs.FileMode(0o666)
	old, missing := os.Stat(target)
	if missing == nil {
		mode = old.Mode().Perm()
	}
	file, err := open(filepath.Join(filepath.Dir(target), ".sparselex-"+rand.Text()[:12]+".tmp"), os.O_RDWR|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return nil, CannotWrite(path, err)
	}
	if missing == nil {
		_ = file.Chmod(old.Mode()) // the umask may have narrowed it
	}
	return &Draft{file: file, target: target}, nil
}

// Guess returns a draft for bytes that an Output is expected to have from an offset on, so that they can go to disk while
// the rest is worked out. A wrong guess costs only time. It has no name until then, so even a kill leaves nothing behind.
// It is nil for a stream or a packed file, and where the system has no such files.
func Guess(path string, offset int64) *Draft {
	if IsStream(path) || unpackedName(path) != path {
		return nil
	}
	d, err := newDraft(path, openUnnamed)
	if err == nil {
		d.at = offset
	}
	return d
}

func (d *Draft) Write(p []byte) (n int, err error) {
	const sendBytes = 1 << 20
	if n = len(p); !d.holds(p) {
		n, err = d.file.WriteAt(p, d.at)
		if d.unsent += n; d.unsent >= sendBytes {
			d.unsent = 0
			startSync(d.file)
		}
	}
	d.at += int64(n)
	return n, err
}

func (d *Draft) holds(p []byte) bool {
	if d.at+int64(len(p)) > d.guessed {
		return false
	}
	d.held = memory.Resize(d.held, len(p))
	_, err := d.file.ReadAt(d.held, d.at)
	return err == nil && bytes.Equal(d.held, p)
}

// reopen readies a guess, if there is one, for the output's content. Otherwise it returns a new draft.
func (d *Draft) reopen(path string) (*Draft, error) {
	if d == nil || link(d.file) != nil {
		return newDraft(path, os.OpenFile)
	}
	d.at, d.guessed = 0, d.at
	return d, nil
}

// fill returns once the content is on disk.
func (d *Draft) fill(content func(io.Writer) error) error {
	err := content(d)
	if err == nil && d.at < d.guessed {
		err = d.file.Truncate(d.at)
	}
	if err == nil {
		err = syncFile(d.file)
	}
	if err == nil {
		err = d.file.Close()
	}
	return err
}

// Discard removes a draft, unless it is nil or has become its output.
func (d *Draft) Discard() {
	if d != nil {
		_, _ = d.file.Close(), os.Remove(d.file.Name())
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
