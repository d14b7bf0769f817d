package blockwise

import (
	"bytes"
	"errors"
	"reflect"
	"slices"
	"testing"

	"github.com/sparselex/sparselex/internal/formats/npy"
	"github.com/sparselex/sparselex/internal/testing/testkit"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver"
)

func twoBlocksAndMore(t *testing.T) (rows *matrix.Dense, coder *Coder, want *solver.Result) {
	rows, atoms := testkit.UnitRows(testkit.Rand(1), 2*blockRows+5, 3), testkit.UnitRows(testkit.Rand(2), 4, 3)
	opts := solver.DefaultOptions()
	return rows, NewCoder(testkit.Must(solver.Prepare(atoms)), opts), testkit.Must(solver.Encode(t.Context(), rows, atoms, opts))
}

func TestRowsAreCodedBeforeTheLastHasArrived(t *testing.T) {
	rows, coder, want := twoBlocksAndMore(t)
	begun := make(chan struct{})
	head := NewHeadStart(t.Context(), func(int) (*Coder, error) { return coder, nil }, func(*matrix.Dense) { close(begun) })
	head.Offer(*rows.RowRange(0, 10))
	head.Offer(*rows.RowRange(0, blockRows+10))
	<-begun
	head.Stop()
	if coder.done() != blockRows {
		t.Fatalf("the head start has coded %d rows", coder.done())
	}
	got := testkit.Must(coder.Finish(t.Context(), rows))
	if !reflect.DeepEqual(got.Codes, want.Codes) || got.Violation != want.Violation {
		t.Error("the codes differ from those of one call")
	}
	testkit.WantNear(t, "the objective", got.Objective, want.Objective, 1e-12)
}

func TestSpillGetsEveryEntryInOrder(t *testing.T) {
	rows, coder, want := twoBlocksAndMore(t)
	var values []float32
	coder.Spill = func(_ []int32, block []float32, _ []float64) error {
		values = append(values, block...)
		return nil
	}
	got := testkit.Must(coder.Finish(t.Context(), rows))
	if !slices.Equal(values, want.Codes.Values) || !slices.Equal(got.Codes.Offsets, want.Codes.Offsets) || len(got.Codes.Values) > 0 {
		t.Error("the spilled codes differ from those of one call")
	}

	rows, coder, _ = twoBlocksAndMore(t)
	coder.Spill = func([]int32, []float32, []float64) error { return errors.New("the disk is full") }
	_, err := coder.Finish(t.Context(), rows)
	testkit.WantError(t, err, "disk is full")
}

func TestAheadGetsTheBytesThatTheFileWillHave(t *testing.T) {
	rows, coder, want := twoBlocksAndMore(t)
	var ahead, file bytes.Buffer
	coder.Ahead = &ahead
	if err := testkit.Must(coder.Finish(t.Context(), rows)).Codes.WriteNPZ(&file); err != nil {
		t.Fatal(err)
	}
	if ahead.Len() != 4*len(want.Codes.Indices) || !bytes.HasPrefix(file.Bytes()[npy.IndicesAt:], ahead.Bytes()) {
		t.Errorf("the %d bytes would have to be written again", ahead.Len())
	}
}
