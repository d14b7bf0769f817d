package mamus_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/sparselex/sparselex/mamus"
	"github.com/sparselex/sparselex/model"
	"github.com/sparselex/sparselex/vectors"
)

func ExampleRun() {
	folder, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)

	ctx, opts := context.Background(), mamus.DefaultOptions()
	opts.Solver.Atoms = 4
	source := vectors.Files{Language: "en", Vectors: "testdata/en.vec"}
	targets := []vectors.Files{{Language: "es", Vectors: "testdata/es.vec", Lexicon: "testdata/es-en.txt"}}
	m, err := mamus.Run(ctx, filepath.Join(folder, "model"), source, targets, opts)
	if err != nil {
		log.Fatal(err)
	}

	query := model.DefaultQueryOptions()
	query.Space = model.CodeSpace
	found, err := m.Translate(ctx, "es", "rey", "en", query) // a word that the lexicon lacks
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(m.Names(), found[0].Word)
	// Output: [en es] king
}
