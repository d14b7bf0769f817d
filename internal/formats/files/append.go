package files

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
)

// Append adds content to the end of path, whole or not at all, and never packs
// it. That takes a copy of the file. It waits for others who append to path.
func Append(ctx context.Context, path string, content func(io.Writer) error) error {
	if IsStream(path) {
		return writeAll(Output{Path: path, Content: func(w io.Writer) error { return buffer(w, content) }})
	}
	unlock, err := Lock(ctx, Resolve(path))
	if err != nil {
		return err
	}
	defer unlock()
	return writeAll(Output{Path: path, Content: func(w io.Writer) error {
		if err := w.(*Draft).copyIfAny(path); err != nil {
			return err
		}
		return buffer(w, content)
	}})
}

// copyIfAny starts the draft as a copy, which some file systems make without moving the data.
func (d *Draft) copyIfAny(path string) error {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer file.Close()
	d.at, err = io.Copy(d.file, file)
	return err
}
