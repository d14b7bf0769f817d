package memory

import "unsafe"

// Bytes returns the storage of values, in the machine's byte order. It is not a copy.
func Bytes[T float32 | int32 | int | byte](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(values[0])))
}
