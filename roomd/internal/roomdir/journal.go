package roomdir

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"os"
	"slices"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// checksumBytes end a checkpoint's file. They tell one that a power cut tore,
// for which an older one may stand in, from one that a build cannot load.
const checksumBytes = 4

// Remains is what the last process left.
type Remains struct {
	Checkpoint []byte
	// Journal holds the segments that follow the checkpoint, oldest first.
	Journal [][]byte
	// Lossy says that records may be missing.
	Lossy bool
	// Outage is the time since the journal was last written.
	Outage time.Duration
}

// Create starts the files of a new room. It does not wait for the disk.
func (d *Dir) Create(checkpoint []byte) error {
	d.nextSegment()
	d.dirty = true
	if err := d.writeCheckpoint(d.generation, checkpoint, false); err != nil {
		return err
	}
	d.vouch(false)
	return d.gap
}

// Restore reads the room's files, opens a new segment, and calls load, which may
// append to it. It waits for the disk only after a stop that synced everything.
func (d *Dir) Restore(load func(Remains) error) error {
	checkpoints, segments, err := d.list()
	if err != nil {
		return err
	}
	var remains Remains
	var base uint64
	for _, base = range slices.Backward(checkpoints) {
		if remains.Checkpoint = d.readCheckpoint(base); remains.Checkpoint != nil {
			break
		}
		remains.Lossy = true
	}
	if remains.Checkpoint == nil {
		return errors.New("the room's directory has no sound checkpoint")
	}
	d.generation = slices.Max(append(segments, checkpoints...))
	d.readSegments(base, segments, &remains)

	boot, promised := d.seal.read()
	missing := slices.ContainsFunc(promised, func(g uint64) bool { return g >= base && !slices.Contains(d.segments, g) })
	if missing || boot == "" || boot != d.seal.boot && boot != anyBoot {
		remains.Lossy = true
	}
	if len(promised) > 0 {
		d.generation = max(d.generation, slices.Max(promised))
	}

	d.nextSegment()
	d.dirty = true
	if err := load(remains); err != nil {
		return err
	}
	d.replays.endOrphans()
	// Only now, with any new timeline journalled, is the loss made good. And a
	// seal for any boot must leave the disk before the match moves on.
	d.vouch(boot == anyBoot)
	return nil
}

func (d *Dir) readSegments(base uint64, generations []uint64, remains *Remains) {
	for _, generation := range generations {
		if generation < base {
			continue
		}
		path := d.numbered(journalPrefix, generation)
		data, err := os.ReadFile(path)
		if err != nil {
			continue // The seal tells whether it matters.
		}
		d.segments, remains.Journal = append(d.segments, generation), append(remains.Journal, data)
		if info, err := os.Stat(path); err == nil {
			remains.Outage = max(0, time.Since(info.ModTime()))
		}
	}
}

func (f files) readCheckpoint(generation uint64) []byte {
	data, err := os.ReadFile(f.numbered(checkpointPrefix, generation))
	end := len(data) - checksumBytes
	if err != nil || end <= 0 || crc32.ChecksumIEEE(data[:end]) != binary.BigEndian.Uint32(data[end:]) {
		return nil
	}
	return data[:end]
}

func (f files) writeCheckpoint(generation uint64, checkpoint []byte, durable bool) error {
	return f.write(f.numbered(checkpointPrefix, generation), withChecksum(checkpoint), durable)
}

func withChecksum(checkpoint []byte) []byte {
	return binary.BigEndian.AppendUint32(checkpoint, crc32.ChecksumIEEE(checkpoint))
}

// Append adds a record to the journal, with one write and no sync. If that
// fails the room goes on, and [Dir.Err] says so until a checkpoint succeeds.
func (d *Dir) Append(record []byte) {
	d.dirty = true
	if d.torn != nil {
		return
	}
	if err := writeUnannounced(d.segment, record); err != nil {
		d.tear(err)
		return
	}
	d.written += int64(len(record))
}

// writeUnannounced keeps the call from Go's scheduler, which would wake its monitor
// thread at every tick. If the disk stalls, the room has to wait in any case.
func writeUnannounced(file *os.File, data []byte) error {
	for len(data) > 0 {
		n, _, errno := unix.RawSyscall(unix.SYS_WRITE, file.Fd(), uintptr(unsafe.Pointer(&data[0])), uintptr(len(data)))
		if errno == 0 {
			data = data[n:]
		} else if errno != unix.EINTR {
			return &os.PathError{Op: "write", Path: file.Name(), Err: errno}
		}
	}
	return nil
}

func (d *Dir) tear(err error) {
	d.torn, d.gap = err, err
	d.seal.remove()
}

// vouch seals the journal, if it is whole.
func (d *Dir) vouch(durable bool) {
	if d.gap != nil {
		return
	}
	if err := d.seal.write(d.seal.boot, d.segments, durable); err != nil {
		d.gap = err
		d.seal.remove()
	}
}

func (d *Dir) nextSegment() {
	d.generation++
	d.segments = append(d.segments, d.generation)
	d.openSegment()
}

func (d *Dir) openSegment() {
	_ = d.segment.Close()
	var err error
	d.segment, err = os.OpenFile(d.numbered(journalPrefix, d.generation), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	d.written, d.torn = 0, nil
	if err != nil {
		d.tear(err)
	}
}

// rotate readies the segment that will follow a checkpoint taken now. A disk
// that stays full does not get a new file at each attempt.
func (d *Dir) rotate() {
	switch {
	case d.retrying && d.torn == nil:
	case d.retrying && d.written == 0:
		d.openSegment()
	default:
		d.nextSegment()
		d.vouch(false)
	}
	d.dirty = false
}
