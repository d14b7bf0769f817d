package align

import (
	"math"

	"github.com/sparselex/sparselex/internal/norm"
	"github.com/sparselex/sparselex/kernels"
	"github.com/sparselex/sparselex/matrix"
)

// polar turns a covariance into its Procrustes map by products alone, in a small part of an SVD's time.
type polar struct{ gram, next *matrix.Dense }

func newPolar(rows, cols int) polar {
	return polar{matrix.NewDense(cols, cols), matrix.NewDense(rows, cols)}
}

// orthogonalize sets the singular values of w to 1, by the scaled Newton-Schulz
// iteration. Those below 10⁻⁴ of its Frobenius norm fall short, and zeros stay.
func (p polar) orthogonalize(w *matrix.Dense) {
	norm.Unit(w.Data)
	for least := 1e-4; least < 1-1e-6; {
		scale := math.Sqrt(3 / (1 + least + least*least))
		linear, cubic := 1.5*scale, -0.5*scale*scale*scale
		clear(p.gram.Data)
		kernels.MulAddTransposed(p.gram.Block(), w.Block(), w.Block())
		clear(p.next.Data)
		kernels.MulAdd(p.next.Block(), w.Block(), p.gram.Block())
		kernels.Axpy(float32(linear/cubic), w.Data, p.next.Data)
		clear(w.Data)
		kernels.Axpy(float32(cubic), p.next.Data, w.Data)
		least *= linear + cubic*least*least
	}
}
