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

func TestNothingShownCanDriveTheTerminal(t *testing.T) {
	const raw, escaped = "a\x1b[2J\u009b\r\u202eb\u2067", `a\x1b[2J\u009b\r\u202eb\u2067`
	var out strings.Builder
	console := NewConsole(&out)
	console.Warn(raw)
	console.Progress(raw, 0, 2, raw)
	console.stage.printed = time.Time{}
	console.Progress(raw, 1, 2, raw)
	table := NewTable(raw)
	table.Add(raw)
	out.WriteString(PrintableLines(raw + "\n"))
	out.WriteString(table.String())
	if got := out.String(); strings.Count(got, escaped) != 7 || strings.Count(got, "\n") != 6 || PrintableLines(got) != got {
		t.Errorf("got %q", got)
	}
}

func TestOrdinaryTextIsShownAsItIs(t *testing.T) {
	const text = "שלום\u200f می\u200cشود ශ්\u200dරී \"C:\\é\" \ufffd"
	if got := Printable(text); got != text {
		t.Errorf("got %q", got)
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
