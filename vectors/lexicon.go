package vectors

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/sparselex/sparselex/internal/formats/files"
	"github.com/sparselex/sparselex/internal/formats/table"
)

// Entry is one line of a lexicon.
type Entry struct {
	Left, Right string
	Weight      float32 // 1 unless the lexicon has a third column
}

// Lexicon is a list of translation pairs.
type Lexicon struct {
	Path    string
	Entries []Entry
	// The languages of the columns, if the words had prefixes as in "da:hund ||| en:dog". Entries come without them.
	LeftLanguage, RightLanguage string
}

// ReadLexicon reads one pair a line. The words may be separated by spaces, a
// tab or " ||| ", or by a comma or semicolon throughout. A third column of
// numbers gives weights; other columns, and one that numbers the lines, are passed over. Lines that hold no pair of single words are skipped,
// and counted in one call of warn, which may be nil. Another call reports
// bytes that are not UTF-8.
func ReadLexicon(path string, warn func(message string)) (*Lexicon, error) {
	lines, err := files.ReadLines(path, warn)
	if err != nil {
		return nil, err
	}
	return ParseLexicon(path, lines, warn)
}

// ParseLexicon is ReadLexicon for lines in memory. path names them in messages.
func ParseLexicon(path string, lines []string, warn func(message string)) (*Lexicon, error) {
	if len(lines) == 0 || len(lines) == 1 && lines[0] == "" {
		return nil, fmt.Errorf("%s holds no pairs; give each word with its translation", path)
	}
	separator := table.Detect(lines)
	rows := make([][]string, len(lines))
	for i, line := range lines {
		rows[i] = separator.Split(line)
		if filled := table.Filled(slices.Clone(rows[i])); len(filled) == 4 {
			if err := separator.CheckNumber(filled[2:]); err != nil {
				return nil, fmt.Errorf("%s:%d: %w", path, i+1, err)
			}
		}
	}
	keepPairColumns(rows, func(i int) bool { return separator.IsSpaced(lines[i]) })
	weighted := table.Mostly(rows, func(fields []string) bool { return len(fields) == 3 && looksNumeric([]byte(fields[2])) })

	lexicon, firstSkipped := &Lexicon{Path: path}, 0
	for i, fields := range rows {
		entry := Entry{Weight: 1}
		if weighted && len(fields) == 3 && looksNumeric([]byte(fields[2])) {
			entry.Weight, _ = parseNumber([]byte(strings.Replace(fields[2], ",", ".", 1)))
			if !isFinite(entry.Weight) {
				return nil, fmt.Errorf("%s:%d: the weight %q is not finite; remove or repair this line", path, i+1, fields[2])
			}
		}
		if len(fields) >= 2 && isOneWord(fields[0]) && isOneWord(fields[1]) {
			entry.Left, entry.Right = fields[0], fields[1]
			lexicon.Entries = append(lexicon.Entries, entry)
		} else if firstSkipped == 0 {
			firstSkipped = i + 1
		}
	}
	if len(lexicon.Entries) == 0 {
		return nil, fmt.Errorf("%s holds no pairs; each line needs a word and its translation, but the first is %.60q", path, lines[0])
	}
	if firstSkipped > 0 && warn != nil {
		warn(fmt.Sprintf("%s: skipped %d lines that are not a pair of single words, the first at line %d", path, len(lines)-len(lexicon.Entries), firstSkipped))
	}
	lexicon.stripPrefixes()
	return lexicon, nil
}

// keepPairColumns leaves each row its two words and the cell after them, or nothing if it holds no pair.
// Between spaces, only the usual number of fields tells further columns from a phrase.
func keepPairColumns(rows [][]string, spaced func(row int) bool) {
	numbered := table.Mostly(rows, func(cells []string) bool {
		return len(cells) > 2 && isWhole([]byte(cells[0])) && cells[2] != "" && !looksFinite([]byte(cells[2]))
	})
	filled, widths, usual := make([][]string, len(rows)), map[int]int{}, 2
	for i := range rows {
		if numbered && len(rows[i]) > 2 {
			rows[i] = rows[i][1:]
		}
		filled[i] = table.Filled(slices.Clone(rows[i]))
		width := len(filled[i])
		if widths[width]++; width >= 2 && widths[width] > widths[usual] {
			usual = width
		}
	}
	for i, cells := range filled {
		switch {
		case spaced(i) && len(cells) != usual && len(cells) != 2:
			rows[i] = nil
		case len(cells) >= usual: // or else an empty cell may be that of a word
			rows[i] = cells
		}
		rows[i] = rows[i][:min(len(rows[i]), 3)]
	}
}

func isOneWord(field string) bool { return field != "" && !strings.ContainsAny(field, " \t") }

var languagePrefix = regexp.MustCompile(`^([A-Za-z][\w-]*):.`)

// stripPrefixes takes the prefixes of the middle entry, if most entries share them.
func (l *Lexicon) stripPrefixes() {
	middle := l.Entries[len(l.Entries)/2]
	left, right := languagePrefix.FindStringSubmatch(middle.Left), languagePrefix.FindStringSubmatch(middle.Right)
	if left == nil || right == nil {
		return
	}
	stripped, sharing := make([]Entry, len(l.Entries)), 0
	for i, entry := range l.Entries {
		leftWord, hasLeft := strings.CutPrefix(entry.Left, left[1]+":")
		rightWord, hasRight := strings.CutPrefix(entry.Right, right[1]+":")
		stripped[i] = Entry{leftWord, rightWord, entry.Weight}
		if hasLeft && hasRight {
			sharing++
		}
	}
	if 2*sharing > len(l.Entries) {
		l.Entries, l.LeftLanguage, l.RightLanguage = stripped, left[1], right[1]
	}
}
