// Command sparselex builds, queries and evaluates sparse multilingual word vectors.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/sparselex/sparselex/internal/cpu"
	"github.com/sparselex/sparselex/internal/files"
	"github.com/sparselex/sparselex/internal/parallel"
	"github.com/sparselex/sparselex/internal/ui"
)

type commandLine struct {
	Threads int  `help:"Number of threads (default: the ${threads} CPUs that this process may use)." default:"${threads}" placeholder:"N"`
	JSON    bool `help:"Print the result as one JSON object."`

	Demo demoCommand `cmd:"" group:"Start here:" help:"Run the whole job on a small built-in sample."`
	Info infoCommand `cmd:"" group:"Start here:" help:"Show the CPU and the kernels in use."`

	Mamus       mamusCommand     `cmd:"" group:"Build a model:" help:"Give the words of many languages sparse codes over one dictionary."`
	Transgram   transgramCommand `cmd:"" group:"Build a model:" help:"Train aligned vectors for many languages from parallel text."`
	Add         addCommand       `cmd:"" group:"Build a model:" help:"Add languages to a model."`
	MamusScript scriptCommand    `cmd:"" group:"Build a model:" help:"Run mamus with the flags and the text output of the paper's script."`

	Multisparse  multisparseCommand  `cmd:"" group:"Build a baseline:" help:"Learn a dictionary for each language, tied to the source's codes."`
	Bisparse     bisparseCommand     `cmd:"" group:"Build a baseline:" help:"Learn the dictionaries and codes of two languages jointly."`
	Align        alignCommand        `cmd:"" group:"Build a baseline:" help:"Map dense vectors into one space: Procrustes, MUSE or multiCCA."`
	Multicluster multiclusterCommand `cmd:"" group:"Build a baseline:" help:"Train one vector for each group of translations."`
	Compare      compareCommand      `cmd:"" group:"Build a baseline:" help:"Time MAMUS, MultiSparse and BiSparse on the same inputs."`

	Translate translateCommand `cmd:"" group:"Use a model:" help:"List the nearest words in another language."`
	Nearest   nearestCommand   `cmd:"" group:"Use a model:" help:"List the words nearest to a sum of words from any languages."`
	Atoms     atomsCommand     `cmd:"" group:"Use a model:" help:"Show the top words of each atom, or of one word's atoms."`
	Eval      evalCommands     `cmd:"" group:"Use a model:" help:"Measure how good a model or a file of vectors is."`
	Report    reportCommand    `cmd:"" group:"Use a model:" help:"Describe a model and its atoms in one HTML file."`
	Export    exportCommand    `cmd:"" group:"Use a model:" help:"Write a model's codes or vectors as text."`

	Inspect inspectCommand `cmd:"" group:"Work on one file:" help:"Say what a file or a model is, and what is odd in it."`
	Train   trainCommand   `cmd:"" group:"Work on one file:" help:"Train skip-gram or CBOW vectors on text."`
	Learn   learnCommand   `cmd:"" group:"Work on one file:" help:"Learn a dictionary of atoms from any rows."`
	Encode  encodeCommand  `cmd:"" group:"Work on one file:" help:"Code any rows over a dictionary."`
	Convert convertCommand `cmd:"" group:"Work on one file:" help:"Convert between formats of word vectors."`
}

// command is implemented by each subcommand. It may return both an outcome and
// an error, when it has written its output but not all is well.
type command interface {
	run(ctx context.Context, e *environment) (*outcome, error)
}

type environment struct {
	*ui.Console
	threads int
	stdin   io.Reader
	given   map[string]bool // the flags on the command line
}

// outcome is a command's result: fields for --json, and text otherwise.
type outcome struct {
	fields object
	text   string
}

type object = map[string]any

// usageError marks a wrong call, as opposed to a failure.
type usageError struct{ error }

// usage joins the errors, if there are any, into a usageError.
func usage(errs ...error) error {
	if err := errors.Join(errs...); err != nil {
		return usageError{err}
	}
	return nil
}

func usagef(format string, args ...any) error { return usage(fmt.Errorf(format, args...)) }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C kills at once
	os.Exit(execute(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// run checks a command's paths, and runs it.
func (e *environment) run(ctx context.Context, c command, touched footprint) (*outcome, error) {
	if err := touched.check(); err != nil {
		return nil, err
	}
	if !touched.mayWaitOnPipe() {
		return c.run(ctx, e)
	}
	var result atomic.Pointer[outcome]
	err := abandonIfStuck(ctx, func() error {
		finished, err := c.run(ctx, e)
		result.Store(finished)
		return err
	})
	return result.Load(), err
}

// execute runs one command line, and returns the exit status.
func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	if len(args) == 0 {
		args = []string{"--help"}
	}
	var line commandLine
	helped := false
	parser := kong.Must(&line, kong.Name("sparselex"), kong.WithHyphenPrefixedParameters(true), kong.Writers(stdout, stderr), kong.Exit(func(int) { helped = true }),
		kong.Description("Exact sparse coding, and multilingual word vectors built on it."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, FlagsLast: true, NoExpandSubcommands: true, WrapUpperBound: 110}),
		kong.NamedMapper("output", kong.MapperFunc(decodeOutput)), defaults())
	parsed, err := parser.Parse(routeScript(args))
	if helped {
		return 0
	}
	var result *outcome
	if err != nil {
		line.JSON, err = slices.Contains(args, "--json"), usagef("%w; see --help", err)
	} else if err = usage(cpu.SettingError, parallel.CheckThreads(line.Threads)); err == nil {
		e := &environment{ui.NewConsole(stderr), line.Threads, stdin, map[string]bool{}}
		for _, element := range parsed.Path {
			if element.Flag != nil {
				e.given[element.Flag.Name] = true
			}
		}
		selected := parsed.Selected().Target.Addr().Interface().(command)
		var touched footprint
		if touched, err = footprintOf(selected); err == nil {
			result, err = e.run(ctx, selected, touched)
		}
		if files.IsStdout(touched.file) {
			stdout = stderr // the data has standard output to itself
		}
		e.Close()
	}
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted; a command that takes --resume can go on from here")
	}
	failure := err
	printErr := abandonIfStuck(ctx, func() error { return printOutcome(stdout, result, failure, line.JSON) })
	if err = errors.Join(failure, printErr); err == nil {
		return 0
	}
	for problem := range strings.SplitSeq(err.Error(), "\n") {
		fmt.Fprintln(stderr, "sparselex:", ui.Printable(problem))
	}
	if errors.As(err, new(usageError)) {
		return 2
	}
	return 1
}
