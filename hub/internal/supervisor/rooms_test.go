package supervisor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"
	"golang.org/x/sys/unix"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/protocol/control"
	"github.com/sortie/sortie/protocol/play"
)

func TestRoomLivesAndIsReclaimed(t *testing.T) {
	r := newRig(t)
	room, g := r.play()
	if room.Number != 1 || room.Port != r.settings.PortBase+1 || room.Options["fault"] != "none" {
		t.Errorf("the first room is %+v", room)
	}
	r.eventually("the mirror is complete", func() bool {
		m := r.Measure()[0]
		return m.Phase == play.Playing && m.Step > 0 && m.TickMax > 0 && m.PacketsIn > 0 && m.CPU > 0 && m.PSS > 0 &&
			len(m.Seats) == 1 && m.Seats[0].Name == "ada" && m.Seats[0].Presence == game.Present
	})
	r.wantText(r.logOf(room), "room=1", "player=ada", "phase=playing")
	select {
	case <-r.Changed():
	default:
		t.Error("no change was signalled")
	}
	g.Leave()
	r.ending(room, play.ReasonClosed)
	if next := r.create(); next.Number != 2 {
		t.Errorf("the next room has number %d, want 2", next.Number)
	}
}

func TestCreatorNeverArrives(t *testing.T) {
	r := newRig(t)
	unclaimed, unvisited := r.create(), r.create()
	permanent, err := r.Create(t.Context(), Spec{Game: "shooter", Permanent: true})
	r.must(err)
	_, err = r.Admit(t.Context(), unvisited.ID, Player{ID: "1", Name: "ada"})
	r.must(err)
	r.ending(unclaimed, play.ReasonClosed)
	r.ending(unvisited, play.ReasonClosed)
	if r.now(permanent).PID != permanent.PID {
		t.Error("an idle permanent room lost its process")
	}
	r.must(r.Release(t.Context(), permanent.ID))
	r.ending(permanent, play.ReasonClosed)
}

func TestRaceForSeats(t *testing.T) {
	r := newRig(t)
	ask := func(room Room, from, count int) (seats []int) {
		var mu sync.Mutex
		var all sync.WaitGroup
		for i := from; i < from+count; i++ {
			all.Go(func() {
				admission, err := r.Admit(t.Context(), room.ID, Player{ID: fmt.Sprint(i), Name: "p"})
				mu.Lock()
				defer mu.Unlock()
				if err == nil {
					seats = append(seats, admission.Seat)
				} else if !errors.Is(err, ErrFull) {
					t.Error(err)
				}
			})
		}
		all.Wait()
		slices.Sort(seats)
		return seats
	}
	room := r.create()
	if seats := ask(room, 0, 4); !slices.Equal(seats, []int{0, 1, 2, 3}) {
		t.Fatalf("4 players got the seats %v", seats)
	}
	if removed, err := r.Remove(t.Context(), room.ID, "2", play.ReasonKicked); !removed || len(r.now(room).Seats) != 3 {
		t.Fatalf("Remove: %v, %v", removed, err)
	}
	r.signal(room, unix.SIGKILL) // The requests must wait for the next process.
	if seats := ask(room, 4, 20); len(seats) != 1 {
		t.Fatalf("20 players got the seats %v", seats)
	}
}

func TestRefusals(t *testing.T) {
	r := newRig(t, func(r *rig) { r.settings.MaxRooms = 1 })
	_, err := r.Create(t.Context(), Spec{Game: "chess"})
	r.wantError(err, ErrNoGame)
	r.wantText(err, "chess", "shooter")
	_, err = r.Create(t.Context(), Spec{Game: "faulty", Options: game.Options{"at": "soon"}})
	r.wantError(err, ErrBadOption)
	room, _ := r.play()
	_, err = r.Create(t.Context(), Spec{Game: "faulty"})
	r.wantError(err, ErrRoomLimit)
	_, err = r.Admit(t.Context(), room.ID, Player{ID: "2", Name: "late"})
	r.wantError(err, ErrPlaying)
	_, err = r.Admit(t.Context(), "../elsewhere", Player{ID: "2", Name: "lost"})
	r.wantError(err, ErrNoRoom)

	r.settings.PortBase, r.settings.MaxRooms = r.settings.PortBase+65535, 2
	r.wantText(r.Configure(r.settings), "do not fit")
	r.settings.PortBase -= 65535
	r.must(r.Configure(r.settings))
	r.create()
}

func TestTakenPorts(t *testing.T) {
	r := newRig(t, func(r *rig) { r.settings.MaxRooms = 3 })
	first := r.occupy(r.settings.PortBase + 1)
	r.occupy(r.settings.PortBase + 3)
	room := r.create()
	if room.Number != 2 || room.Port != r.settings.PortBase+2 {
		t.Fatalf("the room has number %d and port %d", room.Number, room.Port)
	}
	_, err := r.Create(t.Context(), Spec{Game: "faulty"})
	r.wantError(err, ErrNoPort)
	if dirs, pids := r.glob(roomsFolder, "*"), r.processes(); len(dirs) != 1 || len(pids) != 1 {
		t.Errorf("the failure left directories %v and processes %v", dirs, pids)
	}
	first.Close()
	r.eventually("number 1 comes round", func() bool {
		room, _ := r.Create(t.Context(), Spec{Game: "faulty"})
		return room.Number == 1
	})
}

