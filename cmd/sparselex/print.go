package main

import (
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/sparselex/sparselex/cmd/sparselex/internal/ui"
)

// printOutcome escapes whatever in a word or a file's name could drive the terminal.
func printOutcome(w io.Writer, result *outcome, failure error, asJSON bool) error {
	if result == nil {
		result = &outcome{fields: object{}}
	}
	if asJSON {
		if failure != nil {
			result.fields["error"] = failure.Error()
		}
		return printJSON(w, result.fields)
	}
	_, err := io.WriteString(w, ui.PrintableLines(result.text))
	return err
}

// rawInJSON matches the control and bidirectional characters that encoding/json does not escape.
var rawInJSON = regexp.MustCompile(`[\x7f-\x{9f}\x{61c}\x{200e}\x{200f}\x{202a}-\x{202e}\x{2066}-\x{2069}]`)

func printJSON(w io.Writer, fields object) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(fields); err != nil {
		return err
	}
	_, err := io.WriteString(w, rawInJSON.ReplaceAllStringFunc(text.String(), func(raw string) string {
		c, _ := utf8.DecodeRuneInString(raw)
		return fmt.Sprintf(`\u%04x`, c)
	}))
	return err
}
