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
	"time"

	"github.com/alecthomas/kong"

	"github.com/sparselex/sparselex/cmd/internal/flags"
	"github.com/sparselex/sparselex/cmd/internal/footprint"
	"github.com/sparselex/sparselex/cmd/sparselex/internal/ui"
	"github.com/sparselex/sparselex/internal/formats/files"
	"github.com/sparselex/sparselex/internal/machine/cpu"
	"github.com/sparselex/sparselex/internal/machine/parallel"
)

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
	start   time.Time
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
func (e *environment) run(ctx context.Context, c command, touched footprint.Paths) (*outcome, error) {
	if touched.NewModel != "" && files.IsStream(touched.NewModel) {
		return nil, usagef("a model is a folder, and cannot be written to %s; name a folder, and export from that", touched.NewModel)
	}
	if err := touched.Check(); err != nil {
		return nil, err
	}
	if !touched.MayWaitOnPipe() {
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

// runParsed runs the command that a line selects, and says which paths it has.
func runParsed(ctx context.Context, parsed *kong.Context, threads int, stdin io.Reader, stderr io.Writer) (*outcome, footprint.Paths, error) {
	if err := usage(cpu.SettingError, parallel.CheckThreads(threads)); err != nil {
		return nil, footprint.Paths{}, err
	}
	selected := parsed.Selected().Target.Addr().Interface().(command)
	if argument, ok := selected.(interface{ open() error }); ok {
		if err := argument.open(); err != nil {
			return nil, footprint.Paths{}, err
		}
	}
	touched, err := footprintOf(selected)
	if err != nil {
		return nil, touched, err
	}
	e := &environment{ui.NewConsole(stderr), parallel.Threads(threads), stdin, flags.Given(parsed), time.Now()}
	defer e.Close()
	result, err := e.run(ctx, selected, touched)
	return result, touched, err
}

// execute runs one command line, and returns the exit status.
func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	if len(args) == 0 {
		args = []string{"--help"}
	}
	args = routeScript(args)
	grammar, line := grammarFor(args[0])
	helped := false
	parser := kong.Must(grammar, append(flags.Parser(), kong.Name("sparselex"), kong.Writers(stdout, stderr), kong.Exit(func(int) { helped = true }),
		kong.Description("Exact sparse coding, and multilingual word vectors built on it."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, FlagsLast: true, NoExpandSubcommands: true, WrapUpperBound: 110}))...)
	parsed, err := parser.Parse(args)
	if helped {
		return 0
	}
	var result *outcome
	if err != nil {
		line.JSON, err = slices.Contains(args, "--json"), usagef("%w; see --help", err)
	} else {
		var touched footprint.Paths
		result, touched, err = runParsed(ctx, parsed, line.Threads, stdin, stderr)
		if files.IsStdout(touched.File) {
			stdout = stderr // the data has standard output to itself
		}
	}
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted; a command that takes --resume can go on from here")
	}
	failure := err
	printErr := abandonIfStuck(ctx, func() error { return printOutcome(stdout, result, failure, line.JSON) })
	err = errors.Join(failure, printErr)
	if err == nil {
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