func TestVettingOtherProgramsChangesNothing(t *testing.T) {
	r := newRig(t)
	other := r.settings
	other.Programs = []string{r.program, r.program + "-absent"}
	if games, err := r.Vet(t.Context(), other); len(games) == 0 || err == nil || !strings.Contains(err.Error(), "-absent is missing") {
		t.Errorf("%d games, and the error %v", len(games), err)
	}
	if problems := r.Problems(); len(problems) > 0 {
		t.Errorf("it left the problems %q", problems)
	}
	r.play()
}

func TestFaultyProgramIsNamed(t *testing.T) {
	r := newRig(t)
	for _, c := range []struct {
		spoil func()
		want  string
	}{
		{func() { r.must(os.Chmod(r.program, 0o644)) }, "is not executable"},
		{func() { r.must(os.Remove(r.program)) }, "is missing"},
		{func() { r.must(os.WriteFile(r.program, []byte("text"), 0o755)) }, "exec format error"},
		{func() { r.must(os.WriteFile(r.program, []byte("#!/bin/sh\necho hello\n"), 0o755)) }, "did not answer as a room program"},
		{func() { r.install("dies") }, "panic: this build dies"},
		{func() { r.install("incompatible") }, "it speaks control protocol 2, and this hub speaks 1"},
	} {
		c.spoil()
		_, err := r.Games(t.Context())
		r.wantText(err, r.program, c.want)
		_, err = r.Create(t.Context(), Spec{Game: "faulty"})
		r.wantText(err, r.program, c.want)
		r.wantText(r.Problems(), c.want)
	}
	r.install("")
	games, err := r.Games(t.Context())
	if err != nil || len(games) != 3 || games[1].Options[0].Choices[1] != "panic" || len(r.Problems()) > 0 {
		t.Fatalf("after the repair: %+v, %v, %v", games, err, r.Problems())
	}
	if kept, pids := r.glob(buildsFolder, "*"), r.processes(); len(kept) != 1 || len(pids) > 0 {
		t.Errorf("left behind: files %v and processes %v", kept, pids)
	}
}

func TestKillEndsOneRoom(t *testing.T) {
	r := newRig(t)
	room, g := r.play()
	stopped, _ := r.play()
	_, other := r.play()
	r.must(r.Kill(t.Context(), room.ID))
	r.wantNoTrace(room)
	g.toldOf(play.ReasonKilled)
	if last := r.ending(room, play.ReasonKilled); len(last.Seats) != 1 {
		t.Errorf("the hub was told of the seats %v", last.Seats)
	}
	r.wantError(r.Kill(t.Context(), room.ID), ErrNoRoom)

	r.freeze(stopped) // go-plugin's own Kill would wait for good.
	r.must(r.Kill(t.Context(), stopped.ID))
	r.wantNoTrace(stopped)
	other.unharmed()
}

func TestKillRacesWithRestartAndCrash(t *testing.T) {
	r := newRig(t)
	kept := r.create()
	r.join(kept, "ada")
	for round := range 12 {
		room := r.create()
		var all sync.WaitGroup
		for range 2 {
			all.Go(func() {
				for r.Restart(t.Context(), room.ID) == nil && round%2 == 0 {
					continue
				}
			})
		}
		if round%3 == 0 {
			_ = unix.Kill(room.PID, unix.SIGKILL) // The restart may have come first.
		}
		if round%4 < 2 {
			r.successor(room)
		}
		r.must(r.Kill(t.Context(), room.ID))
		all.Wait()
		r.wantNoTrace(room)
		if pids := r.processes(); !slices.Equal(pids, []int{kept.PID}) || len(r.Rooms()) != 1 {
			t.Fatalf("round %d left the processes %v and the rooms %+v", round, pids, r.Rooms())
		}
	}
}

func TestCreationRacesWithShutdown(t *testing.T) {
	r := newRig(t)
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() {
			if _, err := r.Create(t.Context(), Spec{Game: "faulty"}); err != nil && !errors.Is(err, ErrClosed) {
				t.Error(err)
			}
		})
	}
	r.eventually("a room is being made", func() bool { return len(r.glob(roomsFolder, "*")) > 0 })
	r.must(r.StopAll())
	all.Wait()
	if pids := r.processes(); len(pids) > 0 {
		t.Errorf("processes %v outlived the shutdown", pids)
	}
}

