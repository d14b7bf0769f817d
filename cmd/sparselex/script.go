package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/sparselex/sparselex/align"
	"github.com/sparselex/sparselex/baseline"
	"github.com/sparselex/sparselex/internal/formats/files"
	"github.com/sparselex/sparselex/mamus"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/vectors"
)

// scriptCommand takes the flags of the MAMUS paper's mamus.py.
type scriptCommand struct {
	SourceEmbedding    string  `required:"" placeholder:"FILE" help:"The vectors that the dictionary is learned on."`
	TargetEmbedding    string  `placeholder:"FILE" help:"The vectors to code."`
	SourceLangID       string  `name:"source-lang-id" default:"en" help:"The source's language."`
	TargetLangID       string  `name:"target-lang-id" default:"fr" help:"The language to write. It may be the source's."`
	DictionaryFile     string  `placeholder:"FILE" help:"A lexicon, the target's word first (default: identical spellings)."`
	DictionaryFallback bool    `help:"Use identical spellings if the lexicon does not exist."`
	OutPath            string  `type:"output" required:"" placeholder:"FILE" help:"The text file that the codes are appended to."`
	Lda                float64 `default:"0.1" help:"λ. With 0, the mapped dense vectors are written instead of codes."`
	K                  int     `name:"K" default:"1200" help:"Number of atoms."`
	PreprocSteps       string  `enum:"intact,unit,unit-center,center,center-unit" default:"unit" help:"One of ${enum}."`
	TrafoType          string  `enum:"isometric,pinv" default:"isometric" help:"One of ${enum}."`
	MaxAlignedWords    int     `default:"-1" help:"Read the lexicon up to this many distinct target words."`
	AlphasAny          bool    `xor:"sign" help:"Allow negative coefficients."`
	AlphasNonneg       bool    `xor:"sign" help:"Do not, which is the default."`
	// These change none of the script's results.
	EmbeddingMode string `hidden:""`
	SourceCorpus  string `hidden:""`
	TargetCorpus  string `hidden:""`
}

// routeScript sends a call of mamus with the script's flags to mamus-script.
func routeScript(args []string) []string {
	if len(args) > 0 && args[0] == "mamus" && slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "--source-embedding") }) {
		return append([]string{"mamus-script"}, args[1:]...)
	}
	return args
}

func (c *scriptCommand) Help() string {
	return "Calls with the same source and settings learn the same dictionary. Example:\n\n" +
		"\tsparselex mamus-script --source-embedding en.vec --target-embedding da.vec --target-lang-id da --dictionary-file da-en.txt --out-path codes.txt"
}

func (c *scriptCommand) options(e *environment) (opts mamus.Options, err error) {
	const scriptsMaxWords = 500_000
	opts = mamus.DefaultOptions()
	opts.MaxWords, opts.Warn, opts.Progress = scriptsMaxWords, e.Warn, e.reporter().Progress
	opts.Solver.Lambda, opts.Solver.Atoms, opts.Solver.Signed, opts.Solver.Threads = c.Lda, c.K, c.AlphasAny, e.threads
	if c.TrafoType == "pinv" {
		opts.Map = align.PseudoInverse
	}
	opts.Preprocess, err = align.ParseSteps(strings.NewReplacer("intact", "none", "-", ",").Replace(c.PreprocSteps))
	if c.TargetLangID != c.SourceLangID && c.TargetEmbedding == "" {
		return opts, usagef("give --target-embedding, or --target-lang-id %s for the source's own codes", c.SourceLangID)
	}
	return opts, usage(err, opts.Check())
}

func (c *scriptCommand) usesLexicon() bool {
	_, err := os.Stat(c.DictionaryFile)
	fallsBack := c.DictionaryFallback && errors.Is(err, fs.ErrNotExist)
	return c.DictionaryFile != "" && c.TargetLangID != c.SourceLangID && !fallsBack
}

// lexicon returns the pairs to use, or nil.
func (c *scriptCommand) lexicon(e *environment) (*vectors.Lexicon, error) {
	if !c.usesLexicon() {
		return nil, nil
	}
	lexicon, err := vectors.ReadLexicon(c.DictionaryFile, e.Warn)
	if err != nil || c.MaxAlignedWords <= 0 {
		return lexicon, err
	}
	seen := map[string]bool{}
	lexicon.Entries = slices.DeleteFunc(lexicon.Entries, func(entry vectors.Entry) bool {
		seen[entry.Left] = true
		return len(seen) > c.MaxAlignedWords
	})
	return lexicon, nil
}

func (c *scriptCommand) run(ctx context.Context, e *environment) (*outcome, error) {
	opts, err := c.options(e)
	if err != nil {
		return nil, err
	}
	m, err := c.build(ctx, e, opts)
	if err != nil {
		return nil, err
	}
	export := model.DefaultExportOptions()
	export.Languages, export.Threads = []string{c.TargetLangID}, e.threads
	if c.Lda == 0 {
		export.Space = model.DenseSpace
	}
	words := 0
	err = files.Append(ctx, c.OutPath, func(w io.Writer) (err error) {
		words, err = m.Export(ctx, w, export)
		return err
	})
	if err != nil {
		return nil, err
	}
	return &outcome{object{"output": c.OutPath, "words": words}, fmt.Sprintf("Appended %d words to %s.\n", words, c.OutPath)}, nil
}

// build makes a model in memory that has the language to write.
func (c *scriptCommand) build(ctx context.Context, e *environment, opts mamus.Options) (*model.Model, error) {
	source := vectors.Language{Name: c.SourceLangID, SetPath: c.SourceEmbedding}
	var targets []vectors.Language
	switch {
	case c.TargetLangID != c.SourceLangID:
		lexicon, err := c.lexicon(e)
		if err != nil {
			return nil, err
		}
		targets = []vectors.Language{{Name: c.TargetLangID, SetPath: c.TargetEmbedding, Lexicon: lexicon}}
	case c.TargetEmbedding != "" && !files.Same(c.TargetEmbedding, c.SourceEmbedding):
		// More words of the source's language need its atoms, and no map.
		if c.Lda > 0 {
			learned, err := mamus.Fit(ctx, source, nil, opts)
			if err != nil {
				return nil, err
			}
			opts.GivenAtoms, _ = learned.Dictionary() // it is in memory
		}
		source.SetPath = c.TargetEmbedding
	}
	if c.Lda == 0 {
		return baseline.FitAlign(ctx, source, targets, baseline.AlignOptions{BuildOptions: opts.BuildOptions, Map: opts.Map, Threads: e.threads})
	}
	return mamus.Fit(ctx, source, targets, opts)
}
