package bridge

import (
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"
	"unsafe"

	"github.com/sparselex/sparselex/internal/machine/parallel"
	"github.com/sparselex/sparselex/internal/testing/testkit"
	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver"
)

// answer waits for a request's reply, and leaves its job open until the test ends.
func answer(t *testing.T, request object) (news struct{ Reply Reply }) {
	j := Start(testkit.Must(json.Marshal(request)))
	t.Cleanup(j.End)
	text, _ := j.News(time.Minute)
	if err := json.Unmarshal(text, &news); err != nil {
		t.Error(err)
	}
	return news
}

// fieldsOf keeps an array in place, as Python would, until the test ends.
func fieldsOf[T any](t *testing.T, values []T, cols int) [4]uintptr {
	t.Cleanup(func() { runtime.KeepAlive(values) })
	return [4]uintptr{uintptr(unsafe.Pointer(&values[0])), uintptr(len(values) / cols), uintptr(cols), unsafe.Sizeof(values[0])}
}

func labelsOf(t *testing.T, words ...string) object {
	var joined []byte
	var ends []int
	for _, word := range words {
		joined = append(joined, word...)
		ends = append(ends, len(joined))
	}
	return object{"bytes": fieldsOf(t, joined, 1), "ends": fieldsOf(t, ends, 1)}
}

// codingOf also returns the room for the codes' values.
func codingOf(rows, atoms *matrix.Dense, room int) (*Coding, []float32) {
	lend := func(m *matrix.Dense) Matrix { return Matrix{unsafe.Pointer(&m.Data[0]), m.Rows, m.Cols, 4} }
	offsets, indices, values := make([]int, rows.Rows+1), make([]int32, room), make([]float32, room)
	coding := &Coding{
		Rows: lend(rows), Atoms: lend(atoms), Lambda: 0.1, Threads: 3, Room: room, ValueSize: 4,
		Offsets: unsafe.Pointer(&offsets[0]), Indices: unsafe.Pointer(&indices[0]), Values: unsafe.Pointer(&values[0]),
	}
	copy(coding.Solver[:], "active")
	return coding, values
}

func TestAWorkersPanicBecomesAnError(t *testing.T) {
	operations["broken"] = func(c *call) (any, error) {
		c.Warn("half an answer")
		parallel.Run(2, func(worker int) { _ = make([]int, 1)[worker] })
		return nil, nil
	}
	reply := answer(t, object{"operation": "broken"}).Reply
	testkit.WantText(t, reply.Error, "sparselex has a bug", "index out of range")
	if reply.Warnings != nil {
		t.Error("the reply has more than the error")
	}
}

// Under the race detector, the writes after End also show any read that outlasts it.
func TestNoWorkOutlastsAJob(t *testing.T) {
	rng := testkit.Rand(1)
	for round := range 20 {
		rows, atoms := testkit.UnitRows(rng, 20_000, 16), testkit.UnitRows(rng, 200, 16)
		coding, values := codingOf(rows, atoms, 1<<20)
		_, coded := coding.Start(nil)
		learned := Start(testkit.Must(json.Marshal(object{"operation": "learn", "rows": fieldsOf(t, rows.Data, rows.Cols), "atoms": 50, "batches": 1 << 30})))
		if news, finished := learned.News(time.Duration(round) * time.Millisecond); finished {
			t.Fatalf("learning has ended, with %s", news)
		}
		coded.End()
		learned.End()
		clear(rows.Data)
		clear(atoms.Data)
		clear(values)
		time.Sleep(time.Millisecond)
		if slices.Max(values) > 0 {
			t.Fatal("codes were written after the end")
		}
	}
}

// The kept dictionary takes other atoms in place, while other threads may be coding over it.
func TestThreadsGetTheCodesOfTheirOwnAtoms(t *testing.T) {
	parallel.Run(4, func(worker int) {
		rng := testkit.Rand(uint64(worker / 2))
		rows, atoms := testkit.UnitRows(rng, 3, 16), testkit.UnitRows(rng, 40, 16)
		want := testkit.Must(solver.Encode(t.Context(), rows, atoms, solver.DefaultOptions())).Codes.Values
		for range 200 {
			coding, values := codingOf(rows, atoms, 120)
			if entries, _ := coding.Start(nil); !slices.Equal(values[:entries], want) {
				t.Errorf("thread %d got %v; want %v", worker, values[:entries], want)
				return
			}
		}
	})
}

func TestThreadsShareAModel(t *testing.T) {
	const handle = 7
	rows, words := testkit.UnitRows(testkit.Rand(1), 200, 8), []string{}
	for i := range rows.Rows {
		words = append(words, fmt.Sprint("w", i))
	}
	language := object{"words": labelsOf(t, words...), "vectors": fieldsOf(t, rows.Data, rows.Cols)}
	manifest := object{"source": "en", "aligned": true, "languages": object{"en": object{}}}
	if reply := answer(t, object{"operation": "hold", "handle": handle, "manifest": manifest, "languages": object{"en": language}}).Reply; reply.Error != "" {
		t.Fatal(reply.Error)
	}
	ask := func(word string) Reply {
		return answer(t, object{"operation": "nearest", "model": handle, "texts": labelsOf(t, word), "top": 3}).Reply
	}
	parallel.Run(4, func(worker int) {
		testkit.WantText(t, fmt.Sprint(ask(words[worker]).Result), "shape:[3] type:float32")
	})
	Release(handle)
	testkit.WantText(t, ask("w0").Error, "has been released")
}
