package inspect

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/model"
)

func (f *Findings) model(path string) error {
	m, err := model.Open(path)
	if err != nil {
		return err
	}
	words := 0
	for _, name := range m.Names() {
		s := m.Languages[name].Statistics
		if words += s.Words; s.Codes != nil && len(s.Unconverged) > 0 {
			f.warn(fmt.Sprintf("%s: the codes of %d words did not converge", name, len(s.Unconverged)))
		}
		if s.Codes != nil && s.NonZeros < 1 {
			f.warn(fmt.Sprintf("%s: a word has %.2f non-zeros on average, so λ is too large", name, s.NonZeros))
		}
	}
	f.Facts = []Fact{{"format", m.Format}, {"method", m.Method}, {"languages", m.Names()}, {"words", words}, {"dim", m.Languages[m.Source].Dim}, {"atoms", m.Atoms}}
	return m.Verify()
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
