// Package option lets an error or a warning name an option without knowing how its reader sets it. A message
// has {min-count}, or {space=codes} with a value. A Go program reads MinCount, the command's user --min-count,
// and Python's min_count.
package option

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

// Name is an option's name, in lower case with hyphens, as in "min-count".
type Name string

// Spelling writes an option, and a value for it unless that is empty. A program that
// has its own names for the options sets this while no call to a library is running.
var Spelling = func(name Name, value string) string {
	return strings.TrimSuffix(name.Field()+" = "+value, " = ")
}

// fields has the options whose field is not their name in capitals.
var fields = map[Name]string{
	"lexicon-order": "Order", "max-error": "Form.Bound", "nonzeros": "NonZeros", "self-learn": "Supervision", "solver": "Method", "tokenize": "Tokenizer",
}

// Field returns the field of an options struct that sets the option.
func (n Name) Field() string {
	field := ""
	for word := range strings.FieldsFuncSeq(string(n), func(r rune) bool { return r == '-' }) {
		field += strings.ToUpper(word[:1]) + word[1:]
	}
	return cmp.Or(fields[n], field)
}

var wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)

// OfField is the inverse of Field.
func OfField(field string) Name {
	for name, known := range fields {
		if known == field {
			return name
		}
	}
	return Name(strings.ToLower(wordStart.ReplaceAllString(field, "$1-$2")))
}

func (n Name) String() string { return Spelling(n, "") }

// Error is a failure that other values of some options would avoid.
type Error struct {
	error
	Names []Name
}

func (e *Error) Unwrap() error { return e.error }

var placeholder = regexp.MustCompile(`\{([a-z][a-z0-9-]*)(?:=([^}]+))?\}`)

// Errorf is fmt.Errorf for a format that names options. It returns an *Error. Braces in the arguments mean nothing.
func Errorf(format string, args ...any) error {
	e := &Error{}
	e.error = fmt.Errorf(placeholder.ReplaceAllStringFunc(format, func(found string) string {
		parts := placeholder.FindStringSubmatch(found)
		e.Names = append(e.Names, Name(parts[1]))
		return Spelling(Name(parts[1]), parts[2])
	}), args...)
	return e
}

// Sprintf is Errorf for a warning.
func Sprintf(format string, args ...any) string { return Errorf(format, args...).Error() }
