//go:build amd64 && !purego

package cpu

const hasAssembly = true
