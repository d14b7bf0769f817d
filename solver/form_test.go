package solver_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/testing/kerneltest"
	"github.com/sparselex/sparselex/internal/testing/testkit"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver"
	"github.com/sparselex/sparselex/solver/problem"
)

func encodeForm(t *testing.T, rows, atoms matrix.Floats, o solver.Objective, form solver.Form) *solver.Result {
	t.Helper()
	result := testkit.Must(testkit.Must(solver.Prepare(atoms)).With(form).Encode64(t.Context(), rows, solver.DefaultOptions().With(o)))
	if !result.Converged() {
		t.Errorf("rows %v did not converge; the excess is %g", result.Unconverged, result.Excess)
	}
	return result
}

// codeOf returns row i's code in full, and its residual.
func codeOf(result *solver.Result, i int, rows, atoms *matrix.Dense64) (code, residual []float64) {
	code, residual = make([]float64, atoms.Rows), slices.Clone(rows.Row(i))
	for p := result.Codes.Offsets[i]; p < result.Codes.Offsets[i+1]; p++ {
		j := int(result.Codes.Indices[p])
		code[j] = result.Values64[p]
		floats.AddScaled(residual, -code[j], atoms.Row(j))
	}
	return code, residual
}

func randomWeights(rng *rand.Rand, rows, atoms int) *matrix.Dense64 {
	weights := newDense64(rows, atoms)
	for i := range weights.Data {
		weights.Data[i] = power(rng, -0.5, 0.5)
	}
	return weights
}

// A bound's optimum is the lasso's at the λ of its most correlated atom. So that must be optimal, and on the bound unless λ is 0.
func TestBoundsAndWeightsOnHardProblems(t *testing.T) {
	n := problemCount()
	kerneltest.EachLevel(t, func(t *testing.T) {
		for seed := range n {
			rows, atoms, o := hardProblem(seed)
			if isSingular(atoms, solver.Objective{Signed: o.Signed}) {
				continue
			}
			rng := testkit.Rand(uint64(seed))
			length, weights := norm.Length(rows.Row(0)), randomWeights(rng, rows.Rows, atoms.Rows)
			form := [...]solver.Form{
				{Kind: solver.MaxError, Bound: length * length * power(rng, -6, 0.2)},
				{Kind: solver.MaxL1, Bound: length / norm.Length(atoms.Row(0)) * power(rng, -2, 0.5)},
				{Weights: weights},
			}[rng.IntN(3)]
			if rng.IntN(3) == 0 {
				form.Weights = weights
			}
			o.Lambda2 = 0
			t.Run(fmt.Sprint(seed), func(t *testing.T) { checkBound(t, rows, atoms, o, form) })
		}
	})
}

func checkBound(t *testing.T, rows, atoms *matrix.Dense64, o solver.Objective, form solver.Form) {
	result := encodeForm(t, rows, atoms, o, form)
	for i, x := range rowsOf(rows) {
		code, residual := codeOf(result, i, rows, atoms)
		scaled, lambda, spent, squares := make([][]float64, atoms.Rows), 0.0, 0.0, floats.Dot(residual, residual)
		for j := range scaled {
			weight := 1.0
			if form.Weights != nil {
				weight = form.Weights.(*matrix.Dense64).Row(i)[j]
			}
			scaled[j], spent = floats.ScaleTo(make([]float64, len(x)), 1/weight, atoms.Row(j)), spent+weight*math.Abs(code[j])
			correlation := floats.Dot(scaled[j], residual)
			if o.Signed {
				correlation = math.Abs(correlation)
			}
			lambda = max(lambda, correlation)
		}
		scale := floats.Dot(x, x)
		mass := spent * norm.Length(atoms.Row(0)) / norm.Length(x)
		binds := lambda*spent > (1e-11+1e-15*mass*mass)*scale // or λ is the residual's rounding
		switch form.Kind {
		case solver.MaxError:
			if binds && math.Abs(squares-form.Bound) > 1e-11*scale || squares > form.Bound+1e-11*scale && result.Unmet == 0 {
				t.Errorf("row %d has the error %g, under a bound of %g", i, squares, form.Bound)
			}
		case solver.MaxL1:
			if spent > form.Bound*(1+1e-9) || binds && spent < form.Bound*(1-1e-9) {
				t.Errorf("row %d has the norm %g, under a bound of %g", i, spent, form.Bound)
			}
		default:
			lambda = o.Lambda
		}
		if least := leastObjective(x, scaled, solver.Objective{Lambda: lambda, Signed: o.Signed}); !(squares/2+lambda*spent <= least*(1+1e-8)+1.01e-12*scale) {
			t.Errorf("row %d has the objective %g at λ = %g, where the optimum is %g", i, squares/2+lambda*spent, lambda, least)
		}
	}
}

