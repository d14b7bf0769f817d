package flags

import (
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/vectors"
)

// WordLimit is --max-words.
type WordLimit struct {
	MaxWords Count `help:"Read only the first N words of a file of vectors." placeholder:"N"`
}

// ColumnOrder is --lexicon-order.
type ColumnOrder struct {
	LexiconOrder string `help:"Which language a lexicon's first column holds: ${enum}." enum:"auto,target-first,source-first" default:"auto"`
}

// Order takes the target as the language to translate from.
func (f ColumnOrder) Order() vectors.Order {
	return map[string]vectors.Order{"target-first": vectors.FromFirst, "source-first": vectors.ToFirst}[f.LexiconOrder]
}

// Pairing says how vectors and lexicons are read.
type Pairing struct {
	MaxPairs Count `help:"Use only the first N usable pairs of a lexicon." placeholder:"N"`
	WordLimit
	ColumnOrder
}

// Resumable is --resume.
type Resumable struct {
	Resume bool `help:"Go on from where the same command was stopped. If it has finished, do nothing."`
}

// Replacing says what becomes of an earlier run's output.
type Replacing struct {
	Force bool `help:"Replace a model that is there, once the new one is complete."`
	Resumable
}

// BuildOptions leaves the preprocessing to the method's flags.
func (f Pairing) BuildOptions(call Call, replacing Replacing) model.BuildOptions {
	return model.BuildOptions{
		MaxWords: int(f.MaxWords), MaxPairs: int(f.MaxPairs), Order: f.Order(),
		Force: replacing.Force, Resume: replacing.Resume, Warn: call.Warn, Progress: call.Progress,
	}
}
