package inspect

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/transgram"
)

func (f *Findings) model(path string) error {
	m, err := model.Open(path)
	if err != nil {
		return err
	}
	words := 0
	for _, name := range m.Names() {
		s := m.Languages[name].Statistics
		words += s.Words
		if s.Codes != nil && len(s.Unconverged) > 0 {
			f.warn(fmt.Sprintf("%s: the codes of %d words did not converge", name, len(s.Unconverged)))
		}
		if s.Codes != nil && s.NonZeros < 1 {
			f.warn(fmt.Sprintf("%s: a word has %.2f non-zeros on average, so λ is too large", name, s.NonZeros))
		}
	}
	f.Facts = []Fact{{"format", m.Format}, {"method", m.Method}, {"languages", m.Names()}, {"words", words}, {"dim", m.Languages[m.Source].Dim}, {"atoms", m.Atoms}}
	if err := m.Verify(); err != nil {
		return err
	}
	for _, name := range m.Names() {
		if err := readLanguage(m, name); err != nil {
			return err
		}
	}
	return nil
}

// readLanguage reads each of a language's arrays, which compares its shape with the manifest.
func readLanguage(m *model.Model, name string) error {
	arrays, err := m.Arrays(name)
	if err == nil && arrays.Contexts == nil && m.Method == transgram.Method {
		_, err = m.Contexts(name) // which says why they are missing
	}
	codes := arrays.Codes
	if err != nil || codes == nil {
		return err
	}
	contradiction := func(claim, found string) error {
		return fmt.Errorf("%s is damaged: it says that the codes of %s %s, but %s; restore it from a copy, or build the model again",
			filepath.Join(m.Path, "model.json"), name, claim, found)
	}
	stated, coding := m.Languages[name].Statistics.Codes, m.Languages[name].Settings.Coding
	if stated != nil && math.Abs(stated.NonZeros-codes.MeanNonZeros()) > 0.01 {
		return contradiction(fmt.Sprintf("have %.2f non-zeros a word", stated.NonZeros), fmt.Sprintf("they have %.2f", codes.MeanNonZeros()))
	}
	if coding != nil && !coding.Signed && slices.ContainsFunc(codes.Values, func(value float32) bool { return value < 0 }) {
		return contradiction("are not signed", "some are negative")
	}
	return nil
}

func (f *Findings) checkpoint(folder string) error {
	path := filepath.Join(folder, "checkpoint.json")
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var record struct {
		Seconds float64
		Run     map[string]string
	}
	if err := json.Unmarshal(text, &record); err != nil {
		return fmt.Errorf("%s is damaged: %w; delete it to start the run again", path, err)
	}
	f.Facts = []Fact{{"seconds", int(record.Seconds)}, {"settings", record.Run}}
	f.warn("the run is unfinished; repeat its command with --resume")
	return nil
}

func (f *Findings) codes(path string) error {
	codes, err := matrix.LoadNPZ(path)
	if err != nil {
		return err
	}
	var empty oddity
	for i := range codes.Rows {
		empty.see(codes.Offsets[i] == codes.Offsets[i+1], fmt.Sprint("row ", i))
	}
	f.Facts = []Fact{{"rows", codes.Rows}, {"atoms", codes.Cols}, {"nonzeros", float32(codes.MeanNonZeros())}}
	f.report(empty, "empty codes")
	return nil
}
