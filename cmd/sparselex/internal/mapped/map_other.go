//go:build !unix

package mapped

import (
	"errors"
	"os"
)

const canMap = false

func mapFile(*os.File, int, bool) (content []byte, release func(), err error) {
	return nil, nil, errors.ErrUnsupported
}
