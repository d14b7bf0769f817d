// Package model writes, opens and queries model folders. Every method uses the
// same layout, which docs/formats.md defines and NumPy and SciPy open as it is.
package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/sparselex/sparselex/align"
	"github.com/sparselex/sparselex/internal/formats/files"
	"github.com/sparselex/sparselex/option"
	"github.com/sparselex/sparselex/solver"
)

// Format is the version of the folder layout that this package writes.
const Format = 1

const manifestFile = "model.json"

// Manifest is the content of model.json.
type Manifest struct {
	Format int    `json:"format"`
	Method string `json:"method"`
	Source string `json:"source"`
	Atoms  int    `json:"atoms"` // 0 for a model without codes
	// AtomNames is nil, or has a name for each atom.
	AtomNames []string `json:"atom_names,omitempty"`
	// Aligned says whether the languages' dense vectors share one space.
	Aligned   bool                 `json:"aligned"`
	Languages map[string]*Language `json:"languages"`
	// Run describes the settings and inputs of the command that created the model, for a resumed one to compare.
	Run map[string]string `json:"run,omitempty"`
}

// Language records how one language was made.
type Language struct {
	Dim      int      `json:"dim"`
	Settings Settings `json:"settings"`
	// Tokenizer is how training split text: "space", "words3", or that one's earlier versions, "words2" and "words".
	// It is empty for vectors that were read from a file.
	Tokenizer string `json:"tokenizer"`
	// Means holds the mean that each centring step subtracted.
	Means [][]float32 `json:"centering_means,omitempty"`
	// Origin is the mean that was taken off trained vectors. With it put back, they go with their contexts.
	Origin []float32 `json:"origin,omitempty"`
	// Subwords is nil unless the language has n-grams for the words that it lacks.
	Subwords   *Subwords  `json:"subwords,omitempty"`
	Inputs     []Input    `json:"inputs"`
	Statistics Statistics `json:"statistics"`
	// Checksums cover the language's files, by their names.
	Checksums map[string]string `json:"checksums,omitempty"`
}

// Settings are the options of the stages that a language went through.
type Settings struct {
	Preprocess  []align.Step      `json:"preprocess"`
	MaxWords    int               `json:"max_words,omitempty"`
	MaxPairs    int               `json:"max_pairs,omitempty"`
	Map         align.Method      `json:"map,omitempty"`
	Refine      int               `json:"refine,omitempty"` // rounds of refinement of the map
	Supervision align.Supervision `json:"supervision,omitempty"`
	Seed        uint64            `json:"seed,omitempty"` // of self-learning
	// KeepZeros says that centring left zero rows zero, and out of the mean. Older models centred them too.
	KeepZeros bool `json:"keep_zeros,omitempty"`
	// Blend, if not nil, says how a target's rows were mixed with the source's before they were coded.
	Blend    *align.Blend `json:"blend,omitempty"`
	Coupling *Coupling    `json:"coupling,omitempty"`
	Coding   *Coding      `json:"coding,omitempty"`
	Learning *Learning    `json:"learning,omitempty"`
	Training *Training    `json:"training,omitempty"`
}

// Training holds the options with which vectors were trained on text.
type Training struct {
	Model       string  `json:"model"`
	Update      string  `json:"update"`
	Window      int     `json:"window"`
	Negative    int     `json:"negative"`
	Epochs      int     `json:"epochs"`
	MinCount    int     `json:"min_count"`
	Sample      float64 `json:"sample"`
	Rate        float64 `json:"rate"`
	Diagonal    float64 `json:"diagonal,omitempty"`
	Links       float64 `json:"links,omitempty"`
	ScaleEpochs bool    `json:"scale_epochs,omitempty"`
	MinN        int     `json:"min_n,omitempty"` // these three are 0 without subwords
	MaxN        int     `json:"max_n,omitempty"`
	Buckets     int     `json:"buckets,omitempty"`
	Seed        uint64  `json:"seed"`
}

// Coupling holds the options of BiSparse and MultiSparse.
type Coupling struct {
	LambdaCross float64 `json:"lambda_cross"`
	Iterations  int     `json:"iterations"`
	Tolerance   float64 `json:"tolerance"`
	Seed        uint64  `json:"seed"`
}

// Learning is the effort of online dictionary learning.
type Learning struct {
	Batches   int    `json:"batches"`
	BatchSize int    `json:"batch_size"`
	Seed      uint64 `json:"seed"`
}

