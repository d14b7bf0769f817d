package npy

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/x448/float16"

	"github.com/sparselex/sparselex/internal/machine/memory"
)

const (
	chunkValues    = 1 << 14
	tooLargeRemedy = "read fewer rows with {max-words}, or save it in parts"
)

// BFloat16 is the Type of the upper halves of float32 values, for which NumPy has no name.
const BFloat16 = "<b2"

var le = binary.LittleEndian

// Number is a type that arrays are read into and written from.
type Number interface {
	float32 | float64 | int32 | int
}

var halves = sync.OnceValue(func() *[1 << 16]float32 {
	table := new([1 << 16]float32)
	for bits := range table {
		table[bits] = float16.Frombits(uint16(bits)).Float32()
	}
	return table
})

// ReadValues reads the values that follow h, in the file's order. It takes a
// header's word for no more than sizeHint bytes; past that, memory grows as values arrive.
func ReadValues[T Number](r io.Reader, h Header, sizeHint int64) ([]T, error) {
	values, err := reserve[T](h, h.Len(), sizeHint)
	if err != nil {
		return nil, err
	}
	return AppendValues(values, r, h)
}

// reserve returns an empty slice with room for n of the array's values, or for as many as sizeHint bytes hold.
func reserve[T Number](h Header, n int, sizeHint int64) ([]T, error) {
	_, width, err := h.Kind()
	if err != nil {
		return nil, err
	}
	expected := min(int64(n), sizeHint/int64(width))
	if err := memory.Check(float64(unsafe.Sizeof(T(0)))*float64(expected), "reading it", tooLargeRemedy); err != nil {
		return nil, err
	}
	return memory.Large[T](int(expected))[:0], nil
}

// Kind returns the type without its byte order, such as "f4", and its size in bytes. It rejects types that are not read.
func (h Header) Kind() (kind string, width int, err error) {
	kind = strings.TrimLeft(h.Type, "<>=|")
	switch {
	case slices.Contains([]string{"b1", "b2", "f2", "f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8"}, kind):
		return kind, int(kind[1] - '0'), nil
	case strings.HasPrefix(kind, "c"):
		return "", 0, errors.New("the array is complex; save numpy.hstack([x.real, x.imag]) to keep both parts, or abs(x)")
	case strings.HasPrefix(kind, "f"):
		return "", 0, fmt.Errorf("the array has type %q; save it with .astype(numpy.float64)", h.Type)
	}
	return "", 0, fmt.Errorf("the array has type %q, and not numbers; save a matrix of its numbers alone, with any words in X.words.txt", h.Type)
}

// AppendValues is ReadValues into the storage of an empty slice.
func AppendValues[T Number](values []T, r io.Reader, h Header) ([]T, error) {
	return appendValues(values, r, h, span{0, h.Len()}, h.Len(), func([]T) {})
}

// span is a run of an array's values, in the file's order.
type span struct{ from, to int }

// appendValues appends the span that r is at. Storage grows up to total values, and arrived is told whenever there are more.
func appendValues[T Number](values []T, r io.Reader, h Header, s span, total int, arrived func([]T)) ([]T, error) {
	kind, width, err := h.Kind()
	if err != nil {
		return nil, err
	}
	buffer := make([]byte, min(s.to-s.from, chunkValues)*width)
	for at := s.from; at < s.to; at += chunkValues {
		n := min(s.to-at, chunkValues)
		raw := buffer[:n*width]
		if got, err := io.ReadFull(r, raw); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return nil, fmt.Errorf("the file is truncated: its header declares %d values but it holds %d; copy or save it again", h.Len(), at+got/width)
		} else if err != nil {
			return nil, err
		}
		if h.Type[0] == '>' {
			for value := range slices.Chunk(raw, width) {
				slices.Reverse(value)
			}
		}
		if values, err = memory.Grow(values, n, total, tooLargeRemedy); err != nil {
			return nil, err
		}
		values = values[:len(values)+n]
		Decode(values[len(values)-n:], raw, kind)
		arrived(values)
	}
	return values, nil
}

// storage returns the bytes of values, if they are laid out as a file holds the kind.
func storage[T Number](values []T, kind string) []byte {
	own := ""
	switch any(T(0)).(type) {
	case float32:
		own = "f4"
	case float64:
		own = "f8"
	case int32:
		own = "i4"
	}
	if kind != own || binary.NativeEndian.Uint16([]byte{1, 0}) != 1 {
		return nil
	}
	return memory.Bytes(values)
}

// Decode converts little-endian values of a kind, such as "f4", into dst.
func Decode[T Number](dst []T, raw []byte, kind string) {
	if same := storage(dst, kind); same != nil {
		copy(same, raw[:len(same)])
		return
	}
	switch kind {
	case "b2":
		for i := range dst {
			dst[i] = T(math.Float32frombits(uint32(le.Uint16(raw[2*i:])) << 16))
		}
	case "f2":
		table := halves()
		for i := range dst {
			dst[i] = T(table[le.Uint16(raw[2*i:])])
		}
	case "f4":
		for i := range dst {
			dst[i] = T(math.Float32frombits(le.Uint32(raw[4*i:])))
		}
	case "f8":
		for i := range dst {
			dst[i] = T(math.Float64frombits(le.Uint64(raw[8*i:])))
		}
	case "i4":
		for i := range dst {
			dst[i] = T(int32(le.Uint32(raw[4*i:])))
		}
	case "i8":
		for i := range dst {
			dst[i] = T(int64(le.Uint64(raw[8*i:])))
		}
	case "b1", "u1":
		decodeEach(dst, raw, 1, func(b []byte) uint8 { return b[0] })
	case "i1":
		decodeEach(dst, raw, 1, func(b []byte) int8 { return int8(b[0]) })
	case "i2":
		decodeEach(dst, raw, 2, func(b []byte) int16 { return int16(le.Uint16(b)) })
	case "u2":
		decodeEach(dst, raw, 2, le.Uint16)
	case "u4":
		decodeEach(dst, raw, 4, le.Uint32)
	case "u8":
		decodeEach(dst, raw, 8, le.Uint64)
	}
}

func decodeEach[T Number, V int8 | int16 | uint8 | uint16 | uint32 | uint64](dst []T, raw []byte, width int, value func([]byte) V) {
	for i := range dst {
		dst[i] = T(value(raw[width*i:]))
	}
}

// Append appends values to raw, little-endian, as the kind "f4", "f8", "i4" or "i8".
func Append[T Number](raw []byte, values []T, kind string) []byte {
	if same := storage(values, kind); same != nil {
		return append(raw, same...)
	}
	switch kind {
	case "f4":
		for _, v := range values {
			raw = le.AppendUint32(raw, math.Float32bits(float32(v)))
		}
	case "f8":
		for _, v := range values {
			raw = le.AppendUint64(raw, math.Float64bits(float64(v)))
		}
	case "i4":
		for _, v := range values {
			raw = le.AppendUint32(raw, uint32(int32(v)))
		}
	case "i8":
		for _, v := range values {
			raw = le.AppendUint64(raw, uint64(int64(v)))
		}
	}
	return raw
}

// Write writes a whole C-ordered array, in one of Append's kinds.
func Write[T Number](w io.Writer, values []T, kind string, shape ...int) error {
	if err := WriteHeader(w, "<"+kind, shape...); err != nil {
		return err
	}
	var raw []byte
	for chunk := range slices.Chunk(values, chunkValues) {
		piece := storage(chunk, kind)
		if piece == nil {
			raw = Append(raw[:0], chunk, kind)
			piece = raw
		}
		if _, err := w.Write(piece); err != nil {
			return err
		}
	}
	return nil
}
