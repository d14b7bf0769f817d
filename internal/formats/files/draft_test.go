package files

import (
	"io"
	"os"
	"runtime"
	"strings"
	"testing"
)

func TestAGuessNeverChangesTheOutput(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has files without a name")
	}
	const offset = 7
	content := strings.Repeat("0123456789", 70_000) // between two and three buffers
	for name, guess := range map[string]struct {
		bytes   string
		written int
	}{
		"right":    {content[offset:], 1 << 18}, // the first buffer starts before the guess
		"too long": {content[offset:] + "more", 1 << 18},
		"shifted":  {content, len(content)},
		"none":     {"", len(content)},
	} {
		t.Chdir(t.TempDir())
		draft := Guess("out", offset)
		if _, err := io.WriteString(draft, guess.bytes); err != nil {
			t.Fatal(err)
		}
		draft.unsent = 0
		err := WriteAll(Output{Path: "out", Guess: draft, Content: func(w io.Writer) error {
			_, err := io.WriteString(w, content)
			if entries, _ := os.ReadDir("."); len(entries) > 0 {
				t.Errorf("%s: a kill would leave %v", name, entries)
			}
			return err
		}})
		got, _ := os.ReadFile("out")
		if entries, _ := os.ReadDir("."); err != nil || string(got) != content || len(entries) != 1 {
			t.Errorf("%s: %d bytes in %v, and %v", name, len(got), entries, err)
		}
		if draft.unsent != guess.written {
			t.Errorf("%s: %d bytes were written in the end, not %d", name, draft.unsent, guess.written)
		}
	}
	if Guess("out.gz", offset) != nil || Guess(Stdout, offset) != nil {
		t.Error("a packed file or a stream takes a guess")
	}
}
