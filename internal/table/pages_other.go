//go:build !linux

package table

func preferHugePages[T float64 | int32]([]T) {}
