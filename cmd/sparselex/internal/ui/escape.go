package ui

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable escapes control characters, bidirectional overrides and bytes that are not UTF-8, so that a word or
// a file's name can neither drive the terminal nor reorder its line. A second call changes nothing.
func Printable(text string) string {
	var out strings.Builder
	for len(text) > 0 {
		c, size := utf8.DecodeRuneInString(text)
		if unicode.IsControl(c) || overridesDirection(c) || c == utf8.RuneError && size == 1 {
			out.WriteString(strings.Trim(strconv.Quote(text[:size]), `"`))
		} else {
			out.WriteString(text[:size])
		}
		text = text[size:]
	}
	return out.String()
}

// Label writes a word so that a list shows where it ends, and a query can name it: as it is, or else in quotes with Go's escapes.
func Label(word string) string {
	isBlank := !strings.ContainsFunc(word, unicode.IsPrint)
	if isBlank || word == "-" || word[0] == '"' || strings.ContainsFunc(word, unicode.IsSpace) || Printable(word) != word {
		return strconv.Quote(word)
	}
	return word
}

// PrintableLines is Printable, but keeps line ends.
func PrintableLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Printable(line)
	}
	return strings.Join(lines, "\n")
}

// overridesDirection is true of embeddings, overrides and isolates, and not of the marks in ordinary right-to-left text.
func overridesDirection(c rune) bool {
	return '\u202a' <= c && c <= '\u202e' || '\u2066' <= c && c <= '\u2069'
}
