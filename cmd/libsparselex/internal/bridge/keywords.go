package bridge

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/alecthomas/kong"

	"github.com/sparselex/sparselex/cmd/internal/flags"
	"github.com/sparselex/sparselex/internal/algebra/search"
	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/option"
)

func init() { option.Spelling = spell }

// keywordOf returns Python's name for an option.
func keywordOf(name option.Name) string {
	return cmp.Or(map[option.Name]string{"lambda": "lambda1", "lexicon": "lexicons"}[name], strings.ReplaceAll(string(name), "-", "_"))
}

func spell(name option.Name, value string) string {
	switch {
	case value == "true":
		value = "True"
	case value == "":
		return keywordOf(name)
	case unicode.IsLetter(rune(value[0])):
		value = `"` + value + `"`
	}
	return keywordOf(name) + "=" + value
}

// withKeywords makes an operation of one that takes a struct of flags, which the request's keywords set.
func withKeywords[Flags any](work func(request, context.Context, Flags, flags.Call, *Reply) error) operation {
	return func(q request, ctx context.Context, _ []matrix.Floats, reply *Reply) error {
		var line struct {
			Own     Flags `embed:""`
			Threads int   `default:"${threads}"`
		}
		given, err := setFlags(&line, q.Build.Keywords)
		if err != nil {
			return wrongCall{err}
		}
		q.Build.addInputs(given)
		given["from"] = q.Model != 0
		call := flags.Call{Given: given, Threads: parallel.Threads(line.Threads), Warn: reply.warn, Progress: q.progress.report}
		if err := call.Unused("without {output}", "resume", "force"); err != nil && len(q.Path) == 0 {
			return wrongCall{err}
		}
		if err := parallel.CheckThreads(call.Threads); err != nil {
			return err
		}
		return work(q, ctx, line.Own, call, reply)
	}
}

// setFlags gives the flags their defaults and then the keywords' values. It returns those that a keyword named.
func setFlags(grammar any, keywords map[string]string) (given map[string]bool, err error) {
	parser := kong.Must(grammar, append(flags.Parser(), kong.NoDefaultHelp())...)
	if _, err := parser.Parse(nil); err != nil {
		return nil, err
	}
	known, given := map[string]*kong.Flag{}, map[string]bool{}
	for _, flag := range parser.Model.Flags {
		known[keywordOf(option.Name(flag.Name))] = flag
	}
	for _, name := range slices.Sorted(maps.Keys(keywords)) {
		flag := known[keywordOf(option.Name(name))]
		if flag == nil {
			names := slices.Sorted(maps.Keys(known))
			return nil, fmt.Errorf("unexpected keyword %s; the nearest is %s", name, names[search.NewSpeller(names).Closest(name, 1)[0].Row])
		}
		if err := setFlag(flag, keywords[name]); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		given[flag.Name] = true
	}
	return given, nil
}

func setFlag(flag *kong.Flag, text string) error {
	scanner := kong.ScanFromTokens(kong.Token{Type: kong.FlagValueToken, Value: text})
	if err := flag.Mapper.Decode(&kong.DecodeContext{Value: flag.Value, Scan: scanner}, flag.Target); err != nil {
		if flag.Target.Kind() == reflect.Struct { // which has its own words
			return err
		}
		return fmt.Errorf("expected %s, not %q", pythonTypes[flag.Target.Kind()], text)
	}
	if flag.Enum != "" && !flag.EnumMap()[text] {
		return fmt.Errorf("expected one of %q, not %q", flag.EnumSlice(), text)
	}
	if value, ok := flag.Target.Interface().(interface{ Validate() error }); ok {
		return value.Validate()
	}
	return nil
}
