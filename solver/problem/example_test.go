package problem_test

import (
	"fmt"

	"github.com/sparselex/sparselex/solver/problem"
)

func ExampleForm_Check() {
	form := problem.Form{Kind: problem.Greedy, NonZeros: 8}
	fmt.Println(form.Check(problem.Objective{Signed: true}))
	fmt.Println(form.Check(problem.Objective{Lambda2: 1}))
	// Output:
	// <nil>
	// greedy codes take no Weights and no Lambda2
}
