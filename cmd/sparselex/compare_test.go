package main

import (
	"encoding/xml"
	"fmt"
	"image/png"
	"strings"
	"testing"

	"github.com/sparselex/sparselex/internal/testing/testkit"
)

const shortRace = "compare --atoms 40 --batches 10 --iterations 20 --lambda-cross 1" + sampleInputs

func TestCompareMatchesSparsityUnasked(t *testing.T) {
	inSample(t)
	result := succeed(t, shortRace+" --test {lang}-en.txt --plot p.svg --json")
	wanted := result.number("methods.0.nonzeros")
	for i, method := range []string{"mamus", "multisparse", "bisparse"} {
		at := func(path string) float64 { return result.number(fmt.Sprint("methods.", i, ".", path)) }
		testkit.WantNear(t, method+"'s non-zeros", (at("languages.0.nonzeros")+at("languages.1.nonzeros"))/2, wanted, wanted/10)
		testkit.WantNear(t, method+"'s ratio", at("ratio"), at("seconds")/result.number("methods.0.seconds"), 1e-9)
		if at("languages.1.translation.p_at_1") < 50 || at("languages.1.relative_error") > 0.6 || at("seconds_within") <= 0 || at("seconds_within") > at("seconds") {
			t.Errorf("%s: %v", method, result.field(fmt.Sprint("methods.", i)))
		}
	}
	if got := result.field("methods.2.languages.3.pair"); got != "de" {
		t.Errorf("BiSparse's second pair is %v", got)
	}
	testkit.Check(t, xml.Unmarshal([]byte(content("p.svg")), new(struct{})))
	if lines := strings.Count(content("p.svg"), `stroke="#d55e00"`); lines != 1+3+1 {
		t.Errorf("MultiSparse has %d lines; want one in the legend, one for each language and one for its end", lines)
	}
}

func TestCompareTakesACountAndDrawsPNG(t *testing.T) {
	inSample(t)
	result := succeed(t, shortRace+" --methods mamus,aligned --nonzeros 6 --plot p.PNG --json")
	testkit.WantNear(t, "MAMUS's non-zeros", result.number("methods.0.nonzeros"), 6, 0.3)
	testkit.WantNear(t, "the preset's non-zeros", result.number("methods.1.nonzeros"), 6, 0.3)
	testkit.Must(png.Decode(strings.NewReader(content("p.PNG"))))
	fail(t, 2, shortRace+" --plot p.pdf", ".svg and .png")
}

func TestCompareGivesNoRatioAtUnequalSparsity(t *testing.T) {
	inSample(t)
	result := succeed(t, shortRace+" --methods mamus,multisparse --rival-lambda 500")
	testkit.WantText(t, result.stdout, "unmatched", "Leave out --rival-lambda")
	if !strings.Contains(result.stderr, "try --rival-lambda ") || strings.Contains(result.stderr, "--lambda") {
		t.Errorf("the advice is %s", result.stderr)
	}
	fail(t, 2, shortRace+" --rival-lambda Inf", "--rival-lambda is +Inf")
	fail(t, 2, shortRace+" --lambda Inf --methods mamus", "--lambda is +Inf")
}
