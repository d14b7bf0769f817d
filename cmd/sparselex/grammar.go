package main

import (
	"reflect"
	"strings"

	"github.com/sparselex/sparselex/option"
)

func init() {
	option.Spelling = func(name option.Name, value string) string {
		return strings.TrimSpace("--" + string(name) + " " + strings.TrimSuffix(value, "true"))
	}
}

type globalFlags struct {
	Threads int  `help:"The most threads to use, up to the ${threads} CPUs that this process may use (default: all)." default:"${threads}" placeholder:"N"`
	JSON    bool `help:"Print the result as one JSON object."`
}

type commandLine struct {
	Global globalFlags `embed:""`

	Demo demoCommand `cmd:"" group:"Start here:" help:"Run the whole job on a small built-in sample."`
	Info infoCommand `cmd:"" group:"Start here:" help:"Show the CPU and the kernels in use."`

	Mamus       mamusCommand     `cmd:"" group:"Build a model:" help:"Give the words of many languages sparse codes over one dictionary."`
	Transgram   transgramCommand `cmd:"" group:"Build a model:" help:"Train aligned vectors for many languages from parallel text."`
	Add         addCommand       `cmd:"" group:"Build a model:" help:"Add languages to a model."`
	MamusScript scriptCommand    `cmd:"" group:"Build a model:" help:"Run mamus with the flags and the text output of the paper's script."`

	Multisparse  multisparseCommand  `cmd:"" group:"Build a baseline:" help:"Learn a dictionary for each language, tied to the source's codes."`
	Bisparse     bisparseCommand     `cmd:"" group:"Build a baseline:" help:"Learn the dictionaries and codes of two languages jointly."`
	Align        alignCommand        `cmd:"" group:"Build a baseline:" help:"Map dense vectors into one space: Procrustes, MUSE, VecMap or multiCCA."`
	Multicluster multiclusterCommand `cmd:"" group:"Build a baseline:" help:"Train one vector for each group of translations."`
	Compare      compareCommand      `cmd:"" group:"Build a baseline:" help:"Time MAMUS, MultiSparse and BiSparse on the same inputs."`

	Translate translateCommand `cmd:"" group:"Use a model:" help:"List the nearest words in another language."`
	Nearest   nearestCommand   `cmd:"" group:"Use a model:" help:"List the words nearest to a sum of words from any languages."`
	Induce    induceCommand    `cmd:"" group:"Use a model:" help:"Write a lexicon of each word's best translation, with scores."`
	Atoms     atomsCommand     `cmd:"" group:"Use a model:" help:"Show the top words of each atom, or of one word's atoms."`
	Eval      evalCommands     `cmd:"" group:"Use a model:" help:"Measure how good a model or a file of vectors is."`
	Report    reportCommand    `cmd:"" group:"Use a model:" help:"Describe a model and its atoms in one HTML file."`
	Export    exportCommand    `cmd:"" group:"Use a model:" help:"Write a model's codes or vectors as text."`

	Inspect inspectCommand `cmd:"" group:"Work on one file:" help:"Say what a file or a model is, and what is odd in it."`
	Train   trainCommand   `cmd:"" group:"Work on one file:" help:"Train skip-gram or CBOW vectors on text."`
	Learn   learnCommand   `cmd:"" group:"Work on one file:" help:"Learn a dictionary of atoms from any rows."`
	Encode  encodeCommand  `cmd:"" group:"Work on one file:" help:"Code any rows over a dictionary."`
	Links   linksCommand   `cmd:"" group:"Work on one file:" help:"Link the words of parallel sentences, as a word aligner."`
	Convert convertCommand `cmd:"" group:"Work on one file:" help:"Convert between formats of word vectors."`
}

// grammarFor returns a commandLine for kong to fill, without the other commands if the
// first argument names one. Kong takes longer over all of them than many a run does.
func grammarFor(first string) (grammar any, global *globalFlags) {
	kind := reflect.TypeFor[commandLine]()
	named, found := kind.FieldByNameFunc(func(name string) bool { return strings.ToLower(name) == first })
	if found && named.Index[0] > 0 {
		kind = reflect.StructOf([]reflect.StructField{kind.Field(0), named})
	}
	line := reflect.New(kind)
	return line.Interface(), line.Elem().Field(0).Addr().Interface().(*globalFlags)
}