func TestFormsStayOnTheirFastPaths(t *testing.T) {
	rng := testkit.Rand(1)
	rows, atoms := testkit.UnitRows(rng, 100, 50), testkit.Must(solver.Prepare(testkit.UnitRows(rng, 400, 50)))
	for name, form := range map[string]solver.Form{
		"an error": {Kind: solver.MaxError, Bound: 0.2}, "a norm": {Kind: solver.MaxL1, Bound: 1.3},
		"weights": {Weights: randomWeights(rng, 100, 400)}, "greedy": {Kind: solver.Greedy, NonZeros: 12},
	} {
		t.Run(name, func(t *testing.T) {
			kerneltest.EachLevel(t, func(t *testing.T) {
				w := atoms.With(form).Work(rows, solver.DefaultOptions().With(solver.Objective{Lambda: 0.1, Signed: true}))
				t.Logf("%+v", w)
				if form.Kind == solver.Greedy && w.Rungs[1] < 1 || form.Kind != solver.Greedy && (w.Passes64 > 0.3 || w.Passes > 6.5) {
					t.Error("the work is past its limits")
				}
			})
		})
	}
}

func leastSquares(x []float64, atoms *matrix.Dense64, used []int) (residual []float64) {
	columns := mat.NewDense(len(x), len(used), nil)
	for i, j := range used {
		columns.SetCol(i, atoms.Row(j))
	}
	var code, fit mat.VecDense
	if err := code.SolveVec(columns, mat.NewVecDense(len(x), x)); err != nil {
		panic(err)
	}
	fit.MulVec(columns, &code)
	return floats.SubTo(make([]float64, len(x)), x, fit.RawVector().Data)
}

func TestGreedyCodesEqualASearchByLeastSquares(t *testing.T) {
	rng := testkit.Rand(2)
	rows := widened(testkit.UnitRows(rng, 4, 12))
	for name, atoms := range map[string]*matrix.Dense64{
		"any lengths": widened(scaled(rng, testkit.UnitRows(rng, 70, 12), -0.3, 0.3)),
		"near twins":  twins(testkit.Rand(2), 40, 12, 4, addNoise, addNoise),
	} {
		for _, kind := range []solver.Kind{solver.Greedy, solver.GreedyByCorrelation} {
			t.Run(name+"/"+string(kind), func(t *testing.T) {
				kerneltest.EachLevel(t, func(t *testing.T) {
					result := encodeForm(t, rows, atoms, solver.Objective{Signed: true}, solver.Form{Kind: kind, NonZeros: 6})
					for i, x := range rowsOf(rows) {
						_, got := codeOf(result, i, rows, atoms)
						if want := searchGreedily(x, atoms, kind, 6); !floats.EqualApprox(got, want, 1e-11) {
							t.Errorf("row %d has the residual %v, want %v", i, got, want)
						}
					}
				})
			})
		}
	}
}

func searchGreedily(x []float64, atoms *matrix.Dense64, kind solver.Kind, steps int) (residual []float64) {
	var used []int
	for residual = x; len(used) < steps; residual = leastSquares(x, atoms, used) {
		scores := make([]float64, atoms.Rows)
		for j := range scores {
			scores[j] = math.Abs(floats.Dot(residual, atoms.Row(j)))
			if kind == solver.Greedy && !slices.Contains(used, j) {
				scores[j] = 1 / floats.Norm(leastSquares(x, atoms, append(used, j)), 2)
			}
		}
		used = append(used, floats.MaxIdx(scores))
	}
	return residual
}

