package roomdir

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/sortie/sortie/pkg/replay"
	"github.com/sortie/sortie/protocol/control"
)

func record(size int) []byte {
	return append(binary.AppendUvarint(nil, uint64(size)), bytes.Repeat([]byte{'x'}, size)...)
}

func recorder(d *Dir) *Dir {
	d.SetRecording(true)
	return d
}

func wantFile(t *testing.T, d *Dir, name string, records ...[]byte) {
	t.Helper()
	got, err := os.ReadFile(d.file(name))
	if want := slices.Concat(records...); err != nil || !bytes.Equal(got, want) {
		t.Fatalf("%s has %d bytes (%v), want %d", name, len(got), err, len(want))
	}
}

func TestReplayIsWrittenAtCheckpointsAndCompleteAfterOne(t *testing.T) {
	d := recorder(create(t))
	d.Record("m", record(1), false)
	if found := d.replays.oldestFirst(control.RecordingSuffix); len(found) > 0 {
		t.Fatal("a tick wrote to the file")
	}
	d.BeginSave([]byte("c2"))
	d.Record("m", record(2), true)
	d.Finish(<-d.Saved()) // A restore from this checkpoint would record the end again.
	wantFile(t, d, "m"+control.RecordingSuffix, record(1), record(2))
	save(d, "c3")
	wantFile(t, d, "m"+control.ReplaySuffix, record(1), record(2))
}

func TestReplayGoesOnFromTheLastWholeRecord(t *testing.T) {
	whole := slices.Concat(record(scanBytes-10), record(100), record(3*scanBytes), record(1))
	for _, tail := range [][]byte{nil, record(50)[:20], record(2 * scanBytes)[:scanBytes+5], make([]byte, 2*maxUnwrittenBytes)} {
		d := create(t)
		must(t, os.WriteFile(d.file("m"+control.RecordingSuffix), slices.Concat(whole, tail), 0o600))
		d = recorder(restore(t, d, "", "c1 [a] lossy=false"))
		d.Record("m", record(7), true)
		save(d, "c2")
		wantFile(t, d, "m"+control.ReplaySuffix, whole, record(7))
	}
}

func TestRestoreCompletesAnOrphanedReplay(t *testing.T) {
	d := recorder(create(t))
	d.Record("m", record(1), true)
	d = restore(t, d, "", "c1 [a] lossy=false")
	save(d, "c2")
	wantFile(t, d, "m"+control.ReplaySuffix, record(1))
}

func TestReplayWaitsForTheDiskAndNeverHasAGap(t *testing.T) {
	d := recorder(create(t))
	d.Record("m", record(1), false)
	save(d, "c2")
	must(t, d.replays.file.Close()) // Writes now fail.
	d.Record("m", record(2), false)
	save(d, "c3")
	must(t, d.Err())
	d.Record("m", record(maxUnwrittenBytes-4), false)
	d.replays.file = nil // And now they work again.
	d.Record("m", record(3), true)
	wantFile(t, d, "m"+control.RecordingSuffix, record(1), record(2))
}

func TestReplayEndsAtTheLargestSizeThatPlays(t *testing.T) {
	d := recorder(create(t))
	d.Record("m", record(1), false)
	save(d, "c2")
	d.replays.size = replay.MaxSize - 4
	d.Record("m", record(4), false)
	d.Record("m", record(1), true)
	wantFile(t, d, "m"+control.RecordingSuffix, record(1))
}

func TestUncollectedReplaysAreBounded(t *testing.T) {
	d := recorder(create(t))
	for match := range maxUncollected + 2 {
		d.Record(fmt.Sprint(match), record(1), true)
	}
	save(d, "c2")
	if kept := d.replays.oldestFirst(control.ReplaySuffix); len(kept) != maxUncollected {
		t.Errorf("kept %v", kept)
	}
}
