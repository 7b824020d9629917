package text

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// guestFile is the path of a file that holds a guest's token while their client
// runs, or "". A client that is killed leaves it behind, and the next one to ask
// for that name on that hub becomes the same guest, with the same seat. Its name
// ends in a process id, so that two living guests of one name stay two.
type guestFile string

// guestFileLife is when a file that nobody came back for is deleted.
const guestFileLife = 7 * 24 * time.Hour

func guestKey(hub, name string) string {
	sum := sha256.Sum256([]byte(hub + "\n" + name))
	return fmt.Sprintf("%x", sum[:12])
}

func keepGuest(dir, hub, name, token string) (guestFile, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	path := filepath.Join(dir, fmt.Sprintf("%s-%d", guestKey(hub, name), os.Getpid()))
	return guestFile(path), os.WriteFile(path, []byte(token), 0o600)
}

func (f guestFile) remove() {
	if f != "" {
		os.Remove(string(f))
	}
}

// findOrphan returns the file and token of a guest whose client has died, if any.
func findOrphan(dir, hub, name string) (file guestFile, token string) {
	entries, _ := os.ReadDir(dir) // with no folder there is no orphan
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		key, digits, _ := strings.Cut(entry.Name(), "-")
		pid, err := strconv.Atoi(digits)
		if err != nil || alive(pid) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > guestFileLife {
			os.Remove(path)
		} else if key == guestKey(hub, name) {
			data, _ := os.ReadFile(path) // with no token the guest is a new one
			file, token = guestFile(path), string(data)
		}
	}
	return file, token
}

func alive(pid int) bool {
	process, err := os.FindProcess(pid) // which, on Windows, fails if there is none
	if err != nil {
		return false
	}
	defer process.Release() //nolint:errcheck // nothing depends on it
	return !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
