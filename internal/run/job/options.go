package job

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/sparselex/sparselex/align"
	"github.com/sparselex/sparselex/checkpoint"
	"github.com/sparselex/sparselex/internal/formats/labels"
	"github.com/sparselex/sparselex/matrix"
)

// withoutEffect marks the options that no result depends on. So are all functions, which cannot be compared.
var withoutEffect = []string{"Threads", "CacheDir", "Checkpoints", "Force", "Resume", "Guarded"}

// LeftBatches is the name, in a run's identity, of whether its effort follows its atoms.
const LeftBatches = "leaving out --batches"

// optionNames has the options that users do not know as --their-name. The fields of one without a name stand for themselves.
var optionNames = map[string]string{
	"Solver": "", "Form": "", "Options.Method": "--solver", "Order": "--lexicon-order", "Tokenizer": "--tokenize",
	"GivenAtoms": "--dictionary", "AtomNames": "the list of atom names", "NonZeros": "--nonzeros",
	"Form.Kind": "the kind of code", "Form.Bound": "its bound", "Form.NonZeros": "the limit set by --nonzeros",
	"LearnOptions.NonZeros": "the aim set by --nonzeros", "MoreBatches": LeftBatches,
}

// Identify describes a struct of options, for a run's checkpoints. It takes every exported field, at any depth,
// so a new option needs no code here. Its zero value must do what was done before it came.
// A string called Dictionary, or whose name ends in Path, names a file, which counts by its content.
func Identify(options any) (checkpoint.Identity, error) {
	w := newWalk()
	w.fields("", reflect.ValueOf(options))
	return w.run, w.err
}

type walk struct {
	run  checkpoint.Identity
	sums map[string]string // by path, as one text may be named many times
	err  error

	threads int // that sum a file; an option of that name sets it
}

func newWalk() *walk {
	return &walk{run: checkpoint.NewIdentity(), sums: map[string]string{}, threads: 1}
}

var wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)

// fields records those of a struct but the ones to skip. Their names start with the owner's.
func (w *walk) fields(owner string, value reflect.Value, skip ...string) {
	for field, member := range value.Fields() {
		if field.Name == "Threads" {
			w.threads = max(int(member.Int()), 1)
		}
		if !field.IsExported() || slices.Contains(withoutEffect, field.Name) || slices.Contains(skip, field.Name) {
			continue
		}
		name, renamed := optionNames[value.Type().Name()+"."+field.Name]
		if !renamed {
			name, renamed = optionNames[field.Name]
		}
		plain := strings.ToLower(wordStart.ReplaceAllString(field.Name, "$1-$2"))
		switch {
		case field.Anonymous:
			name = owner
		case owner != "":
			name = owner + " " + plain
		case !renamed:
			name = "--" + plain
		}
		if member.Kind() == reflect.String && (strings.HasSuffix(field.Name, "Path") || field.Name == "Dictionary") {
			w.file(name, member.String())
			w.file(name+"'s word list", ListBeside(member.String()))
		} else if owner == "" || !member.IsZero() {
			w.value(name, member)
		}
	}
}

func (w *walk) value(name string, value reflect.Value) {
	for w.run[name] != "" && !value.IsZero() { // two structs have a field of this name
		name += "'"
	}
	switch kind := value.Kind(); {
	case kind == reflect.Func, (kind == reflect.Pointer || kind == reflect.Interface) && value.IsNil(), w.run[name] != "":
	case w.whole(name, value):
	case kind == reflect.Pointer, kind == reflect.Interface:
		w.value(name, value.Elem())
	case kind == reflect.Struct:
		w.fields(name, value)
	case kind == reflect.Map:
		for key, member := range value.Seq2() {
			w.value(fmt.Sprint(name, " ", key), member)
		}
	case kind == reflect.Slice, kind == reflect.Array:
		for i := range value.Len() {
			w.value(fmt.Sprint(name, " ", i+1), value.Index(i))
		}
	default:
		w.run.With(name, value.Interface())
	}
}

// whole records a value that is not taken apart, and reports whether this is one.
func (w *walk) whole(name string, value reflect.Value) bool {
	if value.Type() == reflect.TypeFor[matrix.Floats]() {
		w.run.AddValue(name, value.Interface())
		return true
	}
	switch v := value.Interface().(type) {
	case *matrix.Dense:
		w.run.AddContent(name, v.WriteNPY)
	case []string:
		if v != nil {
			w.lines(name, v)
		}
	case []align.Step:
		w.run.With(name, v)
	case align.Blend:
		if v.Share > 0 {
			w.run.With(name, v)
		}
	case align.Supervision:
		if v.Learns() {
			w.run.With("--"+string(v), true)
		}
	default:
		return false
	}
	return true
}

func (w *walk) lines(name string, lines []string) {
	w.run.AddContent(name, func(to io.Writer) error { return labels.WriteLines(to, lines) })
}

func (w *walk) file(name, path string) {
	if sum := w.sums[path]; sum != "" {
		w.run[name] = sum
	} else if path != "" {
		w.err = errors.Join(w.err, w.run.AddLargeFile(name, path, w.threads))
		w.sums[path] = w.run[name]
	}
}
