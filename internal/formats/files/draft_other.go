//go:build !linux

package files

import (
	"errors"
	"io/fs"
	"os"
)

func openUnnamed(string, fs.FileMode) (*os.File, error) { return nil, errors.ErrUnsupported }

func link(*os.File) error { return errors.ErrUnsupported }

func startSync(*os.File) {}
