// Package tokenize splits text into words, in the same way for training and for evaluation.
package tokenize

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Tokenizer is a way to split text, by its name in model.json.
type Tokenizer string

const (
	// Words takes runs of letters, marks and digits, in lower case and Unicode's
	// form NFC. It keeps U+200C inside a word, and takes Han characters one at a time.
	Words Tokenizer = "words"
	// Space splits at ASCII white space, and changes nothing.
	Space Tokenizer = "space"
)

// Check rejects an unknown tokenizer.
func (t Tokenizer) Check() error {
	if t != Words && t != Space {
		return fmt.Errorf("there is no tokenizer %q; use words or space", t)
	}
	return nil
}

type class uint8

const (
	separator class = iota
	letter
	han
	joiner
)

func classOf(c rune) class {
	switch {
	case c == 0x200c:
		return joiner
	case !unicode.IsLetter(c) && !unicode.IsMark(c) && !unicode.IsDigit(c):
		return separator
	case c >= 0x2e80 && unicode.Is(unicode.Han, c):
		return han
	}
	return letter
}

// common holds the classes of the alphabets from Latin to Thai.
var common = func() (classes [0xe80]class) {
	for c := range classes {
		classes[c] = classOf(rune(c))
	}
	return classes
}()

func isSpace(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }

// Next finds the first token of text, as it is spelled there. At the end, start is len(text).
func (t Tokenizer) Next(text []byte) (start, end int) {
	if t == Space {
		for start < len(text) && isSpace(text[start]) {
			start++
		}
		for end = start; end < len(text) && !isSpace(text[end]); {
			end++
		}
		return start, end
	}
	for at := 0; at < len(text); {
		c, size := rune(text[at]), 1
		if c >= utf8.RuneSelf {
			c, size = utf8.DecodeRune(text[at:])
		}
		var kind class
		if int(c) < len(common) {
			kind = common[c]
		} else {
			kind = classOf(c)
		}
		switch at += size; {
		case kind == letter:
			end = at
		case end == 0 && kind == han:
			return start, at
		case end == 0:
			start = at
		case kind != joiner:
			return start, end
		}
	}
	return start, max(start, end)
}

// Normalize turns a token that Next found into a word.
func (t Tokenizer) Normalize(token string) string {
	if t == Space {
		return token
	}
	return norm.NFC.String(strings.ToLower(norm.NFC.String(token)))
}

// Split returns the words of text.
func (t Tokenizer) Split(text string) (words []string) {
	for rest := []byte(text); ; {
		start, end := t.Next(rest)
		if start == len(rest) {
			return words
		}
		words, rest = append(words, t.Normalize(string(rest[start:end]))), rest[end:]
	}
}

// Cut returns the length of a prefix of text, as long as it can cheaply find, that splits no token. It may be 0.
func (t Tokenizer) Cut(text []byte) int {
	for end := len(text); end > 0; {
		c, size := utf8.DecodeLastRune(text[:end])
		// A carriage return may yet be followed by its line feed, and an error by the rest of its character.
		if c != '\r' && (isSpace(text[end-1]) || t == Words && c != utf8.RuneError && (classOf(c) == separator || classOf(c) == han)) {
			return end
		}
		end -= size
	}
	return 0
}
