package files

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Sum is the CRC-32C and the size of what has been written to it.
type Sum struct {
	CRC  uint32
	Size int64
}

func (s *Sum) Write(p []byte) (int, error) {
	s.CRC, s.Size = crc32.Update(s.CRC, castagnoli, p), s.Size+int64(len(p))
	return len(p), nil
}

// String is the form that a model stores.
func (s Sum) String() string { return fmt.Sprintf("crc32c:%08x", s.CRC) }

// SumOf sums what content writes, which must fail only if its writer does.
func SumOf(content func(io.Writer) error) (sum Sum) {
	_ = content(&sum)
	return sum
}

// SumFile sums a file's bytes as they lie on disk.
func SumFile(path string) (sum Sum, err error) {
	file, err := os.Open(path)
	if err != nil {
		return sum, err
	}
	_, err = io.Copy(&sum, file)
	return sum, errors.Join(err, file.Close())
}
