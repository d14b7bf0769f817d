package report

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/sparselex/sparselex/cmd/sparselex/internal/ui"
	"github.com/sparselex/sparselex/internal/algebra/search"
	"github.com/sparselex/sparselex/internal/formats/files"
	"github.com/sparselex/sparselex/model"
)

const nearAtoms = 6

// browser is what the page's script is given. web/src/data.d.ts declares the same.
type browser struct {
	Model     string            `json:"model"`
	Ranked    bool              `json:"ranked"` // rows come by falling frequency
	Top       int               `json:"top"`
	Atoms     []atomSummary     `json:"atoms"`
	Featured  []int             `json:"featured"`
	Languages []*packedLanguage `json:"languages"`
}

type atomSummary struct {
	Name      string       `json:"name,omitempty"`
	Coherence float64      `json:"coherence"`
	Near      [][2]float64 `json:"near"` // an atom and its cosine
}

// newBrowser describes the atoms, and leaves the languages and their top words to Page.fill.
func newBrowser(ctx context.Context, m *model.Model, surveys []*survey, opts Options) (*browser, error) {
	dictionary, err := m.Dictionary()
	if err != nil {
		return nil, err
	}
	atoms := search.Points{Dense: dictionary}.Normalized()
	nearest, err := search.Top(ctx, atoms, atoms, nearAtoms+1, nil, opts.Threads)
	if err != nil {
		return nil, err
	}
	scores := coherence(surveys)
	b := &browser{Model: folderName(m.Path), Ranked: isRanked(m), Featured: featured(withoutCopies(scores, len(surveys)), totalUses(surveys), atoms.Dense)}
	for atom, hits := range nearest {
		summary := atomSummary{Coherence: thousandths(scores[atom]), Near: [][2]float64{}}
		if atom < len(m.AtomNames) {
			summary.Name = ui.Printable(m.AtomNames[atom])
		}
		for _, hit := range hits {
			if hit.Row != atom && len(summary.Near) < nearAtoms {
				summary.Near = append(summary.Near, [2]float64{float64(hit.Row), thousandths(hit.Score)})
			}
		}
		b.Atoms = append(b.Atoms, summary)
	}
	return b, nil
}

func thousandths(value float32) float64 { return math.Round(1000*float64(value)) / 1000 }

func totalUses(surveys []*survey) []int {
	total := make([]int, len(surveys[0].uses))
	for _, s := range surveys {
		for atom, count := range s.uses {
			total[atom] += count
		}
	}
	return total
}

// ReadAtomNames reads a line for each of the model's atoms. An empty line leaves its atom without a name.
func ReadAtomNames(path string, m *model.Model) ([]string, error) {
	text, err := files.ReadText(path)
	if err != nil {
		return nil, err
	}
	var names []string
	for line := range strings.Lines(text) {
		names = append(names, strings.TrimRight(line, "\r\n"))
	}
	if len(names) != m.Atoms {
		return nil, fmt.Errorf("%s has %d lines, but %s has %d atoms; give a line for each atom, empty if it has no name", path, len(names), m.Path, m.Atoms)
	}
	return names, nil
}
