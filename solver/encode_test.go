package solver_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/testing/kerneltest"
	"github.com/sparselex/sparselex/internal/testing/testkit"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver"
)

type row = []float32

func TestKnownCodes(t *testing.T) {
	identity, leaving := []row{{1, 0}, {0, 1}}, []row{{1, 0, 0}, {0, 1, 0}, {2. / 3, 2. / 3, 1. / 3}}
	cases := map[string]struct {
		atoms           []row
		x               row
		lambda, lambda2 float64
		signed          bool
		want            []float64
	}{
		"a tie":                 {identity, row{1, 1}, 0.1, 0, false, []float64{0.9, 0.9}},
		"the first must leave":  {leaving, row{1, 1, -0.5}, 0.1, 0, false, []float64{0.9, 0.9, 0}},
		"scaled down":           {leaving, row{1e-6, 1e-6, -0.5e-6}, 1e-7, 0, false, []float64{0.9e-6, 0.9e-6, 0}},
		"scaled up":             {leaving, row{1e6, 1e6, -0.5e6}, 1e5, 0, false, []float64{0.9e6, 0.9e6, 0}},
		"squares overflow":      {identity, row{1e25, 1e25}, 1e24, 0, false, []float64{0.9e25, 0.9e25}},
		"squares underflow":     {identity, row{1e-25, 1e-25}, 1e-26, 0, false, []float64{0.9e-25, 0.9e-25}},
		"unequal norms":         {[]row{{1e5, 0}, {0, 1}, {0, 0}}, row{1, 1}, 0.1, 0, false, []float64{1e-5, 0.9, 0}},
		"lambda above them all": {identity, row{1, 1}, 1.5, 0, false, []float64{0, 0}},
		"a zero row":            {identity, row{0, 0}, 0.1, 0, false, []float64{0, 0}},
		"no negative codes":     {identity, row{1, -1}, 0.1, 0, false, []float64{0.9, 0}},
		"signed":                {identity, row{1, -1}, 0.1, 0, true, []float64{0.9, -0.9}},
		"the ridge shares":      {[]row{{1, 0}, {1, 0}}, row{1, 0}, 0.1, 1, false, []float64{0.3, 0.3}},
	}
	kerneltest.EachLevel(t, func(t *testing.T) {
		eachMethod(t, func(t *testing.T, opts solver.Options) {
			result, _ := encodeOptimally(t, matrix.FromRows(row{1, 0}), matrix.FromRows(row{1, 0}, row{1, 0}), opts)
			code := make(row, 2)
			result.Codes.Expand(code, 0)
			testkit.WantNear(t, "the sum over duplicates", code[0]+code[1], 0.9, 1e-4)
			for name, c := range cases {
				opts.Lambda, opts.Lambda2, opts.Signed = c.lambda, c.lambda2, c.signed
				result, _ := encodeOptimally(t, matrix.FromRows(c.x), matrix.FromRows(c.atoms...), opts)
				code := make(row, len(c.want))
				result.Codes.Expand(code, 0)
				for j, want := range c.want {
					testkit.WantNear(t, name, code[j], want, 1e-4*math.Abs(want))
				}
			}
		})
	})
}

func TestThreadsGatherManyCodesInOrder(t *testing.T) {
	rows, atoms := testkit.UnitRows(testkit.Rand(1), 13_001, 4), testkit.UnitRows(testkit.Rand(2), 9, 4)
	opts := solver.DefaultOptions()
	for i := range rows.Rows * 2 / 3 { // later blocks then outgrow the room that the first suggests
		norm.Scale(rows.Row(i), rows.Row(i), 0.11)
	}
	var reported []int
	opts.Progress = func(done, total int) { reported = append(reported, done, total) }
	for _, opts.Threads = range []int{1, 3} {
		encodeOptimally(t, rows, atoms, opts)
		if last := reported[len(reported)-2:]; last[0] != rows.Rows || last[1] != rows.Rows {
			t.Errorf("progress ends at %v", last)
		}
	}
}

