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
// Where the system allows, it has no name until it is complete, so even a kill leaves nothing behind.
type Draft struct {
	file    *os.File
	target  string
	unnamed bool
	// Bytes before guessed may be there already, and are then not written again.
	at, guessed int64
	held        []byte
	unsent      int
}

// newDraft opens one beside path, with the mode of any file that it will replace.
func newDraft(path string) (*Draft, error) {
	target, mode := Resolve(path), fs.FileMode(0o666)
	old, missing := os.Stat(target)
	if missing == nil {
		mode = old.Mode().Perm()
	}
	name := filepath.Join(filepath.Dir(target), ".sparselex-"+rand.Text()[:12]+".tmp")
	file, err := openUnnamed(name, mode)
	unnamed := err == nil
	if !unnamed {
		file, err = os.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, mode)
	}
	if err != nil {
		return nil, CannotWrite(path, err)
	}
	if missing == nil {
		_ = file.Chmod(old.Mode()) // the umask may have narrowed it
	}
	return &Draft{file: file, target: target, unnamed: unnamed}, nil
}

// Guess returns a draft for bytes that an Output is expected to have from an offset on, so that they can go to disk while
// the rest is worked out. A wrong guess costs only time. It is nil for a stream or a packed file, and if it would need a name.
func Guess(path string, offset int64) *Draft {
	if IsStream(path) || unpackedName(path) != path {
		return nil
	}
	d, err := newDraft(path)
	if err != nil || !d.unnamed {
		d.Discard()
		return nil
	}
	d.at = offset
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
	if d == nil {
		return newDraft(path)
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
	return err
}

// publish closes a draft that is on disk, under its temporary name.
func (d *Draft) publish() error {
	if d.unnamed {
		if err := link(d.file); err != nil {
			return err
		}
	}
	return d.file.Close()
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
