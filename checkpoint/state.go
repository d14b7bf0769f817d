package checkpoint

import (
	"archive/zip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/sparselex/sparselex/internal/formats/files"
	"github.com/sparselex/sparselex/internal/formats/npy"
)

// State names the variables of a loop. A []float32 is filled in place; a
// *[]float32, *[]int32 or *[]int may change its length; any other pointer goes through JSON.
type State map[string]any

// postpone sets the time of the next checkpoint, so that saving takes at most 2% of the run.
func (s *Store) postpone(cost time.Duration) {
	if s.next = time.Now().Add(s.interval); s.interval < 0 {
		s.next = time.Now().Add(max(5*time.Second, 50*cost))
	}
}

// Due reports whether it is time to Save.
func (s *Store) Due() bool { return s != nil && !time.Now().Before(s.next) }

// Pause is called between two rounds of a loop. It saves the state if that is due or ctx has ended, and returns ctx's error.
func (s *Store) Pause(ctx context.Context, stage string, state func() State) error {
	stopped := ctx.Err()
	if s != nil && (stopped != nil || s.Due()) {
		if err := s.Save(stage, state()); err != nil {
			return err
		}
	}
	return stopped
}

// Save replaces the stored state, atomically.
func (s *Store) Save(stage string, state State) error {
	start := time.Now()
	err := files.Write(filepath.Join(s.Folder, stateFile), func(w io.Writer) error {
		archive := zip.NewWriter(w)
		if err := archive.SetComment(stage); err != nil {
			return err
		}
		for name, value := range state {
			member, err := archive.CreateHeader(&zip.FileHeader{Name: name})
			if err == nil {
				err = encode(member, value)
			}
			if err != nil {
				return err
			}
		}
		return archive.Close()
	})
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.postpone(time.Since(start))
	return errors.Join(err, s.write())
}

func encode(w io.Writer, value any) error {
	switch v := value.(type) {
	case []float32:
		return npy.Write(w, v, "f4", len(v))
	case *[]float32:
		return encode(w, *v)
	case *[]int32:
		return npy.Write(w, *v, "i4", len(*v))
	case *[]int:
		return npy.Write(w, *v, "i8", len(*v))
	}
	return json.NewEncoder(w).Encode(value)
}

// Load fills in the state, and reports true, if the last Save was of this stage.
func (s *Store) Load(stage string, state State) (found bool, err error) {
	if s == nil {
		return false, nil
	}
	path := filepath.Join(s.Folder, stateFile)
	archive, err := zip.OpenReader(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, damaged(path, err)
	}
	defer archive.Close()
	if archive.Comment != stage {
		return false, nil
	}
	for name, value := range state {
		member, err := archive.Open(name)
		if err == nil {
			err = decode(member, value)
		}
		if err == nil {
			_, err = io.Copy(io.Discard, member) // the checksum is tested at the end
		}
		if err != nil {
			return false, damaged(path, fmt.Errorf("%s: %w", name, err))
		}
	}
	return true, nil
}

func decode(r io.Reader, value any) error {
	switch v := value.(type) {
	case []float32:
		h, err := npy.ReadHeader(r)
		if err == nil && h.Len() != len(v) {
			return fmt.Errorf("it has %d values, not %d", h.Len(), len(v))
		} else if err != nil {
			return err
		}
		_, err = npy.AppendValues(v[:0], r, h)
		return err
	case *[]float32:
		return decodeArray(r, v)
	case *[]int32:
		return decodeArray(r, v)
	case *[]int:
		return decodeArray(r, v)
	}
	return json.NewDecoder(r).Decode(value)
}

func decodeArray[T npy.Number](r io.Reader, values *[]T) error {
	h, err := npy.ReadHeader(r)
	if err == nil {
		*values, err = npy.AppendValues((*values)[:0], r, h)
	}
	return err
}
