package ui

import (
	"strings"
	"testing"
	"time"
)

func TestTableAlignsAndEscapes(t *testing.T) {
	table := NewTable("word", "score")
	table.Add("国王", 1.5)
	table.Add("\x1b[2J\xff", 10)
	if got, want := table.String(), "word         score\n国王           1.5\n\\x1b[2J\\xff     10\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestPlainProgressIsAFewLines(t *testing.T) {
	var out strings.Builder
	console := NewConsole(&out)
	for done := range 1000 {
		if console.Progress("coding", done, 1000, "fine"); done == 499 {
			console.stage.start, console.stage.printed = time.Now().Add(-time.Minute), time.Time{}
		}
	}
	if got, want := out.String(), "coding\ncoding: 50%, fine, 1m"; !strings.HasPrefix(got, want) || strings.Count(got, "\n") > 3 {
		t.Errorf("got %q", got)
	}
}
