package solver_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sparselex/sparselex/matrix"
	"github.com/sparselex/sparselex/solver"
)

func ExampleEncode() {
	dictionary := matrix.FromRows([]float32{1, 0}, []float32{0, 1}, []float32{0.6, 0.8})
	rows := matrix.FromRows([]float32{0.6, 0.8}, []float32{2, -1})
	result, err := solver.Encode(context.Background(), rows, dictionary, solver.DefaultOptions())
	if err != nil {
		log.Fatal(err)
	}
	for i := range rows.Rows {
		atoms, values := result.Codes.Row(i)
		fmt.Printf("atoms %v, values %.2f\n", atoms, values)
	}
	fmt.Println("converged:", result.Converged())
	// Output:
	// atoms [2], values [0.90]
	// atoms [0], values [1.90]
	// converged: true
}

func ExamplePrepare() {
	dictionary, err := solver.Prepare(matrix.FromRows([]float32{1, 0}, []float32{0, 1}))
	if err != nil {
		log.Fatal(err)
	}
	for _, objective := range []solver.Objective{{Lambda: 0.1}, {Lambda: 0.5, Signed: true}} {
		result, err := dictionary.Encode(context.Background(), matrix.FromRows([]float32{2, -1}), solver.DefaultOptions().With(objective))
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%.2f\n", result.Codes.Values)
	}
	// Output:
	// [1.90]
	// [1.50 -0.50]
}

func ExampleLearn() {
	rows := matrix.FromRows([]float32{3, 4}, []float32{6, 8}, []float32{0.3, 0.4})
	opts := solver.DefaultLearnOptions()
	opts.Atoms = 1
	learned, err := solver.Learn(context.Background(), rows, opts)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", learned.Dictionary.Row(0))
	// Output: [0.60 0.80]
}
