package table

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// preferHugePages asks for 2 MiB pages behind a large column that is about to be filled, which
// saves a page fault every 4 KiB.
func preferHugePages[T float64 | int32](column []T) {
	const hugePage = 2 << 20
	size := len(column) * int(unsafe.Sizeof(column[0]))
	if size < 2*hugePage {
		return
	}
	memory := unsafe.Slice((*byte)(unsafe.Pointer(&column[0])), size)
	aligned := memory[-uintptr(unsafe.Pointer(&column[0]))%hugePage:]
	_ = unix.Madvise(aligned, unix.MADV_HUGEPAGE) // only advice
}
