package scan

// Shrink lowers each x[j] by step·penalty[j], and stops at zero: the proximal step of the non-negative lasso.
func Shrink(x, penalty []float32, step float32) {
	if len(x) == 0 || len(x)%Lanes != 0 || len(penalty) != len(x) {
		panic("scan: Shrink: lengths are unequal or not padded")
	}
	shrink(x, penalty, step)
}

// Compress lists the places and values of x's non-zeros, in the storage of indices and values. NaN counts as zero.
func Compress(indices []int32, values, x []float32) ([]int32, []float32) {
	if len(x)%Lanes != 0 {
		panic("scan: Compress: the length is not padded")
	}
	indices, values = indices[:0], values[:0]
	for first := 0; first < len(x); first += SweepBand {
		var marks Marks
		nonZeros(marks.Of(x[first:min(first+SweepBand, len(x))]), x[first:])
		for j := range marks.All {
			indices, values = append(indices, int32(first+j)), append(values, x[first+j])
		}
	}
	return indices, values
}

func shrinkGo(x, penalty []float32, step float32) {
	for j, v := range x {
		x[j] = v - step*penalty[j]
		if !(x[j] > 0) {
			x[j] = 0
		}
	}
}

func nonZerosGo(masks []uint32, x []float32) {
	clear(masks)
	for j, v := range x[:len(masks)*Lanes] {
		if v > 0 || v < 0 {
			masks[j/Lanes] |= 1 << (j % Lanes)
		}
	}
}
