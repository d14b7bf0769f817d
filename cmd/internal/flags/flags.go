// Package flags holds the flags that the command and the Python package share, and turns them into the libraries'
// options. Python's keywords are these flags, so the two cannot drift apart.
package flags

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/sparselex/sparselex/align"
	"github.com/sparselex/sparselex/internal/formats/files"
	"github.com/sparselex/sparselex/internal/run/job"
	"github.com/sparselex/sparselex/option"
)

// Call is what a command is given besides its own flags.
type Call struct {
	Given   map[string]bool // the flags that were named, by their long names; a switch that was turned off is false
	Threads int
	job.Reporter
}

// preset gives a flag a preset's value, unless the call names it.
func preset[T any](call Call, flag string, field *T, value T) {
	if !call.Given[flag] {
		*field = value
	}
}

// named returns those of some flags that the call gives, as the caller spells them.
func (c Call) named(flags ...string) (given []string) {
	for _, flag := range flags {
		if c.Given[flag] {
			given = append(given, option.Name(flag).String())
		}
	}
	return given
}

// Unused refuses any of the flags that the call gives, as it would be ignored under some condition, which may name options.
func (c Call) Unused(condition string, flags ...string) error {
	if given := c.named(flags...); given != nil {
		return option.Errorf("%s would have no effect "+condition+"; leave that out", strings.Join(given, " and "))
	}
	return nil
}

// Parser returns the options that kong needs for these flags.
func Parser() []kong.Option {
	return []kong.Option{kong.WithHyphenPrefixedParameters(true), kong.NamedMapper("output", kong.MapperFunc(decodeOutput)), Defaults()}
}

// Given returns the flags that a command line names.
func Given(parsed *kong.Context) map[string]bool {
	given := map[string]bool{}
	for _, element := range parsed.Path {
		if element.Flag != nil {
			given[element.Flag.Name] = IsOn(element.Flag)
		}
	}
	return given
}

// IsOn is false of a switch that is off, which asks for nothing that could be ignored.
func IsOn(flag *kong.Flag) bool { return !flag.IsBool() || flag.Target.Bool() }

// decodeOutput reads a flag of type "output", where - means standard output.
func decodeOutput(ctx *kong.DecodeContext, target reflect.Value) error {
	var path string
	if err := ctx.Scan.PopValueInto("path", &path); err != nil {
		return err
	}
	if path == "" && ctx.Value.Required {
		return errors.New("the path is empty")
	}
	if path == "-" {
		path = files.Stdout
	}
	target.SetString(path)
	return nil
}

// Steps is the value of --preprocess.
type Steps struct{ List []align.Step }

func (s *Steps) UnmarshalText(text []byte) (err error) {
	s.List, err = align.ParseSteps(string(text))
	return err
}

// Count is a flag's value that cannot be negative.
type Count int

func (c Count) Validate() error {
	if c < 0 {
		return fmt.Errorf("%d must not be negative", c)
	}
	return nil
}
