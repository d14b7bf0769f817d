// Package bitext streams one language's sentences, one a line, out of the files that text comes in:
// plain text, columns, TMX, JSON lines, and zip archives with a member for each language.
// A record that lacks the language gives an empty line, so the sides of one file stay aligned.
package bitext

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/sparselex/sparselex/internal/formats/files"
	"github.com/sparselex/sparselex/option"
)

// Side says which text of a file is wanted.
type Side struct {
	Language string
	// Partner, if not empty, is another language that the file holds. Plain text is then read as columns.
	Partner string
	Columns []string // the language of each column; if nil, a header or the file's name must tell
}

// Text is an open file. Its errors name the file.
type Text struct {
	Name string // the path, and the member if it is an archive's
	// Progress returns how much has been read, of how much. The total is 0 for a pipe.
	Progress func() (done, total int)
	Close    func()

	content *bufio.Reader
	// next appends the sentence of the next record. It is nil for plain text.
	next    func(sentence []byte) ([]byte, error)
	pending bytes.Buffer
	line    int // of the file, where the last record ended
}

// Plain takes a source for plain text, whatever it holds.
func Plain(source *files.Source) *Text {
	return &Text{Name: source.Path, Progress: source.Progress, Close: source.Close, content: decoded(source, source.Explain)}
}

// Lines returns a Text of sentences that are in memory.
func Lines(name string, sentences []string) *Text {
	t := &Text{Name: name, Close: func() {}}
	t.Progress = func() (int, int) { return t.line, len(sentences) }
	t.next = func(sentence []byte) ([]byte, error) {
		if t.line == len(sentences) {
			return nil, io.EOF
		}
		t.line++
		return append(sentence, sentences[t.line-1]...), nil
	}
	return t
}

// Open tells the format of a file from its content.
func Open(path string, side Side) (*Text, error) {
	t, own, err := openMember(path, side)
	if t == nil && err == nil {
		var source *files.Source
		if source, err = files.Open(path); err == nil {
			t = Plain(source)
		}
	}
	if err != nil {
		return nil, err
	}
	const enough = 1 << 10
	start, err := t.content.Peek(enough)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		t.Close()
		return nil, err
	case xmlStart.Match(start):
		t.next = t.tmx(side)
	case jsonStart.Match(start):
		t.next = t.jsonLines(side)
	case side.Partner != "" && !own:
		t.next = t.columns(side)
	}
	return t, nil
}

var (
	xmlStart  = regexp.MustCompile(`^\s*<(\?xml|!DOCTYPE tmx|tmx\b)`)
	jsonStart = regexp.MustCompile(`^\s*(\[\s*)?\{\s*"`)
)

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

// fileError is a failure to read, as opposed to a fault that a decoder found. It names the file already.
type fileError struct{ error }

func (e fileError) Unwrap() error { return e.error }

func decoded(raw io.Reader, explain func(error) error) *bufio.Reader {
	text := files.Text(raw)
	return bufio.NewReaderSize(readerFunc(func(p []byte) (int, error) {
		n, err := text.Read(p)
		if err != nil && !errors.Is(err, io.EOF) {
			err = fileError{explain(err)}
		}
		return n, err
	}), 1<<16)
}

func (t *Text) Read(p []byte) (int, error) {
	if t.next == nil {
		return t.content.Read(p)
	}
	if t.pending.Len() == 0 {
		t.pending.Reset()
		sentence, err := t.next(t.pending.AvailableBuffer())
		if errors.Is(err, io.EOF) || errors.As(err, new(fileError)) || errors.As(err, new(absence)) {
			return 0, err
		} else if err != nil {
			return 0, fmt.Errorf("%s:%d: %w", t.Name, t.line, err)
		}
		for i, c := range sentence {
			if c == '\n' || c == '\r' {
				sentence[i] = ' '
			}
		}
		t.pending.Write(append(sentence, '\n'))
	}
	return t.pending.Read(p)
}

// lines returns a function that reads the next line, which is valid until its next call.
func (t *Text) lines() func() ([]byte, error) {
	scanner := bufio.NewScanner(t.content)
	scanner.Buffer(nil, files.MaxLineBytes)
	return func() ([]byte, error) {
		t.line++
		scanned, err := scanner.Scan(), scanner.Err()
		switch {
		case errors.Is(err, bufio.ErrTooLong):
			return nil, files.ErrLongLine
		case err == nil && !scanned:
			return nil, io.EOF
		}
		return scanner.Bytes(), err
	}
}

// absence is the error of a file that never has the language.
type absence struct {
	name, language string
	others         []string
}

func (a absence) Error() string {
	return option.Sprintf("%s has no text marked as %s, only %q; call the language what the file does (train takes {language})",
		a.name, a.language, strings.Join(a.others, ", "))
}
