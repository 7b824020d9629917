package roomdir

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
)

const (
	sealFile = "seal"
	// anyBoot replaces the boot id when everything has been synced.
	anyBoot = "synced"
)

// seal is a file that vouches for the journal. It holds one line: the boot in
// which the page cache is known to have every record, and the segments that
// they are in. A failed write is recorded by removing it, which needs no space.
type seal struct {
	path, boot string
	file       *os.File
}

// bootID returns "" if the kernel will not say, and no seal then holds.
func bootID() string {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return strings.TrimSpace(string(id))
}

// read returns what the seal on disk says.
func (s *seal) read() (boot string, segments []uint64) {
	data, _ := os.ReadFile(s.path)
	line, _, whole := strings.Cut(string(data), "\n")
	words := strings.Split(line, " ")
	for _, word := range words[1:] {
		generation, err := strconv.ParseUint(word, 10, 64)
		whole, segments = whole && err == nil, append(segments, generation)
	}
	if !whole {
		return "", nil
	}
	return words[0], segments
}

// write replaces the line in place.
func (s *seal) write(boot string, segments []uint64, durable bool) (err error) {
	if s.file == nil {
		if s.file, err = os.OpenFile(s.path, os.O_WRONLY|os.O_CREATE, 0o600); err != nil {
			return err
		}
	}
	line := []byte(boot)
	for _, generation := range segments {
		line = fmt.Appendf(line, " %d", generation)
	}
	if _, err = s.file.WriteAt(append(line, '\n'), 0); err == nil && durable {
		err = s.file.Sync()
	}
	return err
}

func (s *seal) remove() {
	// A disk that refuses even this is read-only, and no room restores from it.
	_ = errors.Join(s.file.Close(), os.Remove(s.path))
	s.file = nil
}
