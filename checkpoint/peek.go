package checkpoint

import "path/filepath"

// RunIn returns the identity of the unfinished run in folder, or nil if none can be read.
func RunIn(folder string) Identity {
	var r record
	if _, err := r.read(filepath.Join(folder, recordFile)); err != nil || r.Discarded {
		return nil
	}
	return r.Run
}
