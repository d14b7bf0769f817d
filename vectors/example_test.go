package vectors_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sparselex/sparselex/vectors"
)

func ExampleRead() {
	set, err := vectors.Read(context.Background(), "testdata/es.vec", vectors.DefaultReadOptions())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(set.Words, set.Rows.Row(1))
	// Output: [rey reina] [0.6 0.8]
}

func ExampleLexicon_Match() {
	lexicon, err := vectors.ReadLexicon("testdata/es-en.txt", nil)
	if err != nil {
		log.Fatal(err)
	}
	spanish, english := vectors.NewVocabulary("es", []string{"rey", "reina"}), vectors.NewVocabulary("en", []string{"the", "king"})
	matching, err := lexicon.Match(spanish, english, vectors.DetectOrder)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%+v, coverage %.1f\n", matching.Pairs, matching.Coverage)
	// Output: [{From:0 To:1 Weight:1}], coverage 0.5
}
