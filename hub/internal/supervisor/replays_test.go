package supervisor

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/sortie/sortie/pkg/replay"
	"github.com/sortie/sortie/protocol/control"
)

func (r *rig) waitReplays(count int) []Replay {
	r.t.Helper()
	r.eventually("the replays are listed", func() bool { return len(r.Replays(context.Background(), ReplayQuery{})) == count })
	return r.Replays(context.Background(), ReplayQuery{})
}

// checkReplay plays a replay of the faulty game, which must lack no frame and no
// event, and returns its last step.
func (r *rig) checkReplay(listed Replay) uint32 {
	r.t.Helper()
	file, _, err := r.OpenReplay(context.Background(), listed.MatchID)
	r.must(err)
	defer file.Close()
	data, err := io.ReadAll(file)
	r.must(err)
	opened, err := replay.Open(data)
	r.must(err)
	if int64(len(data)) != listed.Size {
		r.t.Errorf("it has %d bytes, and is listed with %d", len(data), listed.Size)
	}
	for step := uint32(0); step <= opened.Steps(); step += 3 {
		view, err := opened.View(step)
		r.must(err)
		// A tick that comes late runs up to 15 steps.
		if score := view.At(0).Fields[0]; uint32(score) != view.Step || step-view.Step > 15 {
			r.t.Fatalf("at step %d it shows step %d, with score %d", step, view.Step, score)
		}
	}
	events := opened.Events(0, opened.Steps())
	for i, event := range events {
		if int(event.Args[0]) != i+1 {
			r.t.Fatalf("event %d is %v", i+1, event)
		}
	}
	if len(events) != int(opened.Steps()/6) {
		r.t.Fatalf("%d events in %d steps", len(events), opened.Steps())
	}
	return opened.Steps()
}

func (r *rig) finish(g *guest) {
	r.t.Helper()
	r.must(g.Command(r.t.Context(), "finish"))
}

func TestReplaySurvivesCrashes(t *testing.T) {
	r := newRig(t)
	room, g := r.play()
	r.nextCheckpoint(room)
	g.playsOn()
	r.freeze(room)
	recording, err := os.OpenFile(r.glob(roomsFolder, room.ID, "*"+control.RecordingSuffix)[0], os.O_WRONLY|os.O_APPEND, 0)
	r.must(err)
	_, err = recording.WriteString("\x40Dtorn")
	r.must(err)
	r.must(recording.Close())
	r.signal(room, unix.SIGKILL)
	r.successor(room)
	g.playsOn()
	r.must(r.Restart(t.Context(), room.ID))
	g.playsOn()
	r.finish(g)
	r.signal(r.now(room), unix.SIGKILL) // Before or after the file is complete.

	listed := r.waitReplays(1)[0]
	r.eventually("the result is stored", func() bool { return len(r.results()) > 0 })
	result := r.results()[0]
	if listed.MatchID != result.MatchID || listed.RoomID != room.ID || listed.Game != "faulty" || !listed.Finished ||
		listed.Duration != result.Duration || !slices.Equal(listed.Players, []string{"ada"}) || listed.Metadata["name"] != "Zoë's room" {
		t.Errorf("listed %+v for %+v", listed, result)
	}
	if steps := r.checkReplay(listed); steps != result.Steps {
		t.Errorf("the replay has %d steps of %d", steps, result.Steps)
	}
	_, _, err = r.OpenReplay(context.Background(), "../"+replaysFolder+"/"+listed.MatchID)
	r.wantError(err, ErrNoReplay)
}

func TestReplaysOutlastHubAndRoom(t *testing.T) {
	r := newRig(t)
	room, g := r.play()
	r.Detach()
	r.finish(g)
	r.eventually("the file is complete", func() bool { return len(r.glob(roomsFolder, room.ID, "*"+control.ReplaySuffix)) == 1 })
	r.open()
	r.waitReplays(1)
	r.must(g.Start(t.Context()))
	g.playsOn()
	r.must(r.Kill(t.Context(), room.ID))

	r.Detach()
	strays := []string{"a" + indexSuffix, "b" + control.ReplaySuffix}
	for _, name := range strays {
		r.must(os.WriteFile(filepath.Join(r.data, replaysFolder, name), []byte("{}"), 0o600))
	}
	r.open()
	listed := r.Replays(context.Background(), ReplayQuery{})
	if len(listed) != 2 || listed[0].Finished || !listed[1].Finished || r.checkReplay(listed[0]) == 0 || len(r.glob(replaysFolder, "*")) != 4 {
		t.Fatalf("listed %+v, with the files %v", listed, r.glob(replaysFolder, "*"))
	}
	r.must(os.Remove(filepath.Join(r.data, replaysFolder, listed[0].MatchID+control.ReplaySuffix)))
	_, _, err := r.OpenReplay(context.Background(), listed[0].MatchID)
	r.wantError(err, ErrNoReplay)
	r.waitReplays(1)
}

func TestReplayBudget(t *testing.T) {
	r := newRig(t)
	budget := func(bytes int64) {
		r.settings.ReplayBudget = bytes
		r.must(r.Configure(r.settings))
	}
	room, g := r.play()
	for count := range 3 {
		r.finish(g)
		r.waitReplays(count + 1)
		if count < 2 {
			r.must(g.Start(t.Context()))
		}
	}
	listed := r.Replays(context.Background(), ReplayQuery{})
	budget(listed[0].Size + listed[1].Size)
	if left := r.waitReplays(2); left[1].MatchID != listed[1].MatchID {
		t.Fatalf("of %+v there are left %+v", listed, left)
	}

	// A recording that outgrows the budget displaces the rest, and is then cut short.
	r.must(g.Start(t.Context()))
	r.waitReplays(0)
	r.eventually("the room is told to stop recording", func() bool {
		o, err := r.owner(room.ID)
		r.must(err)
		r.Supervisor.mu.Lock()
		defer r.Supervisor.mu.Unlock()
		return o.link.settings == o.wanted() && !o.wanted().record
	})
	budget(1 << 20)
	g.playsOn()
	r.finish(g)
	if cut := r.waitReplays(1)[0]; cut.Finished || r.checkReplay(cut) == 0 {
		t.Errorf("listed %+v", cut)
	}

	budget(0)
	r.must(g.Start(t.Context()))
	g.playsOn()
	r.must(r.Restart(t.Context(), room.ID))
	r.eventually("nothing is recorded or kept", func() bool {
		return len(r.glob(replaysFolder, "*"))+len(r.glob(roomsFolder, room.ID, "*.re*")) == 0
	})
}
