package report

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/sparselex/sparselex/internal/search"
	"github.com/sparselex/sparselex/matrix"
)

// packedLanguage is a language as web/src/unpack.js reads it. Its byte strings are runs of unsigned varints.
type packedLanguage struct {
	Name     string    `json:"name"`
	Total    int       `json:"total"`
	Coded    int       `json:"coded"` // how many of the first words have their codes here
	Decimals precision `json:"decimals"`
	Uses     []int     `json:"uses"`
	// Words has a line for each coded word, and then for each rarer one that stands for an atom. See pageWords.
	Words    string `json:"words"`
	RareRows []byte `json:"rareRows"` // the rarer words' rows, each less the one before
	Ends     []byte `json:"ends"`     // for each atom and each of its ends: a count, then each word's row and ticks
	// Codes, which appendCode writes, are most of the page. Browsers read them faster in an element than in the script.
	Codes []byte `json:"-"`
}

// precision is the number of decimals that a weight is shown with.
type precision int

// precisionFor gives three decimals, as the atoms command does, unless weights are far from 1.
func precisionFor(largest float32) precision {
	if largest == 0 {
		return 3
	}
	exponent := int(math.Floor(math.Log10(float64(largest))))
	return precision(min(max(3, 2-exponent), 8-exponent))
}

// ticks cuts a magnitude off after one more decimal than is shown, so that it still rounds as the original does.
func (p precision) ticks(size float32) uint64 { return uint64(float64(size) * math.Pow10(int(p)+1)) }

// appendCode writes a count and then, heaviest first, twice each atom plus its sign bit, and how far its ticks fall
// below the previous atom's. The first atom has its ticks in full.
func (p precision) appendCode(dst []byte, atoms []int32, weights []float32) []byte {
	entries := make([]search.Hit, len(atoms))
	for i, atom := range atoms {
		entries[i] = search.Hit{Row: 2*int(atom) + endOf(weights[i]), Score: magnitude(weights[i])}
	}
	slices.SortStableFunc(entries, func(a, b search.Hit) int { return cmp.Compare(b.Score, a.Score) })
	dst = binary.AppendUvarint(dst, uint64(len(entries)))
	for i, entry := range entries {
		ticks := p.ticks(entry.Score)
		if i > 0 {
			ticks = p.ticks(entries[i-1].Score) - ticks
		}
		dst = binary.AppendUvarint(binary.AppendUvarint(dst, uint64(entry.Row)), ticks)
	}
	return dst
}

// pack gives the first words their codes. If coded is 0, codes may be nil.
func (s *survey) pack(words []string, codes *matrix.CSR, coded int) *packedLanguage {
	l := &packedLanguage{Name: s.name, Total: len(words), Coded: coded, Decimals: s.precision, Uses: s.uses, RareRows: []byte{}}
	var lines strings.Builder
	previous := 0
	for row, listed := range s.listedRows(len(words)) {
		switch {
		case row < coded:
			atoms, weights := codes.Row(row)
			l.Codes = s.precision.appendCode(l.Codes, atoms, weights)
		case listed:
			l.RareRows, previous = binary.AppendUvarint(l.RareRows, uint64(row-previous)), row
		default:
			continue
		}
		lines.WriteString(words[row] + "\n")
	}
	l.Words = lines.String()
	for atom := range s.uses {
		for _, end := range s.ends {
			l.Ends = binary.AppendUvarint(l.Ends, uint64(len(end[atom])))
			for _, hit := range end[atom] {
				l.Ends = binary.AppendUvarint(binary.AppendUvarint(l.Ends, uint64(hit.Row)), s.precision.ticks(hit.Score))
			}
		}
	}
	return l
}