func TestKnownCodesOfEachForm(t *testing.T) {
	identity, x := widened(matrix.FromRows(row{1, 0, 0}, row{0, 1, 0}, row{0, 0, 1})), widened(matrix.FromRows(row{3, -2, 1}))
	for name, c := range map[string]struct {
		signed bool
		form   solver.Form
		want   []float64
		unmet  int
	}{
		"a bound on the norm":      {true, solver.Form{Kind: solver.MaxL1, Bound: 2}, []float64{1.5, -0.5, 0}, 0},
		"one that does not bind":   {true, solver.Form{Kind: solver.MaxL1, Bound: 9}, []float64{3, -2, 1}, 0},
		"a norm of zero":           {true, solver.Form{Kind: solver.MaxL1}, []float64{0, 0, 0}, 0},
		"a bound on the error":     {true, solver.Form{Kind: solver.MaxError, Bound: 0.75}, []float64{2.5, -1.5, 0.5}, 0},
		"no error":                 {true, solver.Form{Kind: solver.MaxError}, []float64{3, -2, 1}, 0},
		"one that is out of reach": {false, solver.Form{Kind: solver.MaxError, Bound: 1}, []float64{3, 0, 1}, 1},
		"one above the row":        {true, solver.Form{Kind: solver.MaxError, Bound: 15}, []float64{0, 0, 0}, 0},
		"the simplex":              {false, solver.Form{Kind: solver.Simplex}, []float64{1, 0, 0}, 0},
		"greedy to a count":        {true, solver.Form{Kind: solver.Greedy, NonZeros: 2}, []float64{3, -2, 0}, 0},
		"greedy and not negative":  {false, solver.Form{Kind: solver.Greedy, NonZeros: 3}, []float64{3, 0, 1}, 0},
		"greedy to an error":       {true, solver.Form{Kind: solver.Greedy, NonZeros: 3, Bound: 6}, []float64{3, 0, 0}, 0},
		"greedy to a gain":         {true, solver.Form{Kind: solver.Greedy, NonZeros: 3, LeastGain: 2}, []float64{3, -2, 0}, 0},
		"a refit":                  {true, solver.Form{Refit: true}, []float64{3, -2, 0}, 0},
		"weights":                  {true, solver.Form{Weights: matrix.FromRows(row{1, 2, 0})}, []float64{1.5, 0, 1}, 0},
		"a free atom, and a bound": {true, solver.Form{Kind: solver.MaxL1, Bound: 1, Weights: matrix.FromRows(row{1, 2, 0})}, []float64{1, 0, 1}, 0},
		"a mask":                   {true, solver.Form{Mask: matrix.FromRows(row{0, 1, 1})}, []float64{0, -1, 0}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			result := encodeForm(t, x, identity, solver.Objective{Lambda: 1.5, Signed: c.signed}, c.form)
			code, residual := codeOf(result, 0, x, identity)
			if !floats.EqualApprox(code, c.want, 1e-12) || result.Unmet != c.unmet {
				t.Errorf("got %v, with %d rows unmet", code, result.Unmet)
			}
			if c.form.Mask == nil {
				testkit.WantNear(t, "the squared error", result.SquaredError, floats.Dot(residual, residual), 1e-11)
			}
		})
	}
}

func TestKnownCodesOverAwkwardAtoms(t *testing.T) {
	inf, nan, identity := float32(math.Inf(1)), float32(math.NaN()), []row{{1, 0}, {0, 1}}
	for name, c := range map[string]struct {
		x     row
		atoms []row
		o     solver.Objective
		form  solver.Form
		want  []float64
	}{
		"greedy on counts":           {row{0, 2, 2, 1}, []row{{0, 0, 1, 1}, {0, 1, 0, 0}, {1, 1, 1, 1}}, solver.Objective{}, solver.Form{Kind: solver.Greedy, NonZeros: 3}, []float64{1.5, 2, 0}},
		"a long atom on the simplex": {row{.3, .7, 0}, []row{{1, 0, 0}, {0, 1, 0}, {0, 0, 1e7}}, solver.Objective{}, solver.Form{Kind: solver.Simplex}, []float64{.3, .7, 0}},
		"a ridge within the bound":   {row{1, 2}, identity, solver.Objective{Lambda2: .1}, solver.Form{Kind: solver.MaxError, Bound: 1}, []float64{.4111, 1.3202}},
		"an infinite weight":         {row{1, 1}, identity, solver.Objective{Lambda: .1}, solver.Form{Weights: matrix.FromRows(row{inf, 1})}, []float64{0, .9}},
		"NaN under a mask":           {row{1, nan}, identity, solver.Objective{Lambda: .2}, solver.Form{Mask: matrix.FromRows(row{1, 0})}, []float64{.9, 0}},
	} {
		t.Run(name, func(t *testing.T) {
			x, atoms := matrix.FromRows(c.x), matrix.FromRows(c.atoms...)
			for _, given := range [][2]matrix.Floats{{x, atoms}, {widened(x), widened(atoms)}} {
				if code, result := encodeRow(t, given[0], given[1], c.o, c.form); !floats.EqualApprox(code, c.want, 1e-4) || !result.Converged() {
					t.Errorf("got %v, at an excess of %g", code, result.Excess)
				}
			}
		})
	}
}