func TestCodesDependOnNothingButTheirRow(t *testing.T) {
	rng := testkit.Rand(1)
	for name, c := range map[string]struct {
		rows, atoms *matrix.Dense
		lambda      float64
		methods     []solver.Method
	}{
		"small":         {testkit.UnitRows(rng, 120, 20), testkit.UnitRows(rng, 90, 20), 0.1, methods},
		"lazy table":    {testkit.UnitRows(rng, 100, 33), testkit.UnitRows(rng, 300, 33), 0.1, methods[:1]},
		"no table":      {testkit.UnitRows(rng, 80, 9), testkit.UnitRows(rng, 4100, 9), 0.1, methods[:1]},
		"long rows":     {testkit.UnitRows(rng, 80, 200), testkit.UnitRows(rng, 40, 200), 0.1, methods[1:3]},
		"all the rungs": {nearSubspace(rng, 400, 200, 9, 0.01), nearSubspace(rng, 40, 200, 9, 0.001), 0.012, methods[:1]},
		"coherent":      {nearSubspace(rng, 100, 130, 3, 0.01), nearSubspace(rng, 90, 130, 3, 0.05), 1e-3, methods[:1]},
		"faces":         {testkit.UnitRows(rng, 3000, 3), testkit.UnitRows(rng, 3, 3), 0.1, methods[:1]},
	} {
		for _, method := range c.methods {
			t.Run(name+"/"+string(method), func(t *testing.T) {
				opts := solver.Options{Lambda: c.lambda, Method: method, Threads: 1}
				want, _ := encodeOptimally(t, c.rows, c.atoms, opts)
				opts.Threads = 5
				if got, _ := encodeOptimally(t, c.rows, c.atoms, opts); !reflect.DeepEqual(got, want) {
					t.Error("five threads give another result than one")
				}
				for i := 70; i < 78; i++ {
					alone, _ := encodeOptimally(t, c.rows.RowRange(i, i+1), c.atoms, opts)
					if _, values := want.Codes.Row(i); !slices.Equal(alone.Codes.Values, values) {
						t.Errorf("alone, row %d's code is %v; among others, %v", i, alone.Codes.Values, values)
					}
				}
			})
		}
	}
}

// The figures are SPAMS's, in float64.
func TestRealRowsReachTheOptimum(t *testing.T) {
	for name, objectives := range map[string]map[float64]float64{
		"fasttext100": {0.05: 0.10995937, 0.1: 0.17889491, 0.3: 0.36441633},
		"word2vec300": {0.05: 0.25355898, 0.1: 0.32182523, 0.3: 0.45607633},
	} {
		set := newReference(testkit.LassoSet(t, name))
		for lambda, want := range objectives {
			t.Run(fmt.Sprint(name, "/", lambda), func(t *testing.T) {
				eachMethod(t, func(t *testing.T, opts solver.Options) {
					opts.Lambda = lambda
					set, want := set, want
					if opts.Method == solver.FISTA { // which is slow, and so meets the default solver on fewer rows
						set = newReference(set.rows.RowRange(0, int(1000*lambda)), set.dictionary)
						_, want = set.encodeOptimally(t, solver.DefaultOptions().With(opts.Objective()))
					}
					_, objective := set.encodeOptimally(t, opts)
					testkit.WantNear(t, "the objective", objective, want, 1e-6)
				})
			})
		}
	}
}

func TestEncodeRefusesBadInput(t *testing.T) {
	good, nan := matrix.FromRows(row{1, 0}), matrix.FromRows(row{1, 0}, row{0, float32(math.NaN())})
	try := func(rows, dictionary *matrix.Dense, change func(*solver.Options)) error {
		opts := solver.DefaultOptions()
		change(&opts)
		_, err := solver.Encode(t.Context(), rows, dictionary, opts)
		return err
	}
	same := func(*solver.Options) {}
	many := matrix.NewDense(600_000, 2)
	many.Row(599_998)[1] = float32(math.Inf(1))
	_, err := solver.Learn(t.Context(), many, solver.DefaultLearnOptions())
	testkit.WantError(t, err, "row 599998")
	testkit.WantError(t, try(good, nan, same), "atom 1", "NaN")
	testkit.WantError(t, try(good, matrix.FromRows(row{1, 0, 0}), same), "3 dimensions", "have 2")
	testkit.WantError(t, try(good, good, func(o *solver.Options) { o.Lambda = math.NaN() }), "Lambda")
	testkit.WantError(t, try(good, good, func(o *solver.Options) { o.Threads = 0 }), "Threads")
	testkit.WantError(t, try(good, good, func(o *solver.Options) { o.Method = "omp" }), "omp")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := solver.Encode(ctx, good, good, solver.DefaultOptions()); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling, got %v", err)
	}
}
