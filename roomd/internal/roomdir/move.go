package roomdir

import (
	"errors"
	"io/fs"
	"os"

	"github.com/sortie/sortie/protocol/control"
)

// Held reports whether the hub wants the room to stand still.
func (d *Dir) Held() bool {
	_, err := os.Lstat(d.file(control.HeldFile))
	return !errors.Is(err, fs.ErrNotExist)
}

// Pack returns what another hub needs to go on from a checkpoint. It needs no
// space on the disk, so a match can leave a full one.
func (d *Dir) Pack(checkpoint []byte) *control.Frozen {
	d.replays.flush()
	return &control.Frozen{Checkpoint: withChecksum(checkpoint), Recording: d.replays.matchID}
}

// DropRecording removes the replay being made, which another hub will finish.
func (d *Dir) DropRecording() {
	r := &d.replays
	if r.matchID == "" {
		return
	}
	_ = errors.Join(r.file.Close(), os.Remove(d.file(r.matchID+control.RecordingSuffix)))
	r.cut, r.file, r.size, r.unwritten = true, nil, 0, nil
}
