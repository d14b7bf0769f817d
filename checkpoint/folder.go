package checkpoint

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/sparselex/sparselex/internal/formats/files"
)

// Folder returns where the run that writes output keeps its work.
func Folder(output string) string { return output + ".partial" }

// Unfinished reports whether folder holds a run to go on with, even a damaged one.
func Unfinished(folder string) bool {
	r, found, err := readRecord(filepath.Join(folder, recordFile))
	return err != nil || found && !r.Discarded
}

// RunIn returns the identity of the unfinished run in folder, or nil if none can be read.
func RunIn(folder string) Identity {
	if r, found, _ := readRecord(filepath.Join(folder, recordFile)); found && !r.Discarded {
		return r.Run
	}
	return nil
}

// Contents lists a folder, less the records and temporary files of runs, and macOS's notes on its files.
func Contents(folder string) ([]fs.DirEntry, error) {
	entries, err := os.ReadDir(folder)
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		name := entry.Name()
		return !entry.IsDir() && (name == recordFile && hasRecord(folder) || files.IsTemporary(name) || name == ".DS_Store" || strings.HasPrefix(name, "._"))
	}), err
}

// hasRecord tells our record, even a damaged one, from another program's file of that name.
func hasRecord(folder string) bool {
	r, _, err := readRecord(filepath.Join(folder, recordFile))
	return r.Format > 0 || errors.As(err, new(*json.SyntaxError))
}

// runFile matches what a run writes, which its record lists only afterwards.
var runFile = regexp.MustCompile(`^(model\.json|dictionary\.npy|checkpoint\.npz|[\w-]+\.(words\.(txt|json)|codes\.npz|(vectors|map|contexts|dictionary|ngrams|buckets)\.npy))$`)

// checkOurs rejects a folder that has content but no record of a run, or a file that no run writes.
func checkOurs(folder string) error {
	entries, err := Contents(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil || len(entries) > 0 && !hasRecord(folder) {
		return fmt.Errorf("%s is where this run would keep its work, but it is not an unfinished run; move it, or choose another name for the output", folder)
	}
	for _, entry := range entries {
		if entry.IsDir() || !runFile.MatchString(entry.Name()) {
			return fmt.Errorf("%s is no part of a run, and would be lost; move it out of %s first", filepath.Join(folder, entry.Name()), folder)
		}
	}
	return nil
}

// Discard records that folder is ours to Remove, and holds nothing to resume.
func Discard(folder string) error {
	return record{Format: format, Discarded: true}.write(filepath.Join(folder, recordFile))
}

// Remove deletes the folder of a run, if there is one. The record goes last, so
// that what a kill leaves is still known to be ours.
func Remove(folder string) error {
	if err := checkOurs(folder); err != nil || !files.Exists(folder) {
		return err
	}
	if Discard(folder) != nil { // a full disk must still be cleared, and no record may outlive its files
		Drop(folder)
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if entry.Name() == recordFile {
			continue
		}
		if err := os.RemoveAll(filepath.Join(folder, entry.Name())); err != nil {
			return err
		}
	}
	return os.RemoveAll(folder)
}

// DropState removes the state of the stage in progress.
func DropState(folder string) { _ = os.Remove(filepath.Join(folder, stateFile)) }

// Drop removes the record of the run, and leaves the rest.
func Drop(folder string) {
	if hasRecord(folder) {
		_ = os.Remove(filepath.Join(folder, recordFile))
	}
}
