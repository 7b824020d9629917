package player

import "syscall"

// sharePort lets every listener on this machine hear each broadcast.
func sharePort(fd uintptr) error {
	return syscall.SetsockoptInt(syscall.Handle(fd), syscall.SOL_SOCKET, syscall.SO_REUSEADDR, 1)
}
