// Package report describes a model in one HTML file that needs no network.
package report

import (
	"cmp"
	_ "embed"
	"html/template"
	"io"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/sparselex/sparselex/internal/plot"
	"github.com/sparselex/sparselex/internal/ui"
	"github.com/sparselex/sparselex/model"
)

//go:embed page.html
var pageSource string

// Table holds text.
type Table struct {
	Title    string
	Headings []string
	Rows     [][]string
}

// Page is a report. Tables may be added before it is written.
type Page struct {
	Name   string
	Model  *model.Model
	Tables []Table
	Charts []plot.Chart
	Atoms  []atom
}

// atom is compact, as a page holds thousands. Words has a list for each of the model's languages.
type atom struct {
	Index int        `json:"i"`
	Uses  int        `json:"n"`
	Words [][]string `json:"w"`
}

// New reads what the page shows of a model, with the top words of each atom in each language.
func New(m *model.Model, top int) (*Page, error) {
	p := &Page{Name: filepath.Base(m.Path), Model: m, Tables: []Table{languageTable(m)}}
	if m.Atoms == 0 {
		return p, nil
	}
	atoms, err := m.TopWords(top)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(atoms, func(a, b model.Atom) int { return cmp.Compare(b.Uses, a.Uses) })
	use := plot.Line{Name: "all languages"}
	for rank, a := range atoms {
		entry := atom{Index: a.Index, Uses: a.Uses}
		for _, name := range m.Names() {
			words := []string{}
			for _, scored := range a.Words[name] {
				words = append(words, scored.Word)
			}
			entry.Words = append(entry.Words, words)
		}
		p.Atoms, use.Points = append(p.Atoms, entry), append(use.Points, [2]float64{float64(rank + 1), float64(a.Uses)})
	}
	byFrequency, err := frequencyChart(m)
	p.Charts = []plot.Chart{byFrequency, {Title: "Atom use", X: "atoms, the most used first", Y: "words that use it", LogX: true, Lines: []plot.Line{use}}}
	return p, err
}

func languageTable(m *model.Model) Table {
	table := Table{Title: "Languages", Headings: []string{"language", "words", "lexicon pairs", "mean cosine of the pairs", "non-zeros a word"}}
	for _, name := range m.Names() {
		s := m.Languages[name].Statistics
		row := []string{name, strconv.Itoa(s.Words), "", "", ""}
		if s.Mapping != nil {
			row[2], row[3] = strconv.Itoa(s.Pairs), ui.Fixed(s.MeanCosine, 3)
		}
		if s.Codes != nil {
			row[4] = ui.Fixed(s.NonZeros, 1)
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}

// frequencyChart is figure 2 of the MAMUS paper. Vector files list the most frequent words first.
func frequencyChart(m *model.Model) (plot.Chart, error) {
	chart := plot.Chart{Title: "Non-zeros by word frequency", X: "rank of the word", Y: "mean non-zeros"}
	for _, name := range m.Names() {
		codes, err := m.Codes(name)
		if err != nil {
			return chart, err
		}
		line, bin := plot.Line{Name: name}, min(1000, max(codes.Rows/4, 1))
		for from := 0; from+bin <= codes.Rows; from += bin {
			to := from + bin
			if to+bin > codes.Rows {
				to = codes.Rows // a bin of the few words left over would be noise
			}
			line.Points = append(line.Points, [2]float64{float64(to), float64(codes.Offsets[to]-codes.Offsets[from]) / float64(to-from)})
		}
		chart.Lines = append(chart.Lines, line)
	}
	return chart, nil
}

// Write writes the page.
func (p *Page) Write(w io.Writer) error {
	page, err := template.New("").Funcs(template.FuncMap{
		"svg": func(chart plot.Chart) template.HTML { return template.HTML(chart.SVG()) }, // which escapes its text
	}).Parse(pageSource)
	if err != nil {
		return err
	}
	return page.Execute(w, p)
}
