package tokenize

import (
	"slices"
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	for text, want := range map[string]string{
		"L'homme-Dieu, 3rd!":        "l homme dieu 3rd",
		"Cafe\u0301 CAFÉ":           "café café",
		"می\u200cشود \u200cx\u200c": "می\u200cشود x",
		"起初abc，神":                   "起 初 abc 神",
		"हिन्दी\u00a0भाषा":          "हिन्दी भाषा",
		"a\xffb \r\n":               "a b",
	} {
		if got := strings.Join(Words.Split(text), " "); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
	if got := Space.Split(" L'a\tb\u00a0c\r\n"); !slices.Equal(got, []string{"L'a", "b\u00a0c"}) {
		t.Errorf("got %q", got)
	}
}

func FuzzCutSplitsNoToken(f *testing.F) {
	for at := range uint8(30) {
		f.Add("ab می\u200cشود,起初x\r\ne\u0301 z", at)
	}
	f.Fuzz(func(t *testing.T, text string, at uint8) {
		for _, tokenizer := range []Tokenizer{Words, Space} {
			cut := tokenizer.Cut([]byte(text[:min(int(at), len(text))]))
			if got := append(tokenizer.Split(text[:cut]), tokenizer.Split(text[cut:])...); !slices.Equal(got, tokenizer.Split(text)) {
				t.Errorf("%s: a cut at %d gives %q", tokenizer, cut, got)
			}
		}
	})
}
