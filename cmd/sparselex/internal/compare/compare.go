// Package compare runs sparse methods on the same inputs, and measures their cost and quality.
package compare

import (
	"cmp"
	"context"
	"math"
	"os"
	"path/filepath"
	"time"

	"github.com/sparselex/sparselex/eval"
	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/fitting/measure"
	"github.com/sparselex/sparselex/internal/machine/memory"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/vectors"
)

// Method is one way to build a model.
type Method struct {
	Name string
	Sparsity
	Pairwise bool // it takes one target at a time
	Online   bool // its trace is of batches, and so is noisy
	// Build may cut its effort for a pilot, which serves only to find λ.
	Build func(ctx context.Context, path string, inputs []vectors.Files, sparsity Sparsity, pilot bool) (*model.Model, error)
}

// Setup is what all methods share.
type Setup struct {
	Inputs  []vectors.Files             // the source first
	Tests   map[string]*vectors.Lexicon // by target
	Order   vectors.Order
	Within  float64 // the share above a final objective that counts as reaching it
	Threads int
}

// Result describes one method.
type Result struct {
	Method        string     `json:"method"`
	Lambda        float64    `json:"lambda"`
	NonZeros      float64    `json:"nonzeros"`        // of a word, as a mean over the languages
	Seconds       float64    `json:"seconds"`         // wall-clock, without the search for λ and the scoring
	SecondsWithin float64    `json:"seconds_within"`  // had each optimisation stopped within Setup.Within of its final objective
	Matched       bool       `json:"matched"`         // whether its codes are as sparse as the first method's; if not, it has no ratios
	Ratio         float64    `json:"ratio,omitempty"` // of Seconds to the first method's
	RatioWithin   float64    `json:"ratio_within,omitempty"`
	SearchSeconds float64    `json:"search_seconds"` // spent on finding λ
	PeakBytes     int64      `json:"peak_bytes"`     // 0 where the system cannot tell one method's from another's
	Languages     []Language `json:"languages"`
}

// Language describes one language of one run.
type Language struct {
	Name string `json:"language"`
	Pair string `json:"pair,omitempty"` // the target, in a pairwise method
	model.Statistics
	RelativeError float64                 `json:"relative_error"` // ‖X − AD‖ / ‖X‖
	Translation   *eval.TranslationResult `json:"translation,omitempty"`

	excess [][2]float64
}

// Run measures a method at its own λ.
func (s Setup) Run(ctx context.Context, method Method) (Result, error) {
	result, runs := Result{Method: method.Name, Lambda: method.Lambda}, [][]vectors.Files{s.Inputs}
	if method.Pairwise {
		runs = nil
		for _, target := range s.Inputs[1:] {
			runs = append(runs, []vectors.Files{s.Inputs[0], target})
		}
	}
	for _, inputs := range runs {
		separate := memory.ResetPeak()
		err := build(ctx, method, inputs, false, func(m *model.Model, seconds float64) error {
			if separate {
				result.PeakBytes = max(result.PeakBytes, memory.Peak())
			}
			return s.add(ctx, &result, method, m, seconds)
		})
		if err != nil {
			return result, err
		}
	}
	return result, nil
}

// build hands use a model and the time that it took. The model is in the system's temporary folder until then.
func build(ctx context.Context, method Method, inputs []vectors.Files, pilot bool, use func(m *model.Model, seconds float64) error) error {
	folder, err := os.MkdirTemp("", "sparselex-compare-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	start := time.Now()
	m, err := method.Build(ctx, filepath.Join(folder, "model"), inputs, method.Sparsity, pilot)
	if err != nil {
		return err
	}
	return use(m, time.Since(start).Seconds())
}

// add puts one model's figures into the result.
func (s Setup) add(ctx context.Context, result *Result, method Method, m *model.Model, seconds float64) error {
	result.Seconds, result.SecondsWithin = result.Seconds+seconds, result.SecondsWithin+seconds
	window := 1
	if method.Online {
		window = 5
	}
	for _, name := range m.Names() {
		language, err := s.describe(ctx, m, name)
		if err != nil {
			return err
		}
		share, repeats := 1/float64(len(s.Inputs)), method.Pairwise && name == m.Source
		if method.Pairwise {
			language.Pair = m.Names()[1]
		}
		if repeats { // it is in every pair, and has the target's trace
			share /= float64(len(s.Inputs) - 1)
		} else if language.Optimization != nil {
			language.excess = excess(language.Trace, window)
		}
		result.NonZeros += share * language.NonZeros
		result.SecondsWithin -= spare(language.excess, s.Within)
		result.Languages = append(result.Languages, language)
	}
	return nil
}

func (s Setup) describe(ctx context.Context, m *model.Model, name string) (Language, error) {
	language := Language{Name: name, Statistics: m.Languages[name].Statistics}
	rows, rowsErr := m.Vectors(name)
	codes, codesErr := m.Codes(name)
	dictionary, err := m.LanguageDictionary(name)
	if err = cmp.Or(rowsErr, codesErr, err); err != nil {
		return language, err
	}
	if length := norm.Length(rows.Data); length > 0 {
		language.RelativeError = math.Sqrt(measure.SquaredError(rows, codes, dictionary)) / length
	}
	if s.Tests[name] == nil {
		return language, nil
	}
	subject, err := eval.Open(ctx, m.Path, eval.Options{Seed: 1, Threads: s.Threads})
	if err == nil {
		language.Translation, err = subject.Translation(ctx, name, m.Source, s.Tests[name], s.Order, model.CSLS)
	}
	return language, err
}
