package main

import (
	"regexp"
	"testing"
)

func TestAManifestThatContradictsItsFilesIsRefused(t *testing.T) {
	inSample(t)
	succeed(t, "mamus --source en --signed -o m"+small)
	manifest := content("m/model.json")
	set := func(key, value string) {
		write(t, "m/model.json", regexp.MustCompile(`"`+key+`": [^,\n]+`).ReplaceAllString(manifest, `"`+key+`": `+value))
	}
	for _, c := range []struct{ key, value, want string }{
		{"atoms", "0", "cannot have 0 atoms"},
		{"atoms", "-1", "atoms is -1"},
		{"atoms", "41", "says 120×41"},
		{"dim", "7", "×7"},
		{"aligned", "false", "aligned cannot be false"},
		{"lambda", "-1", "must not be negative"},
		{"tokenizer", `"words9"`, `no tokenizer "words9"`},
		{"words", "3", "says 3"},
	} {
		set(c.key, c.value)
		fail(t, 1, "inspect m", "model.json", c.want)
		fail(t, 1, "add m --targets es --vectors es.vec --lexicon es-en.txt", "model.json", "damaged")
	}
	set("nonzeros", "39")
	fail(t, 1, "inspect m", "model.json", "39.00 non-zeros")
	set("signed", "false")
	fail(t, 1, "inspect m", "model.json", "some are negative")
	write(t, "m/model.json", manifest)
	succeed(t, "inspect m")
}
