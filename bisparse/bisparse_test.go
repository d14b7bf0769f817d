package bisparse

import (
	"math"
	"path/filepath"
	"slices"
	"testing"

	"github.com/sparselex/sparselex/align"
	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/demo"
	"github.com/sparselex/sparselex/internal/fitting/measure"
	"github.com/sparselex/sparselex/internal/run/job"
	"github.com/sparselex/sparselex/internal/testing/testkit"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/solver"
	"github.com/sparselex/sparselex/vectors"
)

func smallOptions() Options {
	opts := DefaultOptions()
	opts.Atoms, opts.Lambda, opts.LambdaTarget, opts.LambdaCross, opts.Iterations = 40, 0.1, 0.1, 1, 40
	opts.Preprocess = []align.Step{align.Unit}
	return opts
}

// startedPair returns two linked sides of the planted sample, after one round.
func startedPair(t testing.TB, opts Options, inputs []vectors.Files) (r *run, source, target *side) {
	r, pair := newRun(opts), job.Inputs(inputs[:2]...)
	testkit.Check(t, r.loader.Prepare(pair...))
	source, target, err := r.loadPair(t.Context(), pair[0], pair[1])
	testkit.Check(t, err)
	testkit.Must(r.improveCodes(t.Context(), source))
	testkit.Must(r.improveCodes(t.Context(), target))
	return r, source, target
}

func sample(t testing.TB) []vectors.Files {
	return testkit.Must(demo.Write(t.Context(), t.TempDir(), 1))
}

// smoothTerm is equation 3 for one word, without its L1 term, in float64.
func smoothTerm(s *side, row int, code []float32) (value float64) {
	for d, x := range s.Vectors.Row(row) {
		residual := float64(x)
		for j := range s.Dictionary.Rows {
			residual -= float64(code[j]) * float64(s.Dictionary.Row(j)[d])
		}
		value += residual * residual / 2
	}
	partners, weights := s.linksOf(row)
	other := make([]float32, s.Dictionary.Rows)
	for p, partner := range partners {
		s.partner.Codes.Expand(other, int(partner))
		for j := range other {
			value += float64(weights[p]) * math.Pow(float64(code[j])-float64(other[j]), 2) / 2
		}
	}
	return value
}

func difference(x []float32, i int, value func() float64) float64 {
	kept := x[i]
	defer func() { x[i] = kept }()
	x[i] = kept + 1.0/64
	above := value()
	x[i] = kept - 1.0/64
	return (above - value()) * 32
}

func TestRepeatedStepsMeetTheOptimalityConditions(t *testing.T) {
	r, source, target := startedPair(t, smallOptions(), sample(t))
	for s, row := range map[*side]int{source: target.pairs[0].To, target: target.pairs[0].From} {
		for range 5 {
			testkit.Must(r.improveCodes(t.Context(), s))
		}
		code := make([]float32, s.Dictionary.Rows)
		s.Codes.Expand(code, row)
		for j, value := range code {
			slope := difference(code, j, func() float64 { return smoothTerm(s, row, code) }) + s.lambda
			if value == 0 {
				slope = min(slope, 0)
			}
			testkit.WantNear(t, "a code's derivative", slope, 0, codeTolerance)
		}

		for range 100 {
			testkit.Check(t, r.improveDictionary(t.Context(), s))
		}
		squares := func() float64 { return measure.SquaredError(s.Vectors, s.Codes, s.Dictionary) / 2 }
		testkit.WantNear(t, "the loss", s.loss, squares()+s.lambda*float64(kernels.Dot(s.Codes.Values, slices.Repeat([]float32{1}, len(s.Codes.Values)))), 1e-3)
		for j := 0; j < s.Dictionary.Rows; j += 7 { // on the sphere, the gradient is along the atom
			atom, gradient := s.Dictionary.Row(j), make([]float32, s.Dictionary.Cols)
			for d := range gradient {
				gradient[d] = float32(difference(atom, d, squares))
			}
			kernels.Axpy(-kernels.Dot(gradient, atom), atom, gradient)
			testkit.WantNear(t, "an atom's gradient along the sphere", norm.Length(gradient), 0, 2e-3)
		}
	}
}

func TestWithoutCouplingATargetIsPlainDictionaryLearning(t *testing.T) {
	inputs, opts := sample(t), smallOptions()
	opts.LambdaCross, opts.Iterations = 0, 200
	name := inputs[1].Language
	asTarget := testkit.Must(RunMulti(t.Context(), filepath.Join(t.TempDir(), "m"), inputs[0], inputs[1:2], opts))
	alone := testkit.Must(RunMulti(t.Context(), filepath.Join(t.TempDir(), "m"), vectors.Files{Language: name, Vectors: inputs[1].Vectors}, nil, opts))
	atoms := testkit.Must(asTarget.LanguageDictionary(name))
	if !slices.Equal(atoms.Data, testkit.Must(alone.LanguageDictionary(name)).Data) {
		t.Error("the target's dictionary is not the one that it learns alone")
	}
	exact := testkit.Must(solver.Encode(t.Context(), testkit.Must(asTarget.Vectors(name)), atoms, solver.DefaultOptions()))
	testkit.WantNear(t, "the objective", asTarget.Languages[name].Statistics.Objective, job.CodeStatistics(exact).Objective, 1e-4)
}

