package flags

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/option"
)

// Paths are the values of a flag that names a file for each language.
type Paths []string

// Split sorts the values into those of the form NAME=PATH, and at most one other.
func (p Paths) Split(flag option.Name, names []string) (named map[string]string, pattern string, err error) {
	named = map[string]string{}
	for _, value := range p {
		name, path, cut := strings.Cut(value, "=")
		switch {
		case cut && slices.Contains(names, name) && named[name] == "" && path != "":
			named[name] = path
		case cut && model.CheckNames(name) == nil && !strings.Contains(value, "{"):
			return nil, "", fmt.Errorf("%s %s: give at most one path for each of %s; for a file with = in its name, write ./%s", flag, value, strings.Join(names, ", "), value)
		case pattern != "":
			return nil, "", fmt.Errorf("%s has both %s and %s; give one pattern, and LANG=PATH for the exceptions", flag, pattern, value)
		default:
			pattern = value
		}
	}
	return named, pattern, nil
}

// Resolve returns the path of each language that has one. LANG=PATH wins over a
// pattern, and a plain path serves if it leaves only one language to choose.
func (p Paths) Resolve(flag option.Name, languages []string) (map[string]string, error) {
	found, pattern, err := p.Split(flag, languages)
	if err != nil {
		return nil, err
	}
	if pattern != "" && !strings.Contains(pattern, "{lang}") && len(languages)-len(found) != 1 {
		return nil, fmt.Errorf("%s %s does not say which language it is for; put {lang} in it, or write LANG=PATH", flag, pattern)
	}
	for _, language := range languages {
		if path := cmp.Or(found[language], pattern); path != "" {
			found[language] = strings.ReplaceAll(path, "{lang}", language)
		}
	}
	return found, nil
}

// OneLanguage returns the language that a flag names, or else the only one that it could.
func OneLanguage(flag option.Name, named string, candidates []string) (string, error) {
	switch {
	case named != "":
		return named, nil
	case len(candidates) == 1:
		return candidates[0], nil
	}
	return "", option.Errorf("choose one of the languages %s with {"+string(flag)+"=LANG}", strings.Join(candidates, ", "))
}
