package report

import (
	"context"
	"encoding/json"
	"sort"

	"github.com/sparselex/sparselex/internal/formats/files"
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
		code = s.dropped.appendCode(code[:0], codes, row)
		binaryBytes += len(code)
		if !listed[row] {
			quoted, _ := json.Marshal(words[row]) // its two quotes are as long as an escaped line end
			textBytes += len(quoted)
		}
		costs = append(costs, textBytes+binaryBytes*4/3)
	}
	return costs
}

// fill gives codes to as many of the first words as keep the page within its size, the same number in each language.
func (p *Page) fill(ctx context.Context, surveys []*survey, opts Options) error {
	p.Browser.Top, p.Browser.Languages = opts.Top, nil
	opts.Progress = func(int, int) {}
	room, err := p.room(opts.MaxBytes)
	if err != nil {
		return err
	}
	for _, s := range surveys {
		words, err := pageWords(p.Model, s.name)
		if err != nil {
			return err
		}
		p.Browser.Languages = append(p.Browser.Languages, s.pack(p.Model, words, nil, 0))
	}
	left, err := p.room(opts.MaxBytes)
	if err != nil {
		return err
	}
	if left < 0 && room > 0 && opts.Top > 1 { // the top words alone are too much, so try as many as would take half the room
		opts.Top = max(1, opts.Top*room/(room-left)/2)
		if surveys, err = surveyAll(ctx, p.Model, opts); err != nil {
			return err
		}
		return p.fill(ctx, surveys, opts)
	}
	coded := sort.Search(p.Words(), func(n int) bool { return costOfFirst(n+1, surveys) > left })
	for i, s := range surveys {
		words, codes, err := readLanguage(ctx, p.Model, s.name)
		if err != nil {
			return err
		}
		p.Browser.Languages[i] = s.pack(p.Model, words, codes, min(coded, len(words)))
	}
	return nil
}

// room returns how many bytes may be added to the page as it stands.
func (p *Page) room(maxBytes int) (int, error) {
	var page files.Sum
	err := p.Write(&page)
	return maxBytes - int(page.Size) - spareBytes - spareBytesEachLanguage*len(p.Model.Languages), err
}

func costOfFirst(words int, surveys []*survey) (bytes int) {
	for _, s := range surveys {
		bytes += s.costs[min(words, len(s.costs)-1)]
	}
	return bytes
}
