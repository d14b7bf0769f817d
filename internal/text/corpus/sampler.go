package corpus

import "math"

// Sampler draws words in proportion to their counts to the power ¾, in constant time, by Walker's alias method.
type Sampler []struct {
	below uint32 // a draw under this keeps the cell's own word
	alias int32
}

// NewSampler takes counts, of which at least one is above 0.
func NewSampler(counts []int64) Sampler {
	shares, sum := make([]float64, len(counts)), 0.0
	for i, count := range counts {
		shares[i] = math.Pow(float64(count), 0.75)
		sum += shares[i]
	}
	s := make(Sampler, len(counts))
	var short, tall []int32
	file := func(i int32) {
		if shares[i] < 1 {
			short = append(short, i)
		} else {
			tall = append(tall, i)
		}
	}
	for i := range int32(len(shares)) {
		shares[i] *= float64(len(shares)) / sum
		s[i].alias = i
		file(i)
	}
	for len(short) > 0 && len(tall) > 0 {
		low, high := short[len(short)-1], tall[len(tall)-1]
		short, tall = short[:len(short)-1], tall[:len(tall)-1]
		s[low].below, s[low].alias = uint32(shares[low]*(1<<32)), high
		shares[high] -= 1 - shares[low]
		file(high)
	}
	return s
}

// Draw turns 64 random bits into a word.
func (s Sampler) Draw(bits uint64) int32 {
	word := int32((bits >> 32) * uint64(len(s)) >> 32)
	cell := s[word]
	if uint32(bits) >= cell.below {
		word = cell.alias
	}
	return word
}
