//go:build !(amd64 || arm64) || purego

package kernels

func dot(x, y []float32) float32                            { return dotGo(x, y) }
func axpy(a float32, x, y []float32)                        { axpyGo(a, x, y) }
func dotRows(dst, x []float32, m *Block, which []int32)     { dotRowsGo(dst, x, m, which) }
func addRows(y, weights []float32, m *Block, which []int32) { addRowsGo(y, weights, m, which) }
func multiply(c, a, b *Block, how product)                  { multiplyGo(c, a, b, how) }
func panelWidth() int                                       { return 16 }

func transposeBlocks(_, _ *Block) (rows, cols int) { return 0, 0 }
