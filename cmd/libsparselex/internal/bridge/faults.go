package bridge

import (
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

var pythonTypes = map[reflect.Kind]string{
	reflect.Int: "an int", reflect.Uint64: "an int that is not negative", reflect.Float64: "a number", reflect.Bool: "True or False", reflect.String: "a str",
}

// asWrongCall words an option of the wrong type as Python would.
func asWrongCall(err error) error {
	var mismatch *json.UnmarshalTypeError
	if !errors.As(err, &mismatch) {
		return err
	}
	field := mismatch.Field[strings.LastIndexByte(mismatch.Field, '.')+1:]
	given := strings.NewReplacer("number ", "", "number", "a number", "string", "a str", "bool", "a bool", "array", "a list", "object", "a dict").Replace(mismatch.Value)
	return wrongCall{fmt.Errorf("%s must be %s, not %s", option.OfField(field), pythonTypes[mismatch.Type.Kind()], given)}
}
