package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sparselex/sparselex/internal/files"
)

// columns lists the figures of evaluations that a report shows: each one's JSON key, and its heading.
var columns = [][2]string{
	{"words", "words"}, {"pairs", "pairs"}, {"items", "items"}, {"coverage", "coverage"},
	{"p_at_1", "P@1"}, {"p_at_1_interval", "95% interval"}, {"qvec", "QVEC"}, {"qvec_cca", "QVEC-CCA"}, {"qvec_cca_shuffled", "shuffled"}, {"qvec_cca_held_out", "held out"},
	{"spearman", "Spearman"}, {"score", "score"}, {"interval", "95% interval"}, {"p_at_5", "P@5"}, {"p_at_10", "P@10"}, {"baseline", "baseline"},
}

// ReadResults turns what eval printed with --json into a table.
func ReadResults(path string) (Table, error) {
	text, err := files.ReadText(path)
	if err != nil {
		return Table{}, err
	}
	var results struct {
		Task, Space      string
		Languages, Files map[string]map[string]any
		Pooled           map[string]any
	}
	if json.Unmarshal([]byte(text), &results) != nil || results.Task == "" {
		return Table{}, fmt.Errorf("%s is not the result of an evaluation; write it with sparselex eval --json", path)
	}
	figures := map[string]map[string]any{}
	maps.Copy(figures, results.Languages)
	if maps.Copy(figures, results.Files); results.Pooled != nil {
		figures["(pooled)"] = results.Pooled
	}
	table := Table{Title: "Evaluation: " + results.Task + ", " + cmp.Or(results.Space, "codes"), Headings: []string{""}}
	for i, name := range slices.Sorted(maps.Keys(figures)) {
		row := []string{name}
		for _, column := range columns {
			if value, ok := figures[name][column[0]]; ok {
				if row = append(row, figure(value)); i == 0 {
					table.Headings = append(table.Headings, column[1])
				}
			}
		}
		table.Rows = append(table.Rows, row)
	}
	return table, nil
}

func figure(value any) string {
	switch value := value.(type) {
	case []any:
		var ends []string
		for _, end := range value {
			ends = append(ends, figure(end))
		}
		return strings.Join(ends, " to ")
	case float64:
		if value >= 100 {
			return fmt.Sprintf("%.0f", value)
		}
		return fmt.Sprintf("%.3g", value)
	}
	return fmt.Sprint(value)
}
