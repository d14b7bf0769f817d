package bridge

import (
	"cmp"

	"github.com/sparselex/sparselex/cmd/internal/flags"
	"github.com/sparselex/sparselex/model"
)

// question is a request to a model. It has one text, or two for explain, or for transform any number or else rows.
type question struct {
	model.QueryOptions
	Model        heldModel
	Texts        labels
	Rows         Matrix
	Language, To string
}

func (q question) options(c *call) model.QueryOptions {
	q.Threads = c.Threads
	return q.QueryOptions
}

func (q question) translate(c *call) (any, error) {
	term, err := q.Model.ParseTerm(q.Texts[0], q.Language)
	if err != nil {
		return nil, err
	}
	to, err := flags.OneLanguage("to", q.To, q.Model.TranslationTargets(term.Language))
	if err != nil {
		return nil, err
	}
	return neighbors(q.Model.Nearest(c.ctx, [][]model.Term{{term}}, to, q.options(c)))
}

func (q question) nearest(c *call) (any, error) {
	terms, err := q.Model.ParseQuery(q.Texts[0], q.Language)
	if err != nil {
		return nil, err
	}
	return neighbors(q.Model.Nearest(c.ctx, [][]model.Term{terms}, cmp.Or(q.To, terms[0].Language), q.options(c)))
}

func (q question) translateText(c *call) (any, error) {
	from, err := flags.OneLanguage("language", q.Language, q.Model.Names())
	if err != nil {
		return nil, err
	}
	to, err := flags.OneLanguage("to", q.To, q.Model.TranslationTargets(from))
	if err != nil {
		return nil, err
	}
	return neighbors(q.Model.TranslateTexts(c.ctx, q.Texts, from, to, q.options(c)))
}

// scored returns the keys of some items and their scores, which Python pairs up.
func scored[Item, Key, Score any](items []Item, parts func(Item) (Key, Score)) object {
	keys, scores := make([]Key, len(items)), make([]Score, len(items))
	for i, item := range items {
		keys[i], scores[i] = parts(item)
	}
	return object{"keys": keys, "scores": scores}
}

func neighbors(answers []model.Answer, err error) (any, error) {
	if err != nil {
		return nil, err
	}
	return scored(answers[0].Neighbors, func(n model.Scored) (string, float32) { return n.Word, n.Score }), answers[0].Err
}

// wordVector is for a model of one language.
func (q question) wordVector(c *call) (any, error) {
	return q.Model.WordVector(c.ctx, q.Model.Source, q.Texts[0])
}

func (q question) atoms(*call) (any, error) {
	term, err := q.Model.ParseTerm(q.Texts[0], q.Language)
	if err != nil {
		return nil, err
	}
	atoms, err := q.Model.WordAtoms(term.Language, term.Word, 1)
	return scored(atoms, func(a model.Atom) (int, float32) { return a.Index, a.Weight }), err
}

func (q question) explain(*call) (any, error) {
	first, firstErr := q.Model.ParseTerm(q.Texts[0], q.Language)
	second, err := q.Model.ParseTerm(q.Texts[1], q.Language)
	if err = cmp.Or(firstErr, err); err != nil {
		return nil, err
	}
	e, err := q.Model.Explain(first, second, 1)
	if err != nil {
		return nil, err
	}
	return scored(e.Shared, func(a model.SharedAtom) (int, float64) { return a.Index, a.Contribution }), nil
}

func (q question) transform(c *call) (any, error) {
	language, err := flags.OneLanguage("language", q.Language, q.Model.Names())
	if err != nil {
		return nil, err
	}
	var result *model.Transformed
	opts := model.TransformOptions{Space: q.Space, Threads: c.Threads, Progress: c.Stage("", "coding")}
	if q.Texts != nil {
		result, err = q.Model.TransformTexts(c.ctx, q.Texts, language, opts)
	} else {
		result, err = q.Model.Transform(c.ctx, q.Rows.dense(), language, opts)
	}
	if err != nil {
		return nil, err
	}
	if len(result.Unknown) > 0 {
		c.Warnf("%d texts have no word of %s, and so get zeros: %s", len(result.Unknown), language, firstRows(result.Unknown))
	}
	if result.Codes == nil {
		return result.Vectors, nil
	}
	c.reply.warnOfUnconverged(result.Coding.Unconverged, flags.RemedyFor(q.Model.Languages[language].Settings.Coding))
	c.reply.warnOfMissing(result.Coding.Missing, result.Vectors)
	c.reply.warnOfUnmet(result.Coding.Unmet)
	return result.Codes, nil
}
