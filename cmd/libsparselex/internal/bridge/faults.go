package bridge

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"strings"

	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/option"
)

// wrongCall is an error in the flags, which the caller knows as keywords.
type wrongCall struct{ error }

// kindOf tells the caller which exception to raise.
func kindOf(err error) string {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "missing"
	case errors.Is(err, model.ErrNoWord):
		return "word"
	case errors.As(err, new(wrongCall)):
		return "call"
	}
	return ""
}

// asWrongCall words a field of the wrong type as Python would.
func asWrongCall(err error) error {
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return wrongCall{wrongType(option.OfField(mismatch.Field[strings.LastIndexByte(mismatch.Field, '.')+1:]), mismatch)}
	}
	return err
}

// Python's words for Go's types, and for JSON's.
var (
	wantedTypes = map[reflect.Kind]string{reflect.Int: "an int", reflect.Uint64: "an int that is not negative", reflect.Float64: "a number", reflect.Bool: "True or False"}
	givenTypes  = map[string]string{"number": "a number", "string": "a str", "bool": "a bool", "array": "a list", "object": "a dict"}
)

func wrongType(name option.Name, mismatch *json.UnmarshalTypeError) error {
	kind, value, _ := strings.Cut(mismatch.Value, " ") // such as "number 2.5"
	return fmt.Errorf("%s must be %s, not %s", name, cmp.Or(wantedTypes[mismatch.Type.Kind()], "a str"), cmp.Or(value, givenTypes[kind]))
}
