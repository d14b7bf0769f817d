package option

import "math"

// AtLeast rejects a value below least, NaN and infinity.
func AtLeast[T int | float64](name Name, value, least T) error {
	switch {
	case math.IsInf(float64(value), 0) || math.IsNaN(float64(value)):
		return Errorf("{"+string(name)+"} is %v; it must be finite", value)
	case value >= least:
		return nil
	case least == 0:
		return Errorf("{"+string(name)+"} is %v; it must not be negative", value)
	}
	return Errorf("{"+string(name)+"} is %v; it must be at least %v", value, least)
}

// Within rejects a value that is not from least to most.
func Within[T int | float64](name Name, value, least, most T) error {
	if value >= least && value <= most {
		return nil
	}
	return Errorf("{"+string(name)+"} is %v; it must be from %v to %v", value, least, most)
}
