package roomdir

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/sortie/sortie/protocol/control"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// create returns a room with checkpoint "c1" and record "a".
func create(t *testing.T) *Dir {
	d, err := Lock(t.TempDir(), t.TempDir())
	must(t, err)
	must(t, d.Create([]byte("c1")))
	d.Append([]byte("a"))
	return d
}

// restore is the next process. It checks what that one finds.
func restore(t *testing.T, old *Dir, boot, want string) *Dir {
	t.Helper()
	d, err := Lock(old.path, old.results)
	must(t, err)
	if boot != "" {
		d.seal.boot = boot
	}
	must(t, d.Restore(func(r Remains) error {
		if got := fmt.Sprintf("%s %s lossy=%v", r.Checkpoint, r.Journal, r.Lossy); got != want {
			t.Errorf("restored %q, want %q", got, want)
		}
		return nil
	}))
	return d
}

func save(d *Dir, checkpoint string) {
	d.BeginSave([]byte(checkpoint))
	d.Finish(<-d.Saved())
}

func TestCrashAtEachStageOfACheckpoint(t *testing.T) {
	d := restore(t, create(t), "", "c1 [a] lossy=false")
	d.Append([]byte("b"))
	d.rotate() // The checkpoint is never written.
	d.Append([]byte("c"))
	d = restore(t, d, "", "c1 [a b c] lossy=false")
	save(d, "c2")
	d.Append([]byte("d"))
	if checkpoints, segments, _ := d.list(); len(checkpoints) != 1 || len(segments) != 1 {
		t.Errorf("kept checkpoints %v and segments %v", checkpoints, segments)
	}
	restore(t, d, "", "c2 [d] lossy=false")
}

func TestReboot(t *testing.T) {
	d := restore(t, create(t), "boot-2", "c1 [a] lossy=true")
	must(t, d.Suspend([]byte("c2"), true))
	d = restore(t, d, "boot-3", "c2 [] lossy=false")
	d = restore(t, d, "boot-4", "c2 [ ] lossy=true")

	// A restart does not sync, so the checkpoint before it must still be there.
	must(t, d.Suspend([]byte("c3"), false))
	must(t, os.Truncate(d.numbered(checkpointPrefix, d.generation), 5))
	restore(t, d, "boot-5", "c2 [   ] lossy=true")
}

func TestMissingNewestSegment(t *testing.T) {
	d := restore(t, create(t), "", "c1 [a] lossy=false")
	d.Append([]byte("b"))
	must(t, os.Remove(d.numbered(journalPrefix, d.generation)))
	d = restore(t, d, "", "c1 [a] lossy=true")
	restore(t, d, "", "c1 [a ] lossy=false")
}

func TestFailedWriteIsRememberedUntilACheckpoint(t *testing.T) {
	d := create(t)
	d.segment.Close()
	d.Append([]byte("lost"))
	if d.Err() == nil {
		t.Fatal("no error is reported")
	}
	d = restore(t, d, "", "c1 [a] lossy=true")

	d.segment.Close()
	d.Append([]byte("lost"))
	save(d, "c2")
	must(t, d.Err())
	restore(t, d, "", "c2 [] lossy=false")
}

func TestCheckpointWaitsForResults(t *testing.T) {
	d := create(t)
	must(t, os.Remove(d.results))
	d.AddResult(&control.Result{MatchId: "../m"})
	for range 5 {
		save(d, "c2")
		d.Append([]byte("b"))
	}
	checkpoints, segments, _ := d.list()
	if _, refused := d.Results(); d.Err() == nil || len(refused) != 1 || len(checkpoints) != 1 || checkpoints[0] != 1 || len(segments) != 2 {
		t.Fatalf("error %v, refused %v, checkpoints %v, segments %v", d.Err(), refused, checkpoints, segments)
	}

	must(t, os.Mkdir(d.results, 0o700))
	save(d, "c2")
	must(t, d.Err())
	if files, _ := filepath.Glob(filepath.Join(d.results, "*"+control.ResultSuffix)); len(files) != 1 || d.HasResults() {
		t.Errorf("the results are %v", files)
	}
	restore(t, d, "", "c2 [bbbbb] lossy=false")
}
