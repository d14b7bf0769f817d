package model

import (
	"os"
	"testing"

	"github.com/sparselex/sparselex/checkpoint"
	"github.com/sparselex/sparselex/internal/testing/testkit"
)

// A stopped run leaves its files in its folder, and a replaced model passes through there.
func TestARunsFolderMayHoldEveryFileOfALanguage(t *testing.T) {
	folder := t.TempDir()
	testkit.Check(t, checkpoint.Discard(folder))
	for _, path := range languageFiles(folder, "pt-BR") {
		testkit.Check(t, os.WriteFile(path, nil, 0o600))
	}
	testkit.Check(t, checkpoint.Remove(folder))
}
