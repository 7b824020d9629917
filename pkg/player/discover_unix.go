//go:build unix

package player

import (
	"errors"

	"golang.org/x/sys/unix"
)

// sharePort lets every listener on this machine hear each broadcast. Linux needs
// the first option, and macOS the second.
func sharePort(fd uintptr) error {
	return errors.Join(unix.SetsockoptInt(int(fd), unix.SOL_SOCKET, unix.SO_REUSEADDR, 1),
		unix.SetsockoptInt(int(fd), unix.SOL_SOCKET, unix.SO_REUSEPORT, 1))
}