func TestDrain(t *testing.T) {
	r := newRig(t)
	room, g := r.play()
	r.SetDraining(true)
	_, err := r.Create(t.Context(), Spec{Game: "faulty"})
	r.wantError(err, ErrDraining)
	r.eventually("the match is listed", func() bool { return r.now(room).Phase == play.Playing })
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	r.wantError(r.WaitIdle(ended), context.Canceled)

	r.signal(room, unix.SIGKILL)
	r.successor(room)
	r.must(g.Command(t.Context(), "finish"))
	r.must(r.WaitIdle(t.Context()))
	var refusal *play.Error
	if err := g.Start(t.Context()); !errors.As(err, &refusal) || refusal.Code != "draining" {
		t.Fatalf("a start in a restored room while draining: %v", err)
	}
	r.SetDraining(false)
	r.must(g.Start(t.Context()))
}

func TestRepliesLeaveFromTheAddressDialled(t *testing.T) {
	if !inNamespace(t, "--net") {
		return
	}
	if out, err := exec.Command("ip", "link", "set", "lo", "up").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	r := startRig(t, func(r *rig) { r.settings.Bind = netip.Addr{} })
	room := r.create()
	for _, host := range []string{"127.0.0.1", "127.0.0.2", "::1"} {
		r.joinAt(host, room, host)
	}
}

func TestFloodIsCountedAndPlayGoesOn(t *testing.T) {
	r := newRig(t)
	room, g := r.play()
	conn, err := net.Dial("udp", fmt.Sprintf("127.0.0.1:%d", room.Port))
	r.must(err)
	defer conn.Close()
	junk := make([]byte, 1500)
	for from := g.seen(); g.seen() < from+10 && g.Err() == nil; {
		for _, size := range []int{0, 3, 60, 1500} {
			_, err := conn.Write(junk[:size])
			r.must(err)
		}
	}
	r.must(g.Say(t.Context(), "still here"))
	g.unharmed()
	r.eventually("the drops are counted by reason", func() bool { return len(r.now(room).Drops) >= 2 })
	if r.now(room).PID != room.PID {
		t.Error("the flood ended the process")
	}
}

func TestLongDataDirectory(t *testing.T) {
	r := newRig(t, func(r *rig) { r.data = filepath.Join(r.data, strings.Repeat("long é|", 20), strings.Repeat("x", 200)) })
	room, g := r.play()
	r.Detach()
	r.open()
	r.must(r.Restart(t.Context(), room.ID))
	r.signal(r.now(room), unix.SIGKILL)
	g.unharmed()
	if sockets := r.glob(roomsFolder, room.ID, "plugin*"); len(sockets) > 0 {
		t.Errorf("sockets were left behind: %v", sockets)
	}
}

func TestRoomGetsNothingOfTheHubs(t *testing.T) {
	t.Setenv("SORTIE_DATABASE", "postgres://hub:secret@localhost")
	t.Setenv("GORACE", cmp.Or(os.Getenv("GORACE"), "atexit_sleep_ms=0"))
	r := startRig(t)
	room := r.create()
	environment := strings.Split(strings.TrimRight(readProc(room.PID, "environ"), "\x00"), "\x00")
	race := "GORACE=" + os.Getenv("GORACE")
	if !slices.Contains(environment, race) {
		t.Error("the room lacks GORACE, so `make race` would miss its reports")
	}
	for _, variable := range environment {
		if name, _, _ := strings.Cut(variable, "="); !strings.HasPrefix(name, "PLUGIN_") && name != control.CookieKey && name != "GOMAXPROCS" && variable != race {
			t.Errorf("the room has the variable %s", name)
		}
	}
	for fd, want := range []string{os.DevNull, r.path(room, control.LogFile), r.path(room, control.LogFile)} {
		if got, _ := os.Readlink(fmt.Sprintf("/proc/%d/fd/%d", room.PID, fd)); got != want {
			t.Errorf("descriptor %d is %s, want %s", fd, got, want)
		}
	}
	if info, err := os.Stat(r.path(room, "")); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("the room's directory: %v, %v", info, err)
	}
}

func TestNothingLeaksInTheHub(t *testing.T) {
	r := startRig(t)
	cycle := func() {
		room := r.create()
		r.signal(room, unix.SIGKILL)
		r.successor(room)
		r.must(r.Restart(t.Context(), room.ID))
		r.must(r.Kill(t.Context(), room.ID))
	}
	descriptors := func() int {
		entries, _ := os.ReadDir("/proc/self/fd")
		return len(entries)
	}
	before, known := descriptors(), goleak.IgnoreCurrent()
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // A finaliser would hide a leak.
	for range 3 {
		cycle()
	}
	const here = "github.com/sortie/sortie/hub/internal/supervisor."
	goleak.VerifyNone(t, known, goleak.IgnoreAnyFunction(here+"(*results).run"), goleak.IgnoreAnyFunction(here+"(*replays).run"))
	if after := descriptors(); after > before {
		t.Errorf("descriptors went from %d to %d", before, after)
	}
}

func TestExecWaitsForABuildStillOpenForWriting(t *testing.T) {
	r := newRig(t)
	writer, err := os.OpenFile(r.program, os.O_WRONLY, 0)
	r.must(err)
	time.AfterFunc(10*busyRetryPause, func() { writer.Close() })
	_, err = describe(t.Context(), r.program, t.TempDir())
	r.must(err)
}
