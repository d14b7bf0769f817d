module github.com/sparselex/sparselex

go 1.26.0

require (
	github.com/gofrs/flock v0.13.2
	github.com/klauspost/compress v1.21.0
	github.com/klauspost/cpuid/v2 v2.4.2
	github.com/x448/float16 v0.8.4
	golang.org/x/sys v0.51.0
	golang.org/x/text v0.36.0
	gonum.org/v1/gonum v0.18.0
)
