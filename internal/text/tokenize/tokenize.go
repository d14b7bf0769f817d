// Package tokenize splits text into words, in the same way for training and for evaluation.
package tokenize

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"
)

// Tokenizer is a way to split text, by its name in model.json.
type Tokenizer string

const (
	// Words takes runs of letters, marks and digits, in lower case and Unicode's form NFC, and Han
	// characters one at a time. Invisible format characters do not end a word, and only those that spell it are kept.
	// The escapes of Moses, such as &apos;, count as the punctuation that they stand for.
	Words Tokenizer = "words3"
	// Words2 and Words1 are earlier versions, which stored models and checkpoints still need. Words2 knows no escapes.
	Words2 Tokenizer = "words2"
	// Words1 also splits at every format character but U+200C, and lowers a final Σ to σ.
	Words1 Tokenizer = "words"
	// Space splits at ASCII white space, and changes nothing.
	Space Tokenizer = "space"
)

var all = []Tokenizer{Words, Words2, Words1, Space} // the latest first

// Known reports whether t is one of the tokenizers.
func (t Tokenizer) Known() bool { return slices.Contains(all, t) }

// Latest is the option that asks for the newest version of Words.
const Latest = "words"

// FromOption returns the tokenizer that an option of training asks for.
func FromOption(option string) (Tokenizer, error) {
	for _, t := range all {
		if option == t.Option() || option == Latest {
			return t, nil
		}
	}
	return "", fmt.Errorf("there is no tokenizer %q; use words or space", option)
}

// Option returns the option that asks for t and no later version.
func (t Tokenizer) Option() string {
	if t == Words1 {
		return "words1"
	}
	return string(t)
}

type class uint8

const (
	separator class = iota
	letter
	han
	joiner // part of a word if it stands between two letters
)

const (
	zeroWidthSpace          = '\u200b'
	zeroWidthNonJoiner      = '\u200c'
	zeroWidthJoiner         = '\u200d'
	mongolianVowelSeparator = '\u180e'
)

// isFormat reports whether c is invisible and marks no break between words, like a soft hyphen or a joiner.
func isFormat(c rune) bool {
	return unicode.Is(unicode.Cf, c) && c != zeroWidthSpace && !unicode.Is(unicode.Prepended_Concatenation_Mark, c)
}

func classOf(c rune) class {
	switch {
	case !unicode.IsLetter(c) && !unicode.IsMark(c) && !unicode.IsDigit(c):
		if isFormat(c) {
			return joiner
		}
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

var escapes = []string{"apos;", "quot;", "lt;", "gt;", "#124;", "#91;", "#93;", "bar;", "bra;", "ket;", "#39;", "#34;", "nbsp;"}

// escapeLength is that of the escape at the start of text, which follows an ampersand. It may have been escaped again.
func escapeLength(text []byte) int {
	rest := text
	for found := true; found; {
		rest, found = bytes.CutPrefix(rest, []byte("amp;"))
	}
	for _, escape := range escapes {
		if bytes.HasPrefix(rest, []byte(escape)) {
			return len(text) - len(rest) + len(escape)
		}
	}
	return len(text) - len(rest)
}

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
			for at < len(text) && text[at] < utf8.RuneSelf && common[text[at]] == letter {
				at++
			}
			end = at
		case end == 0 && kind == han:
			return start, at
		case end == 0:
			if c == '&' && t == Words {
				at += escapeLength(text[at:])
			}
			start = at
		case kind != joiner || t == Words1 && c != zeroWidthNonJoiner:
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
	if t != Words1 {
		token = strings.Map(dropLayout, token)
	}
	token = norm.NFC.String(token)
	lower := strings.ToLower(token)
	if lower == token {
		return token
	}
	if t != Words1 && strings.ContainsRune(token, 'Σ') { // the one letter whose lower case depends on its place
		lower = strings.ToLower(cases.Lower(language.Und).String(token))
	}
	return norm.NFC.String(lower)
}

// dropLayout is for strings.Map. It drops the format characters that are no part of a word's spelling.
func dropLayout(c rune) rune {
	if c >= utf8.RuneSelf && isFormat(c) && c != zeroWidthNonJoiner && c != zeroWidthJoiner && c != mongolianVowelSeparator {
		return -1
	}
	return c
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
		// The other three may stand inside an escape.
		if !strings.ContainsRune("\r&#;", c) && (isSpace(text[end-1]) || t != Space && c != utf8.RuneError && (classOf(c) == separator || classOf(c) == han)) {
			return end
		}
		end -= size
	}
	return 0
}
