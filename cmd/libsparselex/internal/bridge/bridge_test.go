package bridge

import (
	"context"
	"testing"

	"github.com/sparselex/sparselex/internal/parallel"
	"github.com/sparselex/sparselex/internal/testkit"
	"github.com/sparselex/sparselex/matrix"
)

func TestAWorkersPanicBecomesAnError(t *testing.T) {
	operations["broken"] = func(_ request, _ context.Context, inputs []matrix.Floats, reply *Reply) error {
		reply.warn("half an answer")
		parallel.Run(2, func(worker int) {
			if worker == 1 {
				inputs[0].Shape()
			}
		})
		return nil
	}
	reply := Answer(t.Context(), []byte(`{"operation": "broken"}`), nil, new(Progress))
	testkit.WantText(t, reply.Error, "sparselex has a bug", "index out of range")
	if reply.Warnings != nil {
		t.Error("the reply has more than the error")
	}
}
