package corpus

import (
	"github.com/sparselex/sparselex/checkpoint"
	"github.com/sparselex/sparselex/internal/text/tokenize"
)

// Stage names the checkpoints of training. Their rows follow the vocabulary, so the name tells the versions of Words apart.
func Stage(t tokenize.Tokenizer) string {
	if t == tokenize.Words || t == tokenize.Words2 {
		return "train " + string(t)
	}
	return "train"
}

// ChooseTokenizer returns the tokenizer that option asks for, in the version that the store's run began with.
func ChooseTokenizer(option string, store *checkpoint.Store) (tokenize.Tokenizer, error) {
	if option != tokenize.Latest {
		return tokenize.FromOption(option)
	}
	for _, earlier := range []tokenize.Tokenizer{tokenize.Words1, tokenize.Words2} {
		if found, err := store.Load(Stage(earlier), nil); found || err != nil {
			return earlier, err
		}
	}
	return tokenize.Words, nil
}
