package vectors

import (
	"encoding/csv"
	"fmt"
	"regexp"
	"strings"

	"github.com/sparselex/sparselex/internal/files"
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
// numbers gives weights. Lines that hold no pair of single words are skipped,
// and counted in one call of warn, which may be nil.
func ReadLexicon(path string, warn func(message string)) (*Lexicon, error) {
	text, err := files.ReadText(path)
	if err != nil {
		return nil, err
	}
	if strings.Contains(text, "\x00") {
		return nil, fmt.Errorf("%s holds zero bytes, so it is not a lexicon; if it is UTF-16 text, save it as UTF-8", path)
	}
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimRight(text, "\r\n")), "\n")
	separator := spreadsheetSeparator(lines)
	rows := make([][]string, len(lines))
	for i, line := range lines {
		rows[i] = splitEntry(line, separator)
	}
	weighted := mostly(rows, func(fields []string) bool { return len(fields) == 3 && looksNumeric([]byte(fields[2])) })

	lexicon, firstSkipped := &Lexicon{Path: path}, 0
	for i, fields := range rows {
		entry := Entry{Weight: 1}
		if weighted && len(fields) == 3 && looksNumeric([]byte(fields[2])) {
			entry.Weight, _ = parseNumber([]byte(strings.Replace(fields[2], ",", ".", 1)))
			if !isFinite(entry.Weight) {
				return nil, fmt.Errorf("%s:%d: the weight %q is not finite; remove or repair this line", path, i+1, fields[2])
			}
			fields = fields[:2]
		}
		if len(fields) == 2 && isOneWord(fields[0]) && isOneWord(fields[1]) {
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

func isOneWord(field string) bool { return field != "" && !strings.ContainsAny(field, " \t") }

// mostly reports whether more than half of the items that are not empty pass the test.
func mostly[T ~string | ~[]string](items []T, test func(T) bool) bool {
	balance := 0
	for _, item := range items {
		if test(item) {
			balance++
		} else if len(item) > 0 {
			balance--
		}
	}
	return balance > 0
}

// spreadsheetSeparator returns the comma or semicolon that separates the columns, or 0.
func spreadsheetSeparator(lines []string) rune {
	for _, separator := range ";," {
		if mostly(lines, func(line string) bool {
			first, _, found := strings.Cut(line, string(separator))
			return found && isOneWord(strings.TrimSpace(first))
		}) {
			return separator
		}
	}
	return 0
}

func splitEntry(line string, separator rune) []string {
	var fields []string
	switch line = strings.Trim(line, " \t"); {
	case separator != 0:
		reader := csv.NewReader(strings.NewReader(line))
		reader.Comma, reader.LazyQuotes, reader.TrimLeadingSpace = separator, true, true
		fields, _ = reader.Read() // a faulty line has no fields, and is skipped
	case strings.Contains(line, "|||"):
		fields = strings.Split(line, "|||")
	case strings.Contains(line, "\t"):
		fields = strings.Split(line, "\t")
	default:
		fields = strings.Split(line, " ")
	}
	kept := fields[:0]
	for _, field := range fields {
		if field = strings.Trim(field, " \t"); field != "" {
			kept = append(kept, field)
		}
	}
	return kept
}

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
		if stripped[i] = (Entry{leftWord, rightWord, entry.Weight}); hasLeft && hasRight {
			sharing++
		}
	}
	if 2*sharing > len(l.Entries) {
		l.Entries, l.LeftLanguage, l.RightLanguage = stripped, left[1], right[1]
	}
}
