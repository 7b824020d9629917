package roomdir

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/sortie/sortie/protocol/control"
)

// maxUnsaved bounds the results that wait for the disk. The oldest go first,
// having been offered to the hub for longest.
const maxUnsaved = 64

// job is what one save writes.
type job struct {
	results    []*control.Result
	checkpoint []byte // or nil
	generation uint64
	// replays are the matches that ended before the checkpoint.
	replays []string
}

// Outcome is how a save went, for [Dir.Finish].
type Outcome struct {
	job
	resultsWritten int
	err            error
}

// AddResult queues a match's result for the next save.
func (d *Dir) AddResult(result *control.Result) {
	if len(d.unsaved) == maxUnsaved {
		d.unsaved = slices.Delete(d.unsaved, 0, 1)
	}
	d.unsaved = append(d.unsaved, result)
}

// HasResults reports whether any result is still to be written.
func (d *Dir) HasResults() bool { return len(d.unsaved) > 0 }

// Results returns how many results have been written, and those that the disk
// has refused.
func (d *Dir) Results() (written uint64, refused []*control.Result) {
	if d.saveErr != nil {
		refused = slices.Clone(d.unsaved)
	}
	return d.resultsWritten, refused
}

// NeedsSave reports whether a save would do any good, and none is under way.
func (d *Dir) NeedsSave() bool {
	return !d.saving && (d.dirty || d.HasResults() || d.Err() != nil)
}

// BeginSave starts a new segment, and has another goroutine write and sync the
// results and the checkpoint. Hand what comes from [Dir.Saved] to [Dir.Finish].
func (d *Dir) BeginSave(checkpoint []byte) {
	j, files := d.prepare(checkpoint), d.files
	d.saving = true
	go func() { d.saved <- files.save(j, true) }()
}

// Saved delivers the outcome of [Dir.BeginSave].
func (d *Dir) Saved() <-chan Outcome { return d.saved }

func (d *Dir) prepare(checkpoint []byte) job {
	d.replays.flush()
	if checkpoint != nil {
		d.rotate()
	}
	return job{
		results: slices.Clone(d.unsaved), replays: slices.Clone(d.replays.ended),
		checkpoint: checkpoint, generation: d.generation,
	}
}

// save writes results first: once a checkpoint is past the end of a match, no
// replay will come upon its result again.
func (f files) save(j job, durable bool) Outcome {
	outcome := Outcome{job: j}
	for _, result := range j.results {
		if outcome.err = f.writeResult(result); outcome.err != nil {
			return outcome
		}
		outcome.resultsWritten++
	}
	if j.checkpoint == nil {
		return outcome
	}
	if outcome.err = f.writeCheckpoint(j.generation, j.checkpoint, durable); outcome.err != nil {
		return outcome
	}
	_ = os.Remove(f.file(control.FallbackFile)) // There is seldom one.
	if durable {
		f.prune(j.generation)
	}
	return outcome
}

func (f files) writeResult(result *control.Result) error {
	data, err := proto.Marshal(result)
	if err != nil {
		return err
	}
	return f.write(filepath.Join(f.results, url.PathEscape(result.GetMatchId())+control.ResultSuffix), data, true)
}

// Finish takes note of a save's outcome.
func (d *Dir) Finish(outcome Outcome) {
	written := outcome.results[:outcome.resultsWritten]
	d.unsaved = slices.DeleteFunc(d.unsaved, func(r *control.Result) bool { return slices.Contains(written, r) })
	d.resultsWritten += uint64(len(written))
	d.saving, d.saveErr = false, outcome.err
	if outcome.checkpoint == nil {
		return
	}
	if d.retrying = outcome.err != nil; d.retrying {
		return
	}
	d.replays.complete(outcome.replays)
	d.segments = []uint64{d.generation}
	if d.gap != nil && d.torn == nil {
		d.gap = nil
		d.vouch(false)
	}
}

// saveNow is a save that the caller waits for.
func (d *Dir) saveNow(checkpoint []byte, durable bool) error {
	if d.saving {
		d.Finish(<-d.saved)
	}
	d.Finish(d.save(d.prepare(checkpoint), durable))
	return d.saveErr
}

// SaveLast writes what remains of the results and the replay, for a room that is
// ending.
func (d *Dir) SaveLast() error {
	return d.saveNow(nil, true)
}

// Suspend writes a checkpoint for another process to take over from. Unless it
// is durable, that process must start before the machine stops.
func (d *Dir) Suspend(checkpoint []byte, durable bool) error {
	if err := d.saveNow(checkpoint, durable); err != nil {
		return err
	}
	if durable && d.gap == nil {
		// The checkpoint is all there is. Should this fail, the old seal stands,
		// and a reboot costs the players only a needless notice.
		_ = d.seal.write(anyBoot, nil, true)
	}
	return nil
}
