package vectors

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
	"slices"
	"strconv"
)

var powersOfTen = [...]float64{
	1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }

const decimalDigits = "0123456789"

// maxFields leaves room for a phrase before the widest vector.
const maxFields = maxDim + 64

// splitFields returns the first maxFields fields of line. Only ASCII white space ends one.
func splitFields(line []byte) (fields [][]byte) {
	const manyFields = 1 << 16
	for start, i := 0, 0; i <= len(line) && len(fields) < maxFields; i++ {
		if i == len(line) || isSpace(line[i]) {
			if len(fields) == manyFields { // growing by steps would leave five times as much garbage
				fields = slices.Grow(fields, min(maxFields-manyFields, (len(line)-start+1)/2))
			}
			if i > start {
				fields = append(fields, line[start:i])
			}
			start = i + 1
		}
	}
	return fields
}

// parseNumber reads a decimal number, NaN or Inf. Like gensim, it rounds to float64 and then to float32.
func parseNumber(field []byte) (float32, bool) {
	value, err := strconv.ParseFloat(string(field), 64)
	return float32(value), (err == nil || errors.Is(err, strconv.ErrRange)) && !bytes.ContainsAny(field, "xX_")
}

func isNumber(field []byte) bool {
	_, ok := parseNumber(field)
	return ok
}

func isWhole(field []byte) bool {
	return len(bytes.TrimLeft(bytes.TrimPrefix(field, []byte("-")), decimalDigits)) == 0 && isNumber(field)
}

// looksNumeric accepts a decimal comma too, so that it can be named as the fault.
func looksNumeric(field []byte) bool {
	return isNumber(bytes.Replace(field, []byte(","), []byte("."), 1))
}

// looksFinite is looksNumeric without "nan" and "infinity", which are also words.
func looksFinite(field []byte) bool {
	return bytes.ContainsAny(field, decimalDigits) && looksNumeric(field)
}

// parseNumbers fills row from text, and reports whether text was exactly so many finite numbers.
// It gives the same values as parseNumber, and is several times faster on plain decimals.
func parseNumbers(row []float32, text []byte) bool {
	i := 0
	for n := 0; n < len(row); n++ {
		// The usual number is a space, perhaps a minus, one digit, a point and up to eight more digits.
		for ; n < len(row) && i+shortWindow <= len(text); n++ {
			window := (*[shortWindow]byte)(text[i:])
			negative := uint(0)
			if window[1] == '-' {
				negative = 1
			}
			whole := window[1+negative] - '0'
			fraction, digits := leadingDigits(binary.LittleEndian.Uint64(window[3+negative:]))
			if window[0] != ' ' || whole > 9 || window[2+negative] != '.' || window[(3+negative+digits)%shortWindow] != ' ' {
				break
			}
			size := float32(float64(int64(whole)*1e8+fraction) / 1e8)
			row[n] = math.Float32frombits(math.Float32bits(size) | uint32(negative)<<31)
			i += int(3 + negative + digits)
		}
		if n == len(row) {
			break
		}
		for i < len(text) && isSpace(text[i]) {
			i++
		}
		if i == len(text) {
			return false
		}
		start, negative := i, 0
		if text[i] == '-' { // compiled without a branch, which would be a coin toss
			negative = 1
		}
		i += negative
		var mantissa int64
		first := i
		for ; i < len(text) && text[i]-'0' <= 9; i++ {
			mantissa = mantissa*10 + int64(text[i]-'0')
		}
		digits, decimals := i-first, 0
		if i < len(text) && text[i] == '.' {
			i++
			first = i
			for ; i < len(text) && text[i]-'0' <= 9; i++ {
				mantissa = mantissa*10 + int64(text[i]-'0')
			}
			decimals = i - first
		}
		// Up to 15 digits, both operands are exact, so the quotient is correctly rounded.
		if digits += decimals; digits > 0 && digits < len(powersOfTen) && (i == len(text) || isSpace(text[i])) {
			row[n] = float32(float64(mantissa)/powersOfTen[decimals]) * float32(1-2*negative)
			continue
		}
		for i < len(text) && !isSpace(text[i]) {
			i++
		}
		value, ok := parseNumber(text[start:i])
		if !ok || !isFinite(value) {
			return false
		}
		row[n] = value
	}
	return len(trimSpace(text[i:])) == 0
}

// shortWindow holds the longest usual number, and what follows it.
const shortWindow = 16

// leadingDigits counts the digits that eight characters start with, and returns their value as the first of eight decimals.
func leadingDigits(characters uint64) (value int64, count uint) {
	const each = 0x0101010101010101
	v := characters ^ '0'*each
	others := (v | (v&(0x7f*each) + 0x76*each)) & (0x80 * each)
	v &= (others&-others)>>7 - 1
	v = (v*10 + v>>8) & 0x00ff00ff00ff00ff
	v = (v*100 + v>>16) & 0x0000ffff0000ffff
	return int64(uint32(v*10000 + v>>32)), uint(bits.TrailingZeros64(others)) / 8
}

func isFinite(v float32) bool { return v-v == 0 } //nolint:staticcheck // NaN for NaN and Inf

func trimSpace(text []byte) []byte {
	for len(text) > 0 && isSpace(text[0]) {
		text = text[1:]
	}
	for len(text) > 0 && isSpace(text[len(text)-1]) {
		text = text[:len(text)-1]
	}
	return text
}
