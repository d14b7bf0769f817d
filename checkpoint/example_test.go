package checkpoint_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/sparselex/sparselex/checkpoint"
)

func Example() {
	folder, err := os.MkdirTemp("", "run")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)

	count := func(ctx context.Context, step int) (total int, err error) {
		store, err := checkpoint.Open(folder, checkpoint.NewIdentity().With("the step", step), checkpoint.Options{Resume: true})
		if err != nil {
			return 0, err
		}
		state := checkpoint.State{"total": &total}
		if _, err := store.Load("counting", state); err != nil {
			return 0, err
		}
		total += step
		return total, store.Pause(ctx, "counting", func() checkpoint.State { return state })
	}
	stopped, stop := context.WithCancel(context.Background())
	stop()
	fmt.Println(count(stopped, 5))
	fmt.Println(count(context.Background(), 5))
	_, err = count(context.Background(), 6)
	fmt.Println("another run is refused:", err != nil)
	// Output:
	// 5 context canceled
	// 10 <nil>
	// another run is refused: true
}
