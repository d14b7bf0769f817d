package inspect

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	unicodenorm "golang.org/x/text/unicode/norm"

	"github.com/sparselex/sparselex/internal/algebra/norm"
	"github.com/sparselex/sparselex/internal/fitting/measure"
	"github.com/sparselex/sparselex/internal/formats/files"
	"github.com/sparselex/sparselex/vectors"
)

func (f *Findings) words(words []string) {
	var invalid, spaced, decomposed oddity
	for _, word := range words {
		invalid.see(!utf8.ValidString(word), word)
		spaced.see(strings.ContainsFunc(word, unicode.IsSpace), word)
		decomposed.see(!unicodenorm.NFC.IsNormalString(word), word)
	}
	f.report(invalid, "words that are not UTF-8")
	f.report(spaced, "words with white space")
	f.report(decomposed, "words that are not in Unicode's NFC form")
}

func (f *Findings) vectors(ctx context.Context, path string, opts vectors.ReadOptions) error {
	opts.Warn, opts.Labels = f.warn, true
	set, err := vectors.Read(ctx, path, opts)
	if err != nil {
		return err
	}
	var zero oddity
	lengths := make([]float32, set.Rows.Rows)
	for i := range lengths {
		lengths[i] = float32(norm.Length(set.Rows.Row(i)))
		if lengths[i] == 0 && set.Words != nil {
			zero.see(true, set.Words[i])
		} else if lengths[i] == 0 {
			zero.see(true, fmt.Sprint("row ", i))
		}
	}
	f.Facts = []Fact{{"rows", set.Rows.Rows}, {"dim", set.Rows.Cols}, {"has_words", set.Words != nil}}
	slices.Sort(lengths)
	if len(lengths) > 0 {
		f.fact("median_length", min(lengths[len(lengths)/2], math.MaxFloat32))
	}
	f.report(zero, "vectors of zeros")
	if long := measure.FindLong(set.Rows, opts.Threads); long.Rows != nil {
		f.fact("long_rows", len(long.Rows))
		f.warn(long.String())
	}
	f.labels(set.Words)
	f.words(set.Words)
	return nil
}

// labels reports the rows that learn and encode keep, and the methods for word vectors skip.
func (f *Findings) labels(words []string) {
	var blank, repeated oddity
	seen := make(map[string]bool, len(words))
	for i, word := range words {
		if word == "" {
			blank.see(true, fmt.Sprint("row ", i))
		} else {
			repeated.see(seen[word], word)
		}
		seen[word] = true
	}
	f.report(blank, "rows whose word is blank")
	f.report(repeated, "rows that repeat an earlier word")
}

func (f *Findings) lexicon(path string) error {
	lexicon, err := vectors.ReadLexicon(path, f.warn)
	if err != nil {
		return err
	}
	var left, right []string
	var repeated oddity
	seen, alike := map[[2]string]bool{}, 0
	for _, entry := range lexicon.Entries {
		pair := [2]string{entry.Left, entry.Right}
		repeated.see(seen[pair], entry.Left+" "+entry.Right)
		left, right, seen[pair] = append(left, entry.Left), append(right, entry.Right), true
		if entry.Left == entry.Right {
			alike++
		}
	}
	slices.Sort(left)
	slices.Sort(right)
	left, right = slices.Compact(left), slices.Compact(right)
	f.Facts = []Fact{{"pairs", len(lexicon.Entries)}, {"left_words", len(left)}, {"right_words", len(right)}, {"spelled_alike", alike}}
	if lexicon.LeftLanguage != "" {
		f.fact("languages", []string{lexicon.LeftLanguage, lexicon.RightLanguage})
	}
	f.report(repeated, "repeated pairs")
	f.words(slices.Concat(left, right))
	return nil
}

// corpus counts runs of text between white space, in bounded memory.
func (f *Findings) corpus(ctx context.Context, path string) error {
	source, err := files.Open(path)
	if err != nil {
		return err
	}
	defer source.Close()
	reader := bufio.NewReader(files.Text(source))
	var empty, invalid oddity
	var lines, tokens, inLine, longest int
	previous := '\n'
	for atEnd := false; !atEnd; {
		c, size, err := reader.ReadRune()
		atEnd = errors.Is(err, io.EOF)
		if atEnd && previous == '\n' {
			break
		} else if err != nil && !atEnd {
			return source.Explain(err)
		}
		switch {
		case atEnd || c == '\n':
			lines++
			if inLine == 0 {
				empty.see(true, fmt.Sprint("line ", lines))
			}
			tokens, longest, inLine = tokens+inLine, max(longest, inLine), 0
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
		case unicode.IsSpace(previous) && !unicode.IsSpace(c):
			inLine++
		}
		previous = c
		if c == utf8.RuneError && size == 1 {
			invalid.see(true, fmt.Sprint("line ", lines+1))
		}
	}
	f.Facts = []Fact{{"lines", lines}, {"tokens", tokens}, {"longest_line", longest}}
	if tokens == 0 {
		f.warn("it holds no text")
	}
	f.report(empty, "empty lines")
	f.report(invalid, "bytes that are not UTF-8")
	return nil
}
