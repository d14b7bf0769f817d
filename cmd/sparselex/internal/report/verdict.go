package report

import (
	"fmt"
	"slices"

	"github.com/sparselex/sparselex/model"
)

// finding is one answer to the question whether the model worked.
type finding struct {
	Grade      grade
	Lead, Text string
}

// grade is a class of the page's styles.
type grade string

const (
	passed  grade = "passed"
	failed  grade = "failed"
	neutral grade = "neutral"
)

// verdict judges the model by what its manifest, its codes and the results show. A dense model has no surveys.
func verdict(m *model.Model, surveys []*survey, results []*Result) []finding {
	return slices.Concat(alignmentFindings(m), accuracyFindings(m, results), codeFindings(m, surveys), varianceFindings(m))
}

// agreementCheck says what a method's agreement is.
type agreementCheck struct{ heading, meaning, remedy string }

func agreementCheckOf(m *model.Model) agreementCheck {
	fittedNoMap := func(name string) bool { // as with Trans-gram, and the codes of its vectors
		mapping := m.Languages[name].Statistics.Mapping
		return mapping != nil && mapping.Agreement != nil && mapping.MeanCosine == 0
	}
	if slices.ContainsFunc(m.Names(), fittedNoMap) {
		return agreementCheck{
			"check on held-out sentences",
			"the share of held-out sentences that pick their own translation from the lines around it. Near 0% is failure, and higher is better",
			"See that the two sides of the text are translations, line by line, or give it more text.",
		}
	}
	return agreementCheck{
		"agreement of two fits",
		"the share of frequent words that two independent fits translate alike, rightly or wrongly. Near 0% is failure, and a good lexicon gives about 30% to 80%",
		"See that the lexicon is of these languages, or give it more pairs.",
	}
}

func alignmentFindings(m *model.Model) (findings []finding) {
	names, shares := map[grade][]string{}, map[grade][]float64{}
	for _, name := range m.Names()[1:] {
		g := neutral
		if mapping := m.Languages[name].Statistics.Mapping; mapping != nil && mapping.Agreement != nil {
			g = map[bool]grade{true: failed, false: passed}[mapping.Failed]
			shares[g] = append(shares[g], 100*mapping.Share)
		}
		names[g] = append(names[g], languageName(name))
	}
	check, source := agreementCheckOf(m), languageName(m.Source)
	score := func(g grade) string {
		return fmt.Sprintf("The check gave %s. That is not the accuracy of its word translations, but %s.", span("%.0f%%", shares[g]), check.meaning)
	}
	if names[failed] != nil {
		lead := fmt.Sprintf("%s failed to align with %s, so do not trust those translations.", listed(names[failed]), source)
		findings = append(findings, finding{failed, lead, score(failed) + " " + check.remedy})
	}
	if names[passed] != nil {
		findings = append(findings, finding{passed, fmt.Sprintf("%s passed the check of alignment with %s.", listed(names[passed]), source), score(passed)})
	}
	if names[neutral] != nil {
		findings = append(findings, finding{neutral, fmt.Sprintf("The model records no check of how well %s aligned with %s.", listed(names[neutral]), source), ""})
	}
	return findings
}

func accuracyFindings(m *model.Model, results []*Result) (findings []finding) {
	for _, r := range results {
		var names []string
		var scores, baselines []float64
		for _, name := range m.Names() {
			if score, measured := precisionAt1.value(r.heldOut(name)).(float64); measured && r.Doubt == "" {
				baseline, _ := bySpelling.value(r.heldOut(name)).(float64)
				names, scores, baselines = append(names, languageName(name)), append(scores, score), append(baselines, baseline)
			}
		}
		if names == nil {
			continue
		}
		findings = append(findings, finding{
			neutral, fmt.Sprintf("The nearest %s word is a right translation for %s of the test words.", languageName(r.To), span("%.0f%%", scores)),
			fmt.Sprintf("That is for %s, with %s ranked by %s. A useful model beats spelling alone, which gets %s.", listed(names), r.spaceName(), r.metricName(), span("%.0f%%", baselines)),
		})
	}
	if findings == nil && len(m.Languages) > 1 {
		return []finding{{neutral, "How often its translations are right is not known.", "That takes a test lexicon. The commands are under Figures."}}
	}
	return findings
}

// A few words may have empty codes in a sound model, as zero vectors do.
const mostEmptyShare = 0.1

func codeFindings(m *model.Model, surveys []*survey) (findings []finding) {
	if surveys == nil {
		return nil
	}
	var words, empty, nonZeros, unused, unconverged int
	for _, s := range surveys {
		statistics := m.Languages[s.name].Statistics
		words, empty = words+statistics.Words, empty+s.empty
		if statistics.Codes != nil {
			unconverged += len(statistics.Unconverged)
		}
	}
	for _, uses := range totalUses(surveys) {
		nonZeros += uses
		if uses == 0 {
			unused++
		}
	}
	f := finding{passed, "Every word has a code.", ""}
	if empty > 0 {
		f.Lead = fmt.Sprintf("%s of %s words have a code.", grouped(words-empty), grouped(words))
	}
	if empty < words {
		used := "all"
		if unused > 0 {
			used = grouped(m.Atoms-unused) + " of the"
		}
		f.Text = fmt.Sprintf("On average it has %.0f atoms, and %s %s atoms are in use. ", float64(nonZeros)/float64(words-empty), used, grouped(m.Atoms))
	}
	if float64(empty) > mostEmptyShare*float64(words) {
		f.Grade, f.Text = failed, f.Text+"The others are empty: build the model again with a smaller λ or error bound."
	}
	if unconverged > 0 {
		findings = append(findings, finding{neutral, fmt.Sprintf("The codes of %s words are not proven optimal.", grouped(unconverged)), "model.json lists their rows."})
	}
	return append([]finding{f}, findings...)
}

func varianceFindings(m *model.Model) []finding {
	codes := m.Languages[m.Source].Statistics.Codes
	if codes == nil || codes.VarianceExplained == 0 {
		return nil
	}
	lead := fmt.Sprintf("The codes rebuild %.1f%% of the vectors' variance.", 100*codes.VarianceExplained)
	if codes.VarianceExplained < 0.5 {
		return []finding{{neutral, lead, "So most of it is lost. A smaller λ or more atoms would keep more."}}
	}
	return []finding{{passed, lead, "At 100%, nothing would be lost."}}
}
