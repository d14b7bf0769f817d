package option_test

import (
	"errors"
	"fmt"

	"github.com/sparselex/sparselex/option"
)

func ExampleError() {
	err := fmt.Errorf("training: %w", option.Errorf("%s has no words; lower {min-count}, or try {sample=%g}", "{side}.txt", 0.5))
	fmt.Println(err)
	if refusal, ok := errors.AsType[*option.Error](err); ok {
		fmt.Println(refusal.Names[0] == "min-count", refusal.Names[1].Field())
	}
	// Output:
	// training: {side}.txt has no words; lower MinCount, or try Sample = 0.5
	// true Sample
}
