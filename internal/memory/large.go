package memory

import "unsafe"

// HugePage is the usual size of a large page.
const HugePage = 2 << 20

// Large returns n zeros, on huge pages where they fill some and the system allows.
// Those take far fewer faults to touch, and fewer misses of the address cache to read.
func Large[T float32 | int32 | int | byte](n int) []T {
	values := make([]T, n)
	storage := Bytes(values)
	skip := int(-uintptr(unsafe.Pointer(unsafe.SliceData(storage))) % HugePage)
	if pages := (len(storage) - skip) / HugePage; pages > 0 {
		preferHugePages(storage[skip:][:pages*HugePage])
	}
	return values
}
