package supervisor

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/sortie/sortie/protocol/control"
)

const followInterval = 100 * time.Millisecond

// Logs writes a room's log, which spans all of its processes. With follow it
// goes on until the room or ctx ends. A game may print anything, so the text is
// not safe for a terminal.
func (s *Supervisor) Logs(ctx context.Context, id string, follow bool, w io.Writer) error {
	o, err := s.owner(id)
	if err != nil {
		return err
	}
	var log tail
	defer log.close()
	if err := log.copy(w, o.dir.file(control.OldLogFile)); err != nil {
		return err
	}
	for {
		if err := log.copy(w, o.dir.file(control.LogFile)); err != nil || !follow {
			return err
		}
		select {
		case <-time.After(followInterval):
		case <-o.done:
			follow = false
		case <-ctx.Done():
			return nil
		}
	}
}

// tail reads a log that is rotated by renaming.
type tail struct{ file *os.File }

// copy writes the rest of the file that it has open, and then moves on to the
// one at path, if that is another.
func (t *tail) copy(w io.Writer, path string) error {
	next, err := os.Open(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if t.file != nil {
		if _, err := io.Copy(w, t.file); err != nil || next == nil || sameFile(t.file, next) {
			_ = next.Close()
			return err
		}
	}
	if next == nil {
		return nil
	}
	t.close()
	t.file = next
	_, err = io.Copy(w, next)
	return err
}

func (t *tail) close() { _ = t.file.Close() }

func sameFile(a, b *os.File) bool {
	infoA, errA := a.Stat()
	infoB, errB := b.Stat()
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
