package bridge

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/alecthomas/kong"

	"github.com/sparselex/sparselex/cmd/internal/flags"
	"github.com/sparselex/sparselex/internal/algebra/search"
	"github.com/sparselex/sparselex/internal/machine/parallel"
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
func withKeywords[Flags any](work func(building, *call, Flags) (any, error)) operation {
	type line struct {
		Own     Flags `embed:""`
		Threads int
	}
	parser := sync.OnceValue(newKeywordParser[line]) // kong takes milliseconds
	return taking(building{}, func(q building, c *call) (any, error) {
		parsed, given, err := parser().parse(q.Keywords)
		if err != nil {
			return nil, wrongCall{err}
		}
		c.Given, c.Threads = given, parallel.Threads(parsed.Threads)
		q.addInputs(given)
		if err := c.Unused("without {output}", "resume", "force"); err != nil && len(q.Output) == 0 {
			return nil, wrongCall{err}
		}
		if err := cmp.Or(parallel.CheckThreads(c.Threads), q.readLanguages(c)); err != nil {
			return nil, err
		}
		return work(q, c, parsed.Own)
	})
}

type keywordParser[Line any] struct {
	sync.Mutex
	line, defaults Line
	known          map[string]*kong.Flag // the fields of line, by their keywords
}

func newKeywordParser[Line any]() *keywordParser[Line] {
	p := &keywordParser[Line]{known: map[string]*kong.Flag{}}
	parser := kong.Must(&p.line, append(flags.Parser(), kong.NoDefaultHelp())...)
	for _, flag := range parser.Model.Flags {
		p.known[keywordOf(option.Name(flag.Name))] = flag
	}
	if _, err := parser.Parse(nil); err != nil {
		panic(err) // a default is wrong
	}
	p.defaults = p.line
	return p
}

// parse returns the defaults with the keywords' values, and the flags that a keyword named, as Call.Given has them.
func (p *keywordParser[Line]) parse(keywords map[string]json.RawMessage) (line Line, given map[string]bool, _ error) {
	p.Lock()
	defer p.Unlock()
	p.line, given = p.defaults, map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(keywords)) {
		flag := p.known[keywordOf(option.Name(name))]
		if flag == nil {
			names := slices.Sorted(maps.Keys(p.known))
			return line, nil, fmt.Errorf("unexpected keyword %s; the nearest is %s", name, names[search.NewSpeller(names).Closest(name, 1)[0].Row])
		}
		err := setFlag(flag, keywords[name])
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return line, nil, wrongType(option.Name(name), mismatch)
		} else if err != nil {
			return line, nil, fmt.Errorf("%s: %w", name, err)
		}
		given[flag.Name] = flags.IsOn(flag)
	}
	return p.line, given, nil
}

func setFlag(flag *kong.Flag, value []byte) error {
	if err := json.Unmarshal(value, flag.Target.Addr().Interface()); err != nil {
		return err
	}
	if flag.Enum != "" && !flag.EnumMap()[flag.Target.String()] {
		return fmt.Errorf("expected one of %q, not %s", flag.EnumSlice(), value)
	}
	if count, ok := flag.Target.Interface().(flags.Count); ok {
		return count.Validate()
	}
	return nil
}

// pattern is the values of a flag that names a file for each language.
type pattern struct {
	Flag              option.Name
	Values, Languages labels
}

// resolve returns each language's path, which is empty if it has none.
func (q pattern) resolve(*call) (any, error) {
	found, err := flags.Paths(q.Values).Resolve(q.Flag, q.Languages)
	if err != nil {
		return nil, wrongCall{err}
	}
	paths := make([]string, len(q.Languages))
	for i, language := range q.Languages {
		paths[i] = found[language]
	}
	return paths, nil
}
