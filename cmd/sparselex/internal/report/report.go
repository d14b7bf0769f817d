// Package report describes a model in one HTML file that needs no network, in which its words and atoms can be browsed.
package report

import (
	"context"
	"io"
	"path/filepath"

	"github.com/sparselex/sparselex/eval"
	"github.com/sparselex/sparselex/model"
)

// Options say what a page holds.
type Options struct {
	Top      int         // how many words stand for an atom in each language, if that many fit
	MaxBytes int         // the size past which rare words' codes are left out
	Vectors  []eval.File // the files that the model was built from, for their lengths
	Tensor   string      // the matrix in those files, if they are .safetensors
	Results  []*Result
	Tables   []Table // shown after the results
	Threads  int
	Progress func(done, total int)
}

// Table holds text.
type Table struct {
	Title    string
	Notes    []string // what the figures mean, and what is good
	Warning  string   // why the figures may not be what they seem
	Headings []string
	Rows     [][]string
}

// Page is a report that is ready to be written. Its exported fields serve the template.
type Page struct {
	Name    string
	Model   *model.Model
	Verdict []finding
	Recipe  []string
	Signed  bool
	Tables  []Table
	Figures []figure
	Browser *browser // nil for a model without codes
}

// New reads what the page shows of a model.
func New(ctx context.Context, m *model.Model, opts Options) (*Page, error) {
	p := &Page{Name: folderName(m.Path), Model: m, Recipe: recipe(m)}
	p.Tables = append(p.Tables, languageTable(m, opts.Results))
	for _, result := range opts.Results {
		p.Tables = append(p.Tables, result.table())
	}
	p.Tables = append(p.Tables, opts.Tables...)
	lengths, err := lengthFigure(ctx, m, opts)
	if err != nil {
		return nil, err
	}
	if m.Atoms == 0 {
		p.Verdict, p.Figures = verdict(m, nil, opts.Results), []figure{lengths}
		return p, nil
	}
	surveys, err := surveyAll(ctx, m, opts)
	if err != nil {
		return nil, err
	}
	for _, s := range surveys {
		p.Signed = p.Signed || s.signed
	}
	p.Verdict, p.Figures = verdict(m, surveys, opts.Results), []figure{nonZeroFigure(m, surveys), useFigure(surveys), lengths}
	p.Browser, err = newBrowser(ctx, m, surveys, opts)
	if err != nil {
		return nil, err
	}
	return p, p.fill(ctx, surveys, opts)
}

// folderName leaves out the rest of the path, as a page is passed on to others.
func folderName(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return filepath.Base(path)
}

// Write writes the page.
func (p *Page) Write(w io.Writer) error { return pageTemplate().Execute(w, p) }

// CodingCommand gives a dense model codes.
func (p *Page) CodingCommand() string {
	return commandLine("mamus --from", p.Model, "-o", "sparse-model")
}

// Contents says what the model holds, as in "900 words of English (en) and Spanish (es)".
func (p *Page) Contents() string {
	names := p.Model.Names()
	if !isRanked(p.Model) && languageName(names[0]) == names[0] {
		return grouped(p.Words()) + " labelled rows, which this page calls words"
	}
	for i, name := range names {
		names[i] = nameAndTag(name)
	}
	return grouped(p.Words()) + " words of " + listed(names)
}

// First describes the words that a page of limited size holds.
func (p *Page) First(count int) string {
	if isRanked(p.Model) {
		return grouped(count) + " most frequent"
	}
	return "first " + grouped(count)
}

// Words counts the model's words.
func (p *Page) Words() (count int) {
	for _, language := range p.Model.Languages {
		count += language.Statistics.Words
	}
	return count
}

// WordsInPage counts the words whose codes the page holds.
func (p *Page) WordsInPage() (count int) {
	if p.Browser == nil {
		return 0
	}
	for _, language := range p.Browser.Languages {
		count += language.Coded
	}
	return count
}