func TestTiedAtomsMakeOneKnot(t *testing.T) {
	rng := testkit.Rand(4)
	rows, atoms := widened(testkit.UnitRows(rng, 200, 10)), widened(testkit.UnitRows(rng, 30, 10))
	thrice := &matrix.Dense64{Rows: 90, Cols: 10, Data: slices.Concat(atoms.Data, floats.ScaleTo(make([]float64, 300), -1, atoms.Data), atoms.Data)}
	kerneltest.EachLevel(t, func(t *testing.T) {
		for _, most := range []int{1, 2, 5} {
			o, form := solver.Objective{Lambda: 0.01, Signed: true}, solver.Form{Stop: problem.StopAt(most)}
			got, want := encodeForm(t, rows, thrice, o, form), encodeForm(t, rows, atoms, o, form)
			if !slices.Equal(got.Codes.Offsets, want.Codes.Offsets) || len(want.Values64) != most*rows.Rows {
				t.Errorf("stopped at %d, there are %d non-zeros, and %d without the copies", most, len(got.Values64), len(want.Values64))
			}
			testkit.WantNear(t, "the error", got.SquaredError, want.SquaredError, 1e-12)
		}
	})
}

func TestARowThatIsNotFiniteLeavesTheOthers(t *testing.T) {
	rng := testkit.Rand(5)
	rows, atoms := testkit.UnitRows(rng, 4000, 6), testkit.Must(solver.Prepare(testkit.UnitRows(rng, 40, 6)))
	spoiled, opts := rows.Clone(), solver.DefaultOptions()
	spoiled.Row(0)[2], spoiled.Row(3999)[5], opts.Threads = float32(math.NaN()), float32(math.Inf(-1)), 1
	for _, form := range []solver.Form{{}, {Kind: solver.Simplex}, {Weights: randomWeights(rng, 4000, 40)}} {
		got, want := testkit.Must(atoms.With(form).Encode(t.Context(), spoiled, opts)), testkit.Must(atoms.With(form.Part(1, 3999)).Encode(t.Context(), rows.RowRange(1, 3999), opts))
		values := got.Codes.Values
		if !slices.Equal(got.Missing, []int{0, 3999}) || got.Converged() || !math.IsNaN(float64(values[0])) || !math.IsNaN(float64(values[len(values)-1])) {
			t.Errorf("the missing rows are %v", got.Missing)
		}
		if !slices.Equal(values[1:len(values)-1], want.Codes.Values) || got.Objective != want.Objective {
			t.Errorf("the other rows of %q have changed", form.Kind)
		}
	}
}

// An active set would take a pass for each atom, and a step whose cost is the square of their number.
func TestARidgeNeedsNoPassForEachAtom(t *testing.T) {
	rng := testkit.Rand(6)
	rows, atoms := testkit.UnitRows(rng, 4, 12), testkit.UnitRows(rng, 1500, 12)
	kerneltest.EachLevel(t, func(t *testing.T) {
		for _, o := range []solver.Objective{{Lambda2: 1, Signed: true}, {Lambda2: 1e-8, Signed: true}, {Lambda2: 0.1}, {Lambda: 1e-3, Lambda2: 1, Signed: true}} {
			opts := solver.DefaultOptions().With(o)
			result, _ := encodeOptimally(t, rows, atoms, opts)
			if w := testkit.Must(solver.Prepare(atoms)).Work(rows, opts); w.Passes64 > 220 || w.Rungs[2] < 1 || result.Codes.MeanNonZeros() < 500 {
				t.Errorf("%+v took %+v", o, w)
			}
		}
	})
}

