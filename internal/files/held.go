package files

import (
	"bufio"
	"strings"
)

// Held returns a Source of text that is in memory. Like a pipe, it has no size.
func Held(name, text string) *Source {
	return &Source{Reader: bufio.NewReaderSize(strings.NewReader(text), bufferSize), Path: name, release: func() {}}
}
