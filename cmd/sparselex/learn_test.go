package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/testing/testkit"
	"github.com/sparselex/sparselex/matrix"
)

// inActivations saves rows of length 50, of which every 64th is 40 times as long, whole and in two shards.
func inActivations(t *testing.T, count, dim int) {
	t.Chdir(t.TempDir())
	rows := testkit.UnitRows(testkit.Rand(1), count, dim)
	norm.Scale(rows.Data, rows.Data, 50)
	for i := 0; i < count; i += 64 {
		norm.Scale(rows.Row(i), rows.Row(0), 1+39*float64(1-min(i, 1)))
	}
	for name, part := range map[string]*matrix.Dense{"rows": rows, "a": rows.RowRange(0, count/3), "b": rows.RowRange(count/3, count)} {
		testkit.Check(t, part.SaveNPY(name+".npy"))
	}
}

func TestLearnFindsLambdaAndReportsOnOrdinaryHeldOutRows(t *testing.T) {
	inActivations(t, 4480, 16)
	const flags = " --atoms 64 --nonzeros 4 --batch-size 256 --json --batches "
	learned := succeed(t, "learn rows.npy -o D.npy"+flags+"60")
	testkit.WantNear(t, "the non-zeros", learned.number("assessment.nonzeros"), 4, 0.1)
	testkit.WantText(t, learned.stderr, "70 of 4480 rows are very long", "0 64 128")
	testkit.WantText(t, succeed(t, "inspect rows.npy").stdout, "70 of 4480 rows are very long")
	if learned.field("assessment.held_out") != true || learned.field("assessment.more_batches_would_help") != false {
		t.Errorf("the report is %s", learned.stdout)
	}
	coded := succeed(t, fmt.Sprint("encode rows.npy --dictionary D.npy -o codes.npz --json --lambda ", learned.number("lambda")))
	if share := max(learned.number("variance_explained"), coded.number("variance_explained")); share > 0.5 {
		t.Errorf("the long rows carry the variance explained to %g", share)
	}
	testkit.WantNear(t, "encode's non-zeros", succeed(t, "encode rows.npy --dictionary D.npy -o codes.npz --json --nonzeros 7").number("nonzeros"), 7, 0.25)

	if succeed(t, "learn a.npy b.npy -o shards.npy"+flags+"60"); content("shards.npy") != content("D.npy") {
		t.Error("shards give other atoms than one file")
	}
	save64(t, "other.npy", 2, 1, 2)
	fail(t, 1, "learn a.npy other.npy -o shards.npy", "other.npy", "2 dimensions")
	fail(t, 1, "learn a.npy b.npy -o b.npy", "also an input")
}

func TestLearnRefusesADefaultLambdaThatIsFarTooSmall(t *testing.T) {
	inActivations(t, 700, 320)
	rows := testkit.Must(matrix.LoadNPY("rows.npy"))
	for i := range rows.Rows {
		rows.Row(i)[0] += 100 // a common direction, which keeps the first codes short
	}
	testkit.Check(t, rows.SaveNPY("rows.npy"))
	fail(t, 1, "learn rows.npy -o D.npy --atoms 600 --batches 1 --batch-size 8", "far too small", "--nonzeros")
}

func TestAModelOfSomeRowsCodesAllAndTellsRepeatedLabelsApart(t *testing.T) {
	inActivations(t, 600, 8)
	write(t, "labels.txt", strings.Repeat("the\ncat\nsat\n", 200))
	const line = "learn a.npy b.npy --words labels.txt --atoms 12 --batches 5 --nonzeros 3 --preprocess center --model "
	succeed(t, line+"whole")
	testkit.WantText(t, content("whole/model.json"), "a.npy to b.npy")
	testkit.WantNear(t, "the rows kept", succeed(t, line+"some --json --keep-rows 30").number("rows"), 30, 0)
	succeed(t, "encode rows.npy --model whole -o whole.npz")
	if succeed(t, "encode rows.npy --model some -o some.npz"); content("whole.npz") != content("some.npz") {
		t.Error("a model without all its rows gives other codes")
	}
	testkit.WantText(t, succeed(t, "atoms some cat@4").stdout, "cat@4")
	fail(t, 1, "atoms some cat@5", "cat@5")
}

func TestExcludeSelfCodesRowsOverEachOther(t *testing.T) {
	t.Chdir(t.TempDir())
	save64(t, "rows.npy", 2, 1, 0, 2, 0, 0, 1, 0, 4)
	succeed(t, "encode rows.npy --dictionary rows.npy -o codes.npz --exclude-self --solver omp --nonzeros 1")
	wantValues(t, "codes.npz", "<f4", 1e-6, 0.5, 2, 0.25, 4)
	save64(t, "few.npy", 2, 1, 0, 0, 1)
	fail(t, 1, "encode rows.npy --dictionary few.npy -o codes.npz --exclude-self", "few.npy", "over themselves")
}
