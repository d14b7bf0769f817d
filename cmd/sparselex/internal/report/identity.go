package report

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/sparselex/sparselex/model"
)

// Identity names what an evaluation measured.
type Identity struct {
	Name string `json:"name"`
	// Fingerprints are by language, so that a result outlives the addition of another. A plain file has none.
	Fingerprints map[string]string `json:"fingerprints,omitempty"`
}

// Identify takes a model's folder, or a file of vectors or codes.
func Identify(path string) (Identity, error) {
	identity := Identity{Name: folderName(path)}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return identity, nil
	}
	m, err := model.Open(path)
	if err != nil {
		return identity, err
	}
	identity.Fingerprints = map[string]string{}
	for name, record := range m.Languages {
		identity.Fingerprints[name] = fingerprint(record)
	}
	return identity, nil
}

// fingerprint depends on the content of a language's files alone, if the manifest has their checksums.
func fingerprint(record *model.Language) string {
	var described any = record.Checksums
	if len(record.Checksums) == 0 {
		described = record
	}
	text, _ := json.Marshal(described) // it was read from JSON
	return fmt.Sprintf("%.8x", sha256.Sum256(text))
}

// firstDifference returns a language that the model lacks or holds in another form, or "".
func (id Identity) firstDifference(m *model.Model) string {
	for _, name := range slices.Sorted(maps.Keys(id.Fingerprints)) {
		if record := m.Languages[name]; record == nil || fingerprint(record) != id.Fingerprints[name] {
			return name
		}
	}
	return ""
}
