package main

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/sparselex/sparselex/internal/demo"
	"github.com/sparselex/sparselex/internal/formats/files"
	"github.com/sparselex/sparselex/internal/testing/testkit"
)

// small are the flags that name the demo's sample, and keep a run on it short.
const small = " --vectors {lang}.vec --lexicon {lang}-en.txt --atoms 40 --batches 10"

// inSample moves the test into a new folder that holds the demo's sample.
func inSample(t *testing.T) {
	t.Chdir(t.TempDir())
	testkit.Must(demo.Write(t.Context(), ".", 1))
}

type call struct{ stdout, stderr string }

// piped runs a command line, which it splits at spaces, and checks its exit status.
func piped(t *testing.T, stdin string, status int, line string) call {
	t.Helper()
	var stdout, stderr strings.Builder
	if got := execute(t.Context(), strings.Fields(line), strings.NewReader(stdin), &stdout, &stderr); got != status {
		t.Fatalf("%s: exit status %d, want %d\n%s%s", line, got, status, &stdout, &stderr)
	}
	return call{stdout.String(), stderr.String()}
}

func succeed(t *testing.T, line string) call {
	t.Helper()
	return piped(t, "", 0, line)
}

// fail checks the exit status, and that standard error mentions every part.
func fail(t *testing.T, status int, line string, parts ...string) {
	t.Helper()
	testkit.WantText(t, piped(t, "", status, line).stderr, parts...)
}

// field follows a path such as "languages.es.pairs" into the JSON on standard output.
func (c call) field(path string) (value any) {
	if err := json.Unmarshal([]byte(c.stdout), &value); err != nil {
		panic(err)
	}
	for key := range strings.SplitSeq(path, ".") {
		if list, ok := value.([]any); ok {
			value = list[testkit.Must(strconv.Atoi(key))]
		} else {
			value = value.(object)[key]
		}
	}
	return value
}

func (c call) number(path string) float64 { return c.field(path).(float64) }

func content(path string) string { return string(testkit.Must(os.ReadFile(path))) }

func write(t *testing.T, path, text string) {
	t.Helper()
	testkit.Check(t, os.WriteFile(path, []byte(text), 0o666))
}

// contents maps the names of the files that match a pattern to what they hold.
func contents(pattern string) map[string]string {
	found := map[string]string{}
	for _, path := range testkit.Must(filepath.Glob(pattern)) {
		text, _ := os.ReadFile(path) // a folder counts as empty
		found[filepath.Base(path)] = string(text)
	}
	return found
}

// wantSameArrays compares two model folders, but for the timings in their manifests.
func wantSameArrays(t *testing.T, a, b string) {
	t.Helper()
	first, second := contents(a+"/*.*[^n]"), contents(b+"/*.*[^n]")
	for _, found := range []map[string]string{first, second} {
		maps.DeleteFunc(found, func(name, _ string) bool { return files.IsTemporary(name) }) // a kill just before a rename can leave one
	}
	if len(first) == 0 || !maps.Equal(first, second) {
		t.Errorf("the arrays of %s and %s differ", a, b)
	}
}
