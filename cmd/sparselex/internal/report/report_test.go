package report

import (
	"fmt"
	"slices"
	"testing"

	"github.com/sparselex/sparselex/internal/testkit"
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
}

func TestWeightsOfAnyScaleKeepThreeDigits(t *testing.T) {
	for _, largest := range []float32{1e-30, 0.004, 0.1, 0.99, 7, 5e4, 3e38} {
		if ticks := precisionFor(largest).ticks(largest); ticks < 1e3 || ticks >= 1e10 {
			t.Errorf("%g is %d ticks", largest, ticks)
		}
	}
}

func TestLengthsAreThoseOfTheInput(t *testing.T) {
	m := testkit.Must(model.Open("../../../../model/testdata/format1/multisparse"))
	points := testkit.Must(lengthFigure(t.Context(), m, Options{})).Lines[0].Points
	if got := fmt.Sprintf("%.3f", points); got != "[[1.000 1.000] [2.000 1.000] [3.000 1.000] [4.000 1.732]]" {
		t.Errorf("the points are %s", got)
	}
}
