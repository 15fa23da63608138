package output

import "golang.org/x/sys/unix"

// exchangeAtomically swaps two paths in one step, if their file system can.
func exchangeAtomically(a, b string) error {
	return unix.RenamexNp(a, b, unix.RENAME_SWAP)
}
