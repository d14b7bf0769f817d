package report

import (
	"fmt"
	"slices"
	"testing"

	"github.com/sparselex/sparselex/align"
	"github.com/sparselex/sparselex/internal/testing/testkit"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/model"
)

func surveyOfCopies(code ...float32) *survey {
	codes := &matrix.CSR{Cols: len(code), Offsets: []int{0}}
	for range exemplarCount {
		codes.AppendRow(code)
	}
	return newSurvey("", codes, 1)
}

func TestCoherenceIsTheCosineAcrossLanguages(t *testing.T) {
	first, second := surveyOfCopies(3, 4, 0), surveyOfCopies(6, 0, 8)
	for atom, want := range []float64{0.36, 0, 0} {
		testkit.WantNear(t, fmt.Sprint("atom ", atom), coherence([]*survey{first, second})[atom], want, 1e-5)
	}
	for atom, want := range []float64{1, 1, 0} {
		testkit.WantNear(t, fmt.Sprint("alone, atom ", atom), coherence([]*survey{first})[atom], want, 1e-5)
	}
}

func TestFeaturedAtomsAreCoherentDistinctAndUsed(t *testing.T) {
	atoms := matrix.FromRows([]float32{0, 0, 1}, []float32{0.8, 0.6, 0}, []float32{1, 0, 0}, []float32{0, 1, 0})
	if got := featured([]float32{0.1, 0.8, 0.9, 0}, []int{900, 5, 5, 0}, atoms); !slices.Equal(got, []int{2, 0}) {
		t.Errorf("the featured atoms are %v", got)
	}
	if got := featured(withoutCopies([]float32{0.1, 0.8, 0.99, 0}, 1), []int{900, 5, 5, 0}, atoms); !slices.Equal(got, []int{1, 0}) {
		t.Errorf("with copies, the featured atoms are %v", got)
	}
}

func TestLanguagesAreNamedIfTheirTagsAreKnown(t *testing.T) {
	for tag, want := range map[string]string{"es": "Spanish", "pt_BR": "Brazilian Portuguese", "data": "data", "l0": "l0", "en-wiki": "en-wiki"} {
		if got := languageName(tag); got != want {
			t.Errorf("%s is called %s", tag, got)
		}
	}
}

func TestTheVerdictPutsFailureFirst(t *testing.T) {
	checked := func(share float64) *model.Language {
		return &model.Language{Statistics: model.Statistics{Mapping: &model.Mapping{Agreement: &align.Agreement{Share: share, Failed: share < 0.1}}}}
	}
	languages := map[string]*model.Language{"en": {}, "da": checked(0.48), "es": checked(0.51), "fi": checked(0.01), "it": {}}
	for fit, meaning := range map[float64]string{0.7: "two independent fits", 0: "held-out"} {
		for _, name := range []string{"da", "es", "fi"} {
			languages[name].Statistics.MeanCosine = fit
		}
		found := verdict(&model.Model{Manifest: model.Manifest{Method: "mamus", Source: "en", Languages: languages}}, nil, nil)
		testkit.WantText(t, fmt.Sprint(found[0]), "{failed Finnish failed to align with English", "gave 1%.", meaning)
		testkit.WantText(t, fmt.Sprint(found[1]), "{passed Danish and Spanish passed", "48% to 51%. That is not the accuracy")
		testkit.WantText(t, fmt.Sprint(found[2:]), "no check of how well Italian", "right is not known")
	}
}

func TestTheVerdictDoubtsCodesThatRebuildLittle(t *testing.T) {
	for share, want := range map[float64]string{0.91: "{passed The codes rebuild 91.0%", 0.2: "{neutral The codes rebuild 20.0%"} {
		language := &model.Language{Statistics: model.Statistics{Words: exemplarCount, Codes: &model.Codes{VarianceExplained: share}}}
		found := verdict(&model.Model{Manifest: model.Manifest{Atoms: 3, Languages: map[string]*model.Language{"": language}}}, []*survey{surveyOfCopies(3, 4, 0)}, nil)
		testkit.WantText(t, fmt.Sprint(found), "Every word has a code. On average it has 2 atoms, and 2 of the 3 atoms are in use.", want)
	}
}

func TestLengthsAreThoseOfTheInput(t *testing.T) {
	m := testkit.Must(model.Open("../../../../model/testdata/format1/multisparse"))
	points := testkit.Must(lengthFigure(t.Context(), m, Options{})).Lines[0].Points
	if got := fmt.Sprintf("%.3f", points); got != "[[1.000 1.000] [2.000 1.000] [3.000 1.000] [4.000 1.732]]" {
		t.Errorf("the points are %s", got)
	}
}
