package logs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// MaxFileSize is the most bytes in a log file, and in its one predecessor.
const MaxFileSize = 8 << 20

// File appends to the file of that path, and moves it to path.1 when it is full.
// It opens the file for each line, so it needs no signal after someone else has
// moved it. One logger at a time may write to it.
type File string

// Check reports whether the file can be written, and creates it.
func (f File) Check() error {
	if info, err := os.Stat(string(f)); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("the log file %s is not a regular file", f)
	}
	if _, err := f.Write(nil); err != nil {
		return fmt.Errorf("cannot write the log file: %w", err)
	}
	return nil
}

func (f File) Write(line []byte) (int, error) {
	path := string(f)
	if info, err := os.Stat(path); err == nil && info.Size()+int64(len(line)) > MaxFileSize {
		if err := os.Rename(path, path+".1"); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return 0, err
		}
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return 0, err
	}
	n, err := file.Write(line)
	return n, errors.Join(err, file.Close())
}
