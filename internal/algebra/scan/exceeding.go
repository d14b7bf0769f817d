package scan

// AppendExceeding appends, in rising order, each j for which x[j] − limit[j] is above floor.
func AppendExceeding(positions []int32, x, limit []float32, floor float32) []int32 {
	if len(x)%Lanes != 0 || len(limit) != len(x) {
		panic("scan: AppendExceeding: lengths are unequal or not padded")
	}
	for first := 0; first < len(x); first += SweepBand {
		var marks Marks
		exceeding(marks.Of(x[first:min(first+SweepBand, len(x))]), x[first:], limit[first:], floor)
		for j := range marks.All {
			positions = append(positions, int32(first+j))
		}
	}
	return positions
}

func exceedingGo(marks []uint32, x, limit []float32, floor float32) {
	clear(marks)
	for j := range len(marks) * Lanes {
		if x[j]-limit[j] > floor {
			marks[j/Lanes] |= 1 << (j % Lanes)
		}
	}
}