func TestFormsDoNotDependOnThreadsOrBlocks(t *testing.T) {
	rng := testkit.Rand(3)
	rows, atoms := testkit.UnitRows(rng, 4000, 6), testkit.Must(solver.Prepare(testkit.UnitRows(rng, 40, 6)))
	mask := matrix.NewDense(rows.Rows, rows.Cols)
	for i := range mask.Data {
		mask.Data[i] = float32(min(rng.IntN(4), 1))
	}
	for _, form := range []solver.Form{
		{Kind: solver.MaxError, Bound: 0.2, Weights: randomWeights(rng, rows.Rows, 40)}, {Kind: solver.Greedy, NonZeros: 2, Mask: mask}, {Kind: solver.Simplex},
	} {
		opts := solver.DefaultOptions()
		opts.Threads = 1
		want := testkit.Must(atoms.With(form).Encode(t.Context(), rows, opts))
		opts.Threads = 3
		got := testkit.Must(atoms.With(form.Part(3900, 4000)).Encode(t.Context(), rows.RowRange(3900, 4000), opts))
		if !reflect.DeepEqual(got.Codes.Values, want.Codes.Values[want.Codes.Offsets[3900]:]) {
			t.Errorf("the codes of kind %q differ", form.Kind)
		}
	}
}

func TestFormsAreChecked(t *testing.T) {
	good := matrix.FromRows(row{1, 0}, row{0, 1}, row{1, 1})
	for want, form := range map[string]solver.Form{
		"no kind":      {Kind: "tree"},
		"MaxL1 is -1":  {Kind: solver.MaxL1, Bound: -1},
		"2×3":          {Weights: matrix.NewDense(2, 3)},
		"is negative":  {Weights: matrix.FromRows(row{1, -1, 1})},
		"3×2 like":     {Mask: matrix.NewDense(1, 2)},
		"cannot weigh": {Mask: matrix.FromRows(row{1, 1}, row{1, 0.01}, row{0, 1})},
		"a path":       {Kind: solver.Greedy, Stop: problem.StopAt(1)},
		"no Weights":   {Kind: solver.Greedy, Weights: matrix.NewDense(1, 3)},
	} {
		_, err := testkit.Must(solver.Prepare(good)).With(form).Encode(t.Context(), good, solver.DefaultOptions())
		testkit.WantError(t, err, want)
	}
}

// Whatever atoms a pursuit takes, none of them may still be able to lower the error. And no mixture may beat the simplex's.
func TestGreedyAndSimplexCodesOfHardProblems(t *testing.T) {
	for seed := range problemCount() {
		rows, atoms, o := hardProblem(seed)
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			greedy := encodeForm(t, rows, atoms, solver.Objective{Signed: o.Signed}, solver.Form{Kind: solver.Greedy, NonZeros: 1 + seed%7})
			mixed := encodeForm(t, rows, atoms, solver.Objective{}, solver.Form{Kind: solver.Simplex})
			for i, x := range rowsOf(rows) {
				code, residual := codeOf(greedy, i, rows, atoms)
				var used [][]float64
				for j, atom := range rowsOf(atoms) {
					if code[j] != 0 {
						used = append(used, atom)
					}
				}
				least := leastObjective(x, used, solver.Objective{Signed: o.Signed})
				if len(used) > 1+seed%7 || floats.Dot(residual, residual)/2 > least*(1+1e-8)+1e-12*floats.Dot(x, x) {
					t.Errorf("row %d is not the least squares of its %d atoms", i, len(used))
				}
				code, residual = codeOf(mixed, i, rows, atoms)
				fit, scale := floats.SubTo(make([]float64, len(x)), x, residual), norm.Length(atoms.Row(0))
				testkit.WantNear(t, "the sum", floats.Sum(code), 1, 1e-9)
				allowed := 1e-9 * scale * (scale + norm.Length(x))
				if norm.Length(x) > 1e6*scale { // the atoms then differ in few of the row's digits, and only the excess is promised
					allowed = 1e-8*floats.Dot(residual, residual)/2 + 1e-12*floats.Dot(x, x)
				}
				for _, atom := range rowsOf(atoms) {
					if gain := floats.Dot(atom, residual) - floats.Dot(fit, residual); gain > allowed {
						t.Fatalf("row %d, %.0e times as long as the atoms, would gain %g towards one", i, norm.Length(x)/scale, gain)
					}
				}
			}
		})
	}
}
