package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sparselex/sparselex/cmd/sparselex/internal/ui"
	"github.com/sparselex/sparselex/model"
)

const absent = "–"

// languageTable sets each language's training fit beside its held-out precision.
func languageTable(m *model.Model, results []*Result) Table {
	table, names := Table{Title: "Languages"}, m.Names()
	table.Rows = make([][]string, len(names))
	// add leaves out a column that would be empty.
	add := func(heading string, cell func(name string) string) (added bool) {
		if !slices.ContainsFunc(names, func(name string) bool { return cell(name) != absent }) {
			return false
		}
		table.Headings = append(table.Headings, heading)
		for i, name := range names {
			table.Rows[i] = append(table.Rows[i], cell(name))
		}
		return true
	}
	statistics := func(name string) model.Statistics { return m.Languages[name].Statistics }
	add("language", func(name string) string { return name })
	add("words", func(name string) string { return grouped(statistics(name).Words) })
	add("non-zeros a word", func(name string) string {
		if codes := statistics(name).Codes; codes != nil {
			return ui.Fixed(codes.NonZeros, 1)
		}
		return absent
	})
	add("variance explained, %", func(name string) string {
		if codes := statistics(name).Codes; codes != nil && codes.VarianceExplained > 0 {
			return ui.Fixed(100*codes.VarianceExplained, 1)
		}
		return absent
	})
	add("training pairs", func(name string) string {
		if mapping := statistics(name).Mapping; mapping != nil {
			return grouped(mapping.Pairs)
		}
		return absent
	})
	fitted := add("training fit (mean cosine)", func(name string) string {
		if mapping := statistics(name).Mapping; mapping != nil && mapping.MeanCosine != 0 { // multicluster measures none
			return ui.Fixed(mapping.MeanCosine, 3)
		}
		return absent
	})
	if fitted {
		table.Caption = "The training fit is the mean cosine of the very pairs that the model was fitted to, so it overstates how well other words align. "
	}
	if add("agreement of two fits", func(name string) string {
		if mapping := statistics(name).Mapping; mapping != nil && mapping.Agreement != nil {
			return mapping.Describe()
		}
		return absent
	}) {
		table.Caption += "Agreement is the share of the most frequent words that two independent fits translate alike. Near 0, the alignment has failed. "
	}
	measured := false
	for _, result := range results {
		heading := fmt.Sprintf("held-out P@1, %% (%s, %s, into %s)", result.spaceName(), result.metricName(), result.To)
		if result.Doubt != "" {
			heading += ", model not verified"
		}
		measured = add(heading, result.heldOut) || measured
	}
	switch {
	case measured:
		table.Caption += "Held-out P@1 is the share of a test lexicon's words whose nearest word is a translation."
	case len(names) > 1:
		table.Caption += fmt.Sprintf("Held-out precision is not measured. With lexicons that training did not see, run %s and then %s",
			inCaption(commandLine("eval translation", m, "--lexicon", "{lang}-"+m.Source+".test.txt", "--json")+" > translation.json"),
			inCaption(commandLine("report", m, "--results", "translation.json", "-o", "report.html")))
	}
	table.Caption = strings.TrimSpace(table.Caption)
	return table
}
