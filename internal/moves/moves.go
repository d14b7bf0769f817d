// Package moves holds the float32 kernels that move one row's coefficients: the active set's
// steps, coordinate descent and the proximal step. They follow the rules of package kernels.
package moves

import "github.com/sparselex/sparselex/internal/scan"

// Lanes is the number of candidates that a scan yields. Arrays are padded to a multiple of it.
const Lanes = scan.Lanes
