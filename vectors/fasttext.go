package vectors

import (
	"context"
	"encoding/binary"
	"errors"
	"math"
	"strings"

	"github.com/sparselex/sparselex/internal/files"
	"github.com/sparselex/sparselex/internal/npy"
	"github.com/sparselex/sparselex/internal/subword"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/matrix"
)

const (
	fastTextMagic      = "\xba\x16\x4f\x2f"
	fastTextSupervised = 3
	endOfSentence      = "</s>"
)

// fastTextHeader is the start of a model file, versions 11 and 12.
type fastTextHeader struct {
	Magic, Version, Dim               int32
	_                                 [6]int32
	Model, Buckets, Shortest, Longest int32
	_                                 [3]int32
	Entries, Words, Labels            int32
	Tokens, PrunedEntries             int64
}

var errDamagedFastText = errors.New("this fastText model is damaged or of an unknown version; use its .vec file instead")

var errOldFastText = errors.New("this is a fastText model in a format older than version 11, which is not read; use its .vec file instead")

// isOldFastText recognises a model with no magic number by the settings that it starts with.
func isOldFastText(source *files.Source) bool {
	var settings struct {
		Dim         int32
		_           [5]int32
		Loss, Model int32
	}
	start, _ := source.Peek(binary.Size(settings))
	_, err := binary.Decode(start, binary.LittleEndian, &settings)
	return err == nil && min(settings.Dim, settings.Loss, settings.Model) >= 1 && settings.Dim <= maxDim && max(settings.Loss, settings.Model) <= 3
}

// readFastText composes each word's vector: the mean of its own row and its n-grams' rows.
func readFastText(ctx context.Context, source *files.Source, opts ReadOptions) (*Set, error) {
	words, scheme, input, err := readFastTextParts(source)
	if err != nil {
		return nil, source.Explain(err)
	}
	c, block := newCollector(input.Cols, len(words), opts), input.Block()
	row := make([]float32, input.Cols)
	var parts []int32
	var weights []float32
	for i := 0; i < len(words) && !c.full(); i++ {
		if parts, weights = append(parts[:0], int32(i)), weights[:0]; words[i] != endOfSentence {
			parts = scheme.Append(parts, words[i], len(words))
		}
		for range parts {
			weights = append(weights, 1/float32(len(parts)))
		}
		clear(row)
		kernels.AddRows(row, weights, &block, parts)
		if err := c.addDecoded(ctx, source, words[i], row); err != nil {
			return nil, err
		}
	}
	return c.finish(source.Path, -1)
}

func readFastTextParts(source *files.Source) (words []string, scheme subword.Scheme, input *matrix.Dense, err error) {
	var h fastTextHeader
	if err = binary.Read(source, binary.LittleEndian, &h); err != nil {
		return nil, scheme, nil, err
	}
	if h.Version < 11 || h.Version > 12 || h.Dim < 1 || h.Dim > maxDim || h.Words < 0 || h.Buckets < 0 || h.Words > math.MaxInt32-h.Buckets {
		return nil, scheme, nil, errDamagedFastText
	}
	scheme = subword.Scheme{Shortest: int(h.Shortest), Longest: int(h.Longest), Buckets: int(h.Buckets)}
	if h.Version == 11 && h.Model == fastTextSupervised {
		scheme.Longest = 0 // such classifiers had no n-grams, whatever their header says
	}
	for i := range h.Entries {
		const countAndType = 9
		word, err := source.ReadSlice(0)
		if err == nil {
			if i < h.Words {
				words = append(words, strings.TrimSuffix(string(word), "\x00"))
			}
			_, err = source.Discard(countAndType)
		}
		if err != nil {
			return nil, scheme, nil, err
		}
	}
	var shape struct {
		Quantised  bool
		Rows, Cols int64
	}
	if err = binary.Read(source, binary.LittleEndian, &shape); err != nil {
		return nil, scheme, nil, err
	}
	if h.PrunedEntries >= 0 || shape.Quantised {
		return nil, scheme, nil, errors.New("quantised fastText models (.ftz) are not read; use the .bin or .vec file")
	}
	if shape.Rows != int64(len(words)+scheme.Buckets) || shape.Cols != int64(h.Dim) {
		return nil, scheme, nil, errDamagedFastText
	}
	input = &matrix.Dense{Rows: int(shape.Rows), Cols: int(shape.Cols)}
	input.Data, err = npy.ReadValues[float32](source, npy.Header{Type: "<f4", Shape: []int{input.Rows, input.Cols}}, source.SizeHint)
	return words, scheme, input, err
}
