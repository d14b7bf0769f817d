package flags

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/sparselex/sparselex/align"
	"github.com/sparselex/sparselex/baseline"
	"github.com/sparselex/sparselex/bisparse"
	"github.com/sparselex/sparselex/mamus"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/option"
	"github.com/sparselex/sparselex/sgd"
	"github.com/sparselex/sparselex/solver"
	"github.com/sparselex/sparselex/transgram"
)

// Defaults hands the libraries' defaults to the flags' tags. The field MinCount is ${min_count}, after its prefix here if it has one.
func Defaults() kong.Vars {
	vars := kong.Vars{"language": "data", "solvers": "active,cd,lars,fista"}
	add := func(prefix string, options any) {
		value := reflect.ValueOf(options)
		for _, field := range reflect.VisibleFields(value.Type()) {
			if field.IsExported() && field.Type.Kind() != reflect.Struct {
				vars[prefix+strings.ReplaceAll(string(option.OfField(field.Name)), "-", "_")] = flagText(value.FieldByIndex(field.Index).Interface())
			}
		}
	}
	add("", model.DefaultQueryOptions())
	add("", sgd.DefaultOptions())
	add("", mamus.DefaultOptions())
	add("", solver.DefaultLearnOptions())
	add("align_", baseline.DefaultAlignOptions())
	add("coupled_", bisparse.DefaultOptions())
	add("transgram_", transgram.DefaultOptions())
	add("link_", sgd.DefaultLinkOptions())
	return vars
}

func flagText(value any) string {
	if steps, ok := value.([]align.Step); ok {
		return cmp.Or(strings.ReplaceAll(strings.Trim(fmt.Sprint(steps), "[]"), " ", ","), "none")
	}
	return fmt.Sprint(value)
}
