package kernels

// Transpose sets dst to the transpose of src. They must not overlap.
func Transpose(dst, src Block) {
	if dst.Rows != src.Cols || dst.Cols != src.Rows || !dst.valid() || !src.valid() {
		panic("kernels: Transpose: shapes do not match")
	}
	rows, cols := transposeBlocks(&dst, &src)
	for i := range src.Rows {
		first := 0
		if i < rows {
			first = cols
		}
		for j := first; j < src.Cols; j++ {
			dst.Data[j*dst.Stride+i] = src.Data[i*src.Stride+j]
		}
	}
}
