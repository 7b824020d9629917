package supervisor

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

func withSpare(r *rig) { r.spare = true }

func (r *rig) awaitSpare() *spare {
	r.t.Helper()
	r.eventually("a spare is ready", func() bool { return r.spares.ready.Load() != nil })
	return r.spares.ready.Load()
}

func TestNewRoomTakesTheSpareAndIsARoomLikeAnyOther(t *testing.T) {
	r := newRig(t, withSpare)
	waiting := r.awaitSpare().process.pid
	room := r.create()
	if room.PID != waiting {
		t.Fatalf("the room has process %d, and the spare was %d", room.PID, waiting)
	}
	_, err := r.Admit(t.Context(), room.ID, Player{ID: "ann", Name: "Ann"})
	r.must(err)
	r.awaitSpare()

	r.Detach()
	if pids, files := r.processes(), r.glob(spareFolder, "*"); !slices.Equal(pids, []int{waiting}) || len(files) > 0 {
		t.Fatalf("the hub left processes %v and spares %v, where only the room's %d should be", pids, files, waiting)
	}
	r.open()
	if adopted := r.now(room); adopted.PID != waiting {
		t.Fatalf("the next hub found process %d, and not %d", adopted.PID, waiting)
	}
	r.signal(room, unix.SIGKILL)
	if next := r.successor(room); len(next.Seats) != 1 {
		t.Errorf("the restored room has seats %v", next.Seats)
	}
}

func TestUnfitSpareIsPassedOver(t *testing.T) {
	for name, spoil := range map[string]func(*rig, *spare){
		"dead":            func(_ *rig, p *spare) { p.process.kill() },
		"stopped":         func(r *rig, p *spare) { r.freeze(Room{PID: p.process.pid}) },
		"of an old build": func(r *rig, _ *spare) { r.install("next") },
		"with no folder":  func(r *rig, p *spare) { r.must(os.RemoveAll(p.dir)) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, withSpare)
			unfit := r.awaitSpare()
			spoil(r, unfit)
			if room := r.create(); room.PID == unfit.process.pid {
				t.Fatal("the room took it")
			}
			r.awaitSpare()
			r.eventually("it is gone", func() bool { return !alive(unfit.process.pid) && len(r.glob(spareFolder, "*")) == 1 })
		})
	}
}

func TestProcessWithNoRoomEndsWithAKilledHub(t *testing.T) {
	r := newRig(t, withSpare)
	hub, room := r.handOver(r.create())
	var sockets []string
	r.eventually("that hub's spare listens", func() bool {
		sockets = r.glob(spareFolder, "*", "plugin*")
		return len(sockets) == 1 && !strings.Contains(sockets[0], "plugin-dir")
	})
	r.must(hub.Process.Kill())
	r.eventually("only the room runs", func() bool { return slices.Equal(r.processes(), []int{room.PID}) })

	r.open()
	r.awaitSpare()
	if left := r.glob(spareFolder, "*"); len(left) != 1 || left[0] == filepath.Dir(sockets[0]) {
		t.Errorf("the next hub has the spares %v", left)
	}
}