// Input identifies a file that went into the model.
type Input struct {
	Role string `json:"role"`
	Name string `json:"name"` // without its folder
	// Checksum covers the content as it was read, so it does not depend on the file's format or packing.
	Checksum string `json:"checksum"`
}

// Statistics are the figures of one language. Those of a stage that did not run are left out.
type Statistics struct {
	Words  int   `json:"words"`
	Tokens int64 `json:"tokens,omitempty"` // in the text that it was trained on
	*Mapping
	*Codes
	*Optimization
	Seconds      float64            `json:"seconds"`
	StageSeconds map[string]float64 `json:"stage_seconds"`
}

// Mapping describes the pairs that tie a target to the source.
type Mapping struct {
	Pairs      int     `json:"pairs"`
	Coverage   float64 `json:"lexicon_coverage"` // from 0 to 1
	MeanCosine float64 `json:"mean_cosine"`
	// Agreement is nil in older models, and for methods that fit no map. Trans-gram is the exception, and has
	// nothing else here: its share is that of the held-out sentences that find their translation.
	*align.Agreement
}

// Codes describes a language's codes.
type Codes struct {
	NonZeros    float64 `json:"nonzeros"` // the mean over words
	Objective   float64 `json:"objective"`
	Violation   float64 `json:"violation"`
	Unconverged []int   `json:"unconverged_rows,omitempty"`
	Excess      float64 `json:"excess,omitempty"` // see solver.Result
	// VarianceExplained is 1 less the squared error over the rows' variance about their mean. Only mamus.Learn works it out.
	VarianceExplained float64 `json:"variance_explained,omitempty"`
}

// Optimization says how the learning of a language's dictionary went.
type Optimization struct {
	Iterations int    `json:"iterations"`
	Status     string `json:"status"` // "converged" or "iteration limit"
	// Trace holds the seconds and the objective of each iteration. It is not stored.
	Trace [][2]float64 `json:"-"`
	// Assessment is nil, but for mamus.Learn.
	Assessment *solver.Assessment `json:"assessment,omitempty"`
}

// Names returns the languages: the source first, and the others in alphabetical order.
func (m *Manifest) Names() []string {
	names := slices.Sorted(maps.Keys(m.Languages))
	if at := slices.Index(names, m.Source); at > 0 {
		names = slices.Insert(slices.Delete(names, at, at+1), 0, m.Source)
	}
	return names
}

var validName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$`)

// CheckNames rejects language names that could not each have files of their own inside a folder.
func CheckNames(names ...string) error {
	seen := map[string]bool{}
	for _, name := range names {
		if !validName.MatchString(name) {
			return fmt.Errorf("%q cannot name a language; use up to 64 letters, digits, - and _", name)
		}
		if seen[strings.ToLower(name)] {
			return fmt.Errorf("the language %s is named twice; names must differ in more than case", name)
		}
		seen[strings.ToLower(name)] = true
	}
	return nil
}

func readManifest(folder string) (*Manifest, error) {
	path := filepath.Join(folder, manifestFile)
	text, err := os.ReadFile(path)
	if info, statErr := os.Stat(folder); errors.Is(err, fs.ErrNotExist) || statErr == nil && !info.IsDir() {
		remedy := "name a folder that sparselex wrote"
		if statErr == nil && !info.IsDir() {
			remedy += option.Sprintf(", which learn {model=true} does for any rows")
		}
		return nil, fmt.Errorf("%s is not a model: there is no %s; %s", folder, path, remedy)
	}
	if err != nil {
		return nil, err
	}
	var m Manifest
	err = json.Unmarshal(text, &m) // on a mismatch of types, it still fills what it can
	switch {
	case m.Format > Format:
		return nil, fmt.Errorf("%s has format %d, but this sparselex reads up to %d; upgrade it", path, m.Format, Format)
	case err != nil:
	case m.Format < 1 || m.Languages[m.Source] == nil || slices.Contains(slices.Collect(maps.Values(m.Languages)), nil):
		err = errors.New("its format, source or languages are missing")
	default:
		err = CheckNames(m.Names()...)
	}
	if err != nil {
		return nil, damaged(path, err)
	}
	return &m, nil
}

func damaged(path string, cause error) error {
	return fmt.Errorf("%s is damaged: %w; restore it from a copy, or build the model again", path, cause)
}

func (m *Manifest) write(folder string) error {
	return files.Write(filepath.Join(folder, manifestFile), func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", " ")
		return encoder.Encode(m)
	})
}
