package report

import (
	"context"
	"encoding/json"
	"sort"

	"github.com/sparselex/sparselex/matrix"
)

// spareBytes covers what the costs leave out: the counts that are written as text, and base64's padding.
const spareBytes, spareBytesEachLanguage = 512, 32

// measureCosts stops at the first word that is past the limit.
func (s *survey) measureCosts(words []string, codes *matrix.CSR, limit int) []int {
	costs, listed := []int{0}, s.listedRows(len(words))
	var code []byte
	var binaryBytes, textBytes int
	for row := 0; row < len(words) && costs[row] <= limit; row++ {
		atoms, weights := codes.Row(row)
		code = s.precision.appendCode(code[:0], atoms, weights)
		binaryBytes += len(code)
		if !listed[row] {
			quoted, _ := json.Marshal(words[row]) // its two quotes are as long as an escaped line end
			textBytes += len(quoted)
		}
		costs = append(costs, textBytes+binaryBytes*4/3)
	}
	return costs
}

// fill gives codes to as many of the first words as keep the page within maxBytes, the same number in each language.
func (p *Page) fill(ctx context.Context, surveys []*survey, maxBytes int) error {
	for _, s := range surveys {
		words, err := pageWords(p.Model, s.name)
		if err != nil {
			return err
		}
		p.Browser.Languages = append(p.Browser.Languages, s.pack(words, nil, 0))
	}
	var bare byteCounter
	if err := p.Write(&bare); err != nil {
		return err
	}
	room := maxBytes - int(bare) - spareBytes - spareBytesEachLanguage*len(surveys)
	coded := sort.Search(p.Words(), func(n int) bool { return costOfFirst(n+1, surveys) > room })
	for i, s := range surveys {
		words, codes, err := readLanguage(ctx, p.Model, s.name)
		if err != nil {
			return err
		}
		p.Browser.Languages[i] = s.pack(words, codes, min(coded, len(words)))
	}
	return nil
}

func costOfFirst(words int, surveys []*survey) (bytes int) {
	for _, s := range surveys {
		bytes += s.costs[min(words, len(s.costs)-1)]
	}
	return bytes
}

type byteCounter int

func (c *byteCounter) Write(data []byte) (int, error) {
	*c += byteCounter(len(data))
	return len(data), nil
}
