package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sparselex/sparselex/checkpoint"
	"github.com/sparselex/sparselex/internal/formats/files"
	lists "github.com/sparselex/sparselex/internal/formats/labels"
	"github.com/sparselex/sparselex/option"
)

// Files returns the paths of the files that make up the model in folder, or nil
// if it holds none. It asks less of the manifest than Open, so that a faulty model can still be replaced.
func Files(folder string) []string {
	listed := readListing(folder)
	if listed == nil {
		return nil
	}
	paths := []string{filepath.Join(folder, manifestFile)}
	for language, record := range listed.Languages {
		for name := range record.Checksums {
			paths = append(paths, filepath.Join(folder, filepath.Base(name)))
		}
		if len(record.Checksums) == 0 { // they are optional
			paths = append(append(paths, languageFiles(folder, language)...), filepath.Join(folder, dictionaryFile))
		}
	}
	slices.Sort(paths)
	return paths
}

// listing is the part of a manifest that names files.
type listing struct {
	Format    int
	Source    string
	Languages map[string]struct{ Checksums map[string]string }
}

func readListing(folder string) *listing {
	var listed listing
	text, err := os.ReadFile(filepath.Join(folder, manifestFile))
	if err != nil || json.Unmarshal(text, &listed) != nil {
		return nil
	}
	if _, ok := listed.Languages[listed.Source]; !ok || listed.Format < 1 {
		return nil
	}
	return &listed
}

// languageFiles returns every file that a language may have.
func languageFiles(folder, language string) (paths []string) {
	for _, kind := range []string{wordsFile, lists.AsJSON, vectorsFile, mapFile, contextsFile, codesFile, dictionaryFile, ngramsFile, bucketsFile} {
		paths = append(paths, languageFile(folder, language, kind))
	}
	return paths
}

// checkVacant rejects a path where a new model would destroy anything but, if replace is set, an old one.
func checkVacant(path string, replace bool) error {
	entries, err := checkpoint.Contents(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(entries) == 0 {
		return nil
	}
	ours := Files(path)
	switch {
	case ours == nil && files.Exists(filepath.Join(path, manifestFile)):
		return fmt.Errorf("%s is not a model, or its %s is damaged, so it will not be replaced; delete it yourself, or choose another name", path, manifestFile)
	case ours == nil:
		return fmt.Errorf("%s exists and is not a model, so it will not be replaced; choose another name", path)
	case !replace:
		return option.Errorf("%s is a model already; use {force=true} to replace it, or choose another name", path)
	}
	ours = append(ours, uncommitted(path)...)
	for _, entry := range entries {
		file := filepath.Join(path, entry.Name())
		if entry.IsDir() || !slices.Contains(ours, file) {
			return fmt.Errorf("%s is no part of the model, and would be lost; move it out of %s first", file, path)
		}
	}
	return err
}

// checkRoomFor rejects languages whose files would take the place of a user's.
func checkRoomFor(folder string, languages []string) error {
	for _, language := range languages {
		for _, path := range languageFiles(folder, language) {
			if files.Exists(path) {
				return fmt.Errorf("%s is no part of the model, and adding %s needs its name; move it out of %s first", path, language, folder)
			}
		}
	}
	return nil
}

// While a language is being added, an empty file with this prefix and its name
// says that its files are ours, though the manifest does not list them yet.
const additionPrefix = ".sparselex-adding-"

func announceAddition(folder, language string) error {
	return os.WriteFile(filepath.Join(folder, additionPrefix+language), nil, 0o666)
}

// uncommitted returns what additions have written and the manifest does not list. Each announcement follows its files.
func uncommitted(folder string) (paths []string) {
	listed := readListing(folder)
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		language, announced := strings.CutPrefix(entry.Name(), additionPrefix)
		if !announced || listed == nil {
			continue
		}
		if _, committed := listed.Languages[language]; !committed {
			paths = append(paths, languageFiles(folder, language)...)
		}
		paths = append(paths, filepath.Join(folder, entry.Name()))
	}
	return paths
}

// undoAdditions removes what a failed or killed addition left in a model whose lock the caller holds.
func undoAdditions(folder string) {
	for _, path := range uncommitted(folder) {
		_ = os.Remove(path) // most do not exist
	}
}