func TestTranslationsShareAtoms(t *testing.T) {
	inputs := sample(t)
	for _, mode := range []solver.Mode{solver.Plain, solver.Accelerated, solver.Adaptive} {
		cosine := func(cross float64, joint bool) float64 {
			opts := smallOptions()
			opts.LambdaCross, opts.Mode, opts.Seed = cross, mode, 3
			path := filepath.Join(t.TempDir(), "m")
			var m *model.Model
			if joint {
				m = testkit.Must(RunPair(t.Context(), path, inputs[0], inputs[1], opts))
			} else {
				m = testkit.Must(RunMulti(t.Context(), path, inputs[0], inputs[1:2], opts))
			}
			for _, name := range m.Names() {
				atoms := testkit.Must(m.LanguageDictionary(name))
				for j := range atoms.Rows {
					if norm.Length(atoms.Row(j)) > 1+1e-6 {
						t.Fatalf("atom %d is outside the unit ball", j)
					}
				}
				if slices.Min(testkit.Must(m.Codes(name)).Values) <= 0 {
					t.Fatal("a stored coefficient is not positive")
				}
			}
			return m.Languages[inputs[1].Language].Statistics.MeanCosine
		}
		if multi, joint := cosine(1, false), cosine(1, true); multi < 0.95 || joint < 0.95 || cosine(0, false) > 0.8 { // one seed starts both from the same words
			t.Errorf("%s: the pairs' cosine is %.2f, %.2f jointly and %.2f uncoupled", mode, multi, joint, cosine(0, false))
		}
	}
}

func TestARisingObjectiveIsNotConvergence(t *testing.T) {
	const setback = 3
	opts := smallOptions()
	opts.Iterations, opts.Tolerance = 200, 1e-3
	r, source, target := startedPair(t, opts, sample(t))
	r.loader.Progress = func(_, _ string, done, _ int) {
		if done == setback {
			kernels.Axpy(-2, slices.Clone(target.Dictionary.Data), target.Dictionary.Data)
		}
	}
	testkit.Check(t, r.optimize(t.Context(), source, target))
	result := target.Record.Statistics.Optimization
	before, after, last := result.Trace[setback-1][1], result.Trace[setback][1], result.Trace[result.Iterations-1][1]
	if after <= before {
		t.Fatalf("negated atoms took the objective from %g to %g, which is no rise", before, after)
	}
	if result.Status != string(solver.Converged) || last >= after || last > result.Trace[result.Iterations-2][1] {
		t.Errorf("the objective rose to %g, and ended at %g after %d iterations: %s", after, last, result.Iterations, result.Status)
	}
}

// A new row has no translation to be tied to, so it gets the lasso's code: that of a stored word without one.
func TestTransformGivesTheCodesOfWordsWithoutTranslations(t *testing.T) {
	opts, inputs := smallOptions(), job.Inputs(sample(t)...)
	opts.MaxPairs, opts.LambdaTarget, opts.Iterations = 60, 0.15, 200
	m := testkit.Must(FitPair(t.Context(), inputs[0], inputs[1], opts))
	target, name := testkit.Must(inputs[1].Read(t.Context(), vectors.DefaultReadOptions())), inputs[1].Name
	got := testkit.Must(m.Transform(t.Context(), target.Rows, name, model.DefaultTransformOptions()))

	lasso := solver.DefaultOptions()
	lasso.Lambda = opts.LambdaTarget
	want := testkit.Must(solver.Encode(t.Context(), testkit.Must(m.Vectors(name)), testkit.Must(m.LanguageDictionary(name)), lasso))
	if !slices.Equal(got.Codes.Indices, want.Codes.Indices) || !slices.Equal(got.Codes.Values, want.Codes.Values) {
		t.Error("the codes are not the lasso's over the language's own atoms")
	}
	_, _, tied := startedPair(t, opts, sample(t))
	stored, a, b := testkit.Must(m.Codes(name)), make([]float32, opts.Atoms), make([]float32, opts.Atoms)
	for row := range stored.Rows {
		stored.Expand(a, row)
		got.Codes.Expand(b, row)
		if partners, _ := tied.linksOf(row); len(partners) == 0 && norm.Unit(a) && norm.Unit(b) {
			testkit.WantNear(t, target.Words[row], kernels.Dot(a, b), 1, 0.01)
		}
	}
}
