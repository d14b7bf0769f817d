package main

import (
	"errors"

	"github.com/sparselex/sparselex/align"
)

type supervisionFlags struct {
	SelfLearn    bool `help:"Find more pairs by self-learning, from a lexicon of any size or from identical spellings. In a new model, --preprocess then defaults to unit,center,unit."`
	Unsupervised bool `help:"Self-learn with neither a lexicon nor spellings."`
}

// supervision is empty if the command line says nothing of it.
func (f supervisionFlags) supervision(e *environment) align.Supervision {
	switch {
	case f.Unsupervised:
		return align.Unsupervised
	case f.SelfLearn:
		return align.SelfLearning
	case e.given["self-learn"]:
		return align.Supervised
	}
	return ""
}

func (f supervisionFlags) checkAgainst(inputs languageFlags) error {
	if f.Unsupervised && (len(inputs.Lexicon) > 0 || inputs.MaxPairs > 0) {
		return errors.New("--unsupervised uses no pairs; leave out --lexicon and --max-pairs, or give --self-learn instead")
	}
	return nil
}

// centerByDefault gives self-learning the preprocessing that suits it, unless the command line names another.
func (f supervisionFlags) centerByDefault(e *environment, preprocess *steps) {
	if f.supervision(e).Learns() && !e.given["preprocess"] {
		preprocess.list = []align.Step{align.Unit, align.Center, align.Unit}
	}
}
