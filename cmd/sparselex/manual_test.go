package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"github.com/sparselex/sparselex/cmd/internal/flags"
	"github.com/sparselex/sparselex/internal/testing/testkit"
)

var (
	// A command line stands alone, or in backquotes. It ends at a comment, a pipe or a redirection.
	commandInText = regexp.MustCompile("(?m)(?:^\\s*|`)sparselex ((?:'[^'\n]*'|\"[^\"\n]*\"|[^`#|>\n])+)")
	shellWord     = regexp.MustCompile(`'[^']*'|"[^"]*"|\S+`)
)

// commandsIn returns the arguments of each command line in a text.
func commandsIn(text string) (lines [][]string) {
	for _, match := range commandInText.FindAllStringSubmatch(strings.ReplaceAll(text, "\\\n", " "), -1) {
		words := shellWord.FindAllString(match[1], -1)
		for i, word := range words {
			words[i] = strings.Trim(word, `'"`)
		}
		lines = append(lines, words)
	}
	return lines
}

func TestTheManualsCommandsParse(t *testing.T) {
	parser, texts := kong.Must(&commandLine{}, flags.Parser()...), map[string]string{}
	for _, path := range append(testkit.Must(filepath.Glob("../../docs/*.md")), "../../README.md") {
		texts[path] = regexp.MustCompile(`(?m)^sparselex (is|keeps|does) `).ReplaceAllString(content(path), "")
	}
	for _, node := range parser.Model.Leaves(false) {
		texts[node.Path()+" --help"] = node.Detail
	}
	count := 0
	for name, text := range texts {
		for _, line := range commandsIn(text) {
			if line[len(line)-1] == "SUBJECT" { // a synopsis
				continue
			}
			if cut := slices.Index(line, "…"); cut >= 0 { // it leaves out the rest, perhaps from a flag's value on
				line = line[:cut-1]
			}
			count++
			if traced, _ := kong.Trace(parser, line); traced.Error != nil {
				t.Errorf("%s has %q: %v", name, line, traced.Error)
			}
		}
	}
	if count < 60 {
		t.Errorf("only %d command lines were found", count)
	}
}

// The demo's sample stands in for the files that the README names.
func TestTheManualsFirstCommandsRun(t *testing.T) {
	_, use, _ := strings.Cut(content("../../README.md"), "## Multilingual")
	use, _, _ = strings.Cut(use, "\n```\n")
	inSample(t)
	for named, sample := range map[string]string{"en": "en", "es": "es", "da": "de"} {
		testkit.Check(t, os.Link(sample+".vec", "wiki."+named+".vec"))
		for _, part := range []string{"0-5000", "5000-6500"} {
			if named != "en" {
				testkit.Check(t, os.Link(sample+"-en.txt", named+"-en."+part+".txt"))
			}
		}
	}
	var printed string
	for _, line := range commandsIn(use) {
		printed += succeed(t, strings.Join(line, " ")).stdout
	}
	testkit.WantText(t, printed, "king", "P@1", "report.html")
}
