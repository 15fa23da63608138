//go:build linux || darwin

package main

import "syscall"

// reportgen-full-disk is reportgen on a disk that takes no more than 4 KB of any file.
func init() {
	programs["reportgen-full-disk"] = func() {
		must(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 4 << 10, Max: 4 << 10}))
		main()
	}
}
