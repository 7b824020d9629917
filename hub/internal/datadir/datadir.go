// Package datadir knows where a hub keeps its state, and lets one hub at a time
// have that place.
package datadir

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
)

// Service is the data directory of the system service.
const Service = "/var/lib/sortie"

// Files in a data directory. The supervisor adds directories of its own.
const (
	Database = "hub.db"
	Key      = "hub-key.pem"
	Socket   = "admin.sock"
	HubID    = "hub-id"
	lockFile = "hub.lock"
)

// lockWait outlasts a hub that has just been told to stop.
const lockWait = 3 * time.Second

// User returns the user's own data directory, or "" if they have no home.
func User() string {
	if dir := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(dir) {
		return filepath.Join(dir, "sortie")
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, ".local", "share", "sortie")
}

// Lock makes the directory if need be, and holds it until unlock is called or
// the process ends.
func Lock(dir string) (unlock func(), err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("cannot make the data directory: %w", err)
	}
	file, err := os.OpenFile(filepath.Join(dir, lockFile), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, fmt.Errorf("cannot use the data directory: %w", err)
	}
	for start := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		err = unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB)
		if err == nil {
			return func() { _ = file.Close() }, nil
		}
		if !errors.Is(err, unix.EWOULDBLOCK) || time.Since(start) > lockWait {
			break
		}
	}
	_ = file.Close()
	if errors.Is(err, unix.EWOULDBLOCK) {
		return nil, fmt.Errorf("another hub is using the data directory %s: stop it, or choose another with --data-dir", dir)
	}
	return nil, fmt.Errorf("cannot lock the data directory %s: %w", dir, err)
}

// WithSocket calls use with a name for the directory's admin socket that fits a
// socket address, however long the directory's own path is.
func WithSocket(dir string, use func(path string) error) error {
	if path := filepath.Join(dir, Socket); len(path) < len(unix.RawSockaddrUnix{}.Path) && path[0] != '@' {
		return use(path)
	}
	fd, err := unix.Open(dir, unix.O_PATH|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return &os.PathError{Op: "open", Path: dir, Err: err}
	}
	defer func() { _ = unix.Close(fd) }()
	return use(fmt.Sprintf("/proc/self/fd/%d/%s", fd, Socket))
}
