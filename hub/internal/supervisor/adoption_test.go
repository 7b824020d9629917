package supervisor

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/sortie/sortie/protocol/control"
	"github.com/sortie/sortie/protocol/play"
)

// runHub is a hub in a process of its own. It prints room 1's pid whenever that
// changes, and ends with its standard input.
func runHub(dir string) {
	s, err := Open(Config{Dir: dir, Spare: true, Settings: Settings{
		Programs: []string{testroomd}, MaxRooms: 1, Bind: netip.MustParseAddr("127.0.0.1"), ReplayBudget: 1 << 20,
	}})
	if err != nil {
		panic(err)
	}
	go func() {
		for range s.Changed() {
			if rooms := s.Rooms(); len(rooms) > 0 && rooms[0].PID != 0 {
				fmt.Println(rooms[0].PID)
			}
		}
	}()
	_, _ = io.Copy(io.Discard, os.Stdin)
	os.Exit(0)
}

// handOver has a hub in another process restore the room, as its own child.
func (r *rig) handOver(room Room) (*exec.Cmd, Room) {
	r.Detach()
	r.slay(room)
	hub, pid := r.startHub()
	room.PID = pid
	return hub, room
}

// startHub returns a hub in another process, once room 1 runs, and that room's pid.
func (r *rig) startHub() (hub *exec.Cmd, pid int) {
	hub = exec.Command(os.Args[0])
	hub.Env = append(os.Environ(), "TEST_HUB_DIR="+r.data, "TEST_ROOMD="+testroomd)
	hub.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	_, err := hub.StdinPipe()
	r.must(err)
	stdout, err := hub.StdoutPipe()
	r.must(err)
	r.must(hub.Start())
	r.t.Cleanup(func() { _, _ = hub.Process.Kill(), hub.Wait() })
	_, err = fmt.Fscan(bufio.NewReader(stdout), &pid)
	r.must(err)
	return hub, pid
}

func TestRoomOutlivesItsHub(t *testing.T) {
	r := newRig(t)
	room, g := r.play()
	hub, room := r.handOver(room)
	g.unharmed()
	_, err := Open(Config{Dir: r.data, Settings: r.settings})
	r.wantText(err, "another hub")

	r.must(unix.Kill(-hub.Process.Pid, unix.SIGKILL)) // The whole process group.
	_ = hub.Wait()
	r.must(g.Command(t.Context(), "print")) // Far more than a pipe holds.
	g.unharmed()

	r.open()
	adopted := r.now(room)
	if adopted.PID != room.PID || adopted.Metadata["name"] != "Zoë's room" || adopted.Restarts != 1 {
		t.Fatalf("adopted %+v, want process %d", adopted, room.PID)
	}
	r.signal(adopted, unix.SIGKILL)
	r.wantText(r.successor(adopted).LastExit, "killed")
	g.unharmed()
}

func TestStoppedHubBlamesNoRoom(t *testing.T) {
	r := newRig(t)
	room, g := r.play()
	hub, room := r.handOver(room)
	// With the room stopped too, as when a whole machine is paused, no heartbeat
	// is waiting when the hub wakes.
	r.must(hub.Process.Signal(unix.SIGSTOP))
	r.freeze(room)
	time.Sleep(hangTimeout + time.Second)
	r.must(hub.Process.Signal(unix.SIGCONT))
	time.Sleep(strikeInterval / 5)
	r.signal(room, unix.SIGCONT)
	for range 5 {
		g.unharmed()
	}
	if !alive(room.PID) {
		t.Error("the hub killed a healthy room")
	}
}

func TestNextHubRestoresWhatDied(t *testing.T) {
	r := newRig(t)
	var rooms []Room
	var guests []*guest
	for range 10 {
		room, g := r.play()
		rooms, guests = append(rooms, room), append(guests, g)
	}
	r.Detach()
	r.freeze(rooms[0]) // It must hold up no other.
	for _, room := range rooms[1:] {
		r.slay(room)
	}
	r.open()
	for i, room := range slices.Backward(rooms) {
		r.successor(room)
		guests[i].unharmed()
	}
	if next := r.create(); next.Number != 11 {
		t.Errorf("the next room has number %d, want 11", next.Number)
	}
}

func TestStopAllAndRestorePaused(t *testing.T) {
	r := newRig(t)
	room, g := r.play()
	deserted, away := r.play()
	r.must(r.StopAll())
	away.Abort(errors.New("gone for now"))
	if pids := r.processes(); len(pids) > 0 {
		t.Fatalf("processes %v still run", pids)
	}
	seal, err := os.ReadFile(r.path(room, "seal"))
	r.must(err)
	r.wantText(string(seal), "synced\n") // So a reboot now would lose nothing.

	r.install("next")
	r.open()
	restored := r.successor(deserted)
	if g.unharmed(); g.nextSteps() == 0 {
		t.Error("the room did not move to the build now on disk")
	}
	r.eventually("the deserted room reports again", func() bool { return r.now(deserted).TickMax != restored.TickMax })
	if now := r.now(deserted); !now.Paused || now.Step != restored.Step || now.Phase != play.Playing {
		t.Fatalf("with nobody back: %+v", now)
	}
	r.join(deserted, "ada").playsOn()
}

func TestRoomsWithNoHubExitWhenEmpty(t *testing.T) {
	r := newRig(t)
	room, g := r.play()
	permanent, err := r.Create(t.Context(), Spec{Game: "faulty", Permanent: true})
	r.must(err)
	r.Detach()
	r.must(g.Command(t.Context(), "finish"))
	g.Leave()
	r.eventually("both exit", func() bool { return len(r.processes()) == 0 })

	r.open()
	r.ending(room, play.ReasonClosed)
	r.successor(permanent)
	r.eventually("the result is stored", func() bool { return len(r.results()) == 1 })
}

func TestResultWaitsForTheStore(t *testing.T) {
	r := newRig(t, func(r *rig) { r.storeErr = errors.New("the store is away") })
	room, g := r.play()
	r.must(g.Command(t.Context(), "finish"))
	r.signal(room, unix.SIGKILL) // Before or after the file is written.
	r.successor(room)
	r.eventually("the problem is reported", func() bool { return len(r.Problems()) == 1 })
	r.wantText(r.Problems(), "the store is away")
	r.must(r.Kill(t.Context(), room.ID))
	r.Detach()
	r.must(os.WriteFile(filepath.Join(r.data, resultsFolder, "0"+control.ResultSuffix), []byte("junk"), 0o600))
	r.open()

	r.mu.Lock()
	r.storeErr = nil
	r.mu.Unlock()
	r.eventually("the files are gone", func() bool {
		return len(r.glob(resultsFolder, "*"+control.ResultSuffix)) == 0 && len(r.Problems()) == 0
	})
	stored := r.results()
	if len(stored) != 1 || stored[0].RoomID != room.ID || stored[0].Seats[0].Name != "ada" || stored[0].Seats[0].Score == 0 {
		t.Fatalf("stored %+v", stored)
	}
}

func TestNextHubFinishesWhatWasInterrupted(t *testing.T) {
	r := newRig(t)
	killed, killedGuest := r.play()
	upgraded, upgradedGuest := r.play()
	damaged, _ := r.play()
	r.Detach()

	// The last hub died after marking a kill, and after swapping in a broken build.
	r.must((&directory{path: r.path(killed, "")}).markEnded())
	r.signal(upgraded, unix.SIGTERM)
	r.eventually("the room has saved", func() bool { return !alive(upgraded.PID) })
	r.install("refuses")
	r.must(os.Rename(r.path(upgraded, programFile), r.path(upgraded, oldProgramFile)))
	r.must(os.Rename(r.program, r.path(upgraded, programFile)))
	r.must(os.Remove(r.path(upgraded, string(control.ExitSaved))))
	r.must(os.WriteFile(r.path(damaged, recordFile), []byte("{"), 0o600))
	r.must(os.Mkdir(filepath.Join(r.data, roomsFolder, "half-made"), 0o700))

	r.open()
	killedGuest.toldOf(play.ReasonKilled)
	r.successor(upgraded)
	upgradedGuest.unharmed()
	r.eventually("only one room is left", func() bool { return len(r.glob(roomsFolder, "*")) == 1 })
	r.wantNoTrace(killed)
	r.wantNoTrace(damaged)
	if reports := r.glob(reportsFolder, "*"+damaged.ID); len(reports) != 1 {
		t.Errorf("the damaged room's files were not kept: %v", reports)
	}
}

// leaveInMidUpgrade has the hub go while a room with nobody in it is on trial.
func (r *rig) leaveInMidUpgrade(variant string) Room {
	room, g := r.play()
	g.Abort(errors.New("away, so that no step ends the trial"))
	r.install(variant)
	r.signal(room, unix.SIGTERM)
	room = r.successor(room)
	r.Detach()
	if !exists(r.path(room, oldProgramFile)) {
		r.t.Fatal("the room is not on trial")
	}
	return room
}

func TestNextHubGoesOnWithATrial(t *testing.T) {
	r := newRig(t)
	room := r.leaveInMidUpgrade("crashes")
	r.open()
	r.comeBackToACrash(room)
	r.wantText(r.successor(room).LastExit, "cannot step")
	r.join(room, "ada").playsOn()
}

func TestNoWayBackPastTheNewBuildsCheckpoint(t *testing.T) {
	r := newRig(t)
	room := r.leaveInMidUpgrade("next")
	r.eventually("the room gives up its old build", func() bool { return !exists(r.path(room, oldProgramFile)) })
	r.slay(room)
	r.must(os.WriteFile(r.path(room, control.CrashFile), []byte("panic: much later"), 0o600))
	r.open()
	r.successor(room)
	g := r.join(room, "ada")
	r.eventually("the new build plays", func() bool { g.playsOn(); return g.nextSteps() > 0 })
}

func TestUnreachableRoomIsReplaced(t *testing.T) {
	r := newRig(t)
	room, g := r.play()
	r.Detach()
	r.must(os.Remove(r.path(room, control.SocketFile))) // Its pulse goes on.
	r.open()
	r.successor(room)
	g.unharmed()
}

// estrange makes a running room look like one of another release, to the next hub.
func (r *rig) estrange(room Room, version int) {
	lock, err := os.ReadFile(r.path(room, control.LockFile))
	r.must(err)
	if string(lock) != fmt.Sprintln(control.Version) {
		r.t.Fatalf("the room gives its version as %q", lock)
	}
	r.must(os.WriteFile(r.path(room, control.LockFile), fmt.Appendln(nil, version), 0o600))
	r.must(os.Remove(r.path(room, control.SocketFile)))
	r.must(os.Remove(r.path(room, programFile)))
	r.install("incompatible")
	r.must(os.Rename(r.program, r.path(room, programFile)))
}

func TestRoomsOfAnotherControlVersion(t *testing.T) {
	r := newRig(t)
	earlier, earlierGuest := r.play()
	later, laterGuest := r.play()
	r.Detach()
	r.estrange(earlier, control.Version-1)
	r.estrange(later, control.Version+1)

	r.open() // With no program to take over, both must be left alone.
	r.eventually("both are reported", func() bool { return r.now(earlier).Problem != "" && r.now(later).Problem != "" })
	r.wantText(r.Problems(), "room 1 plays on unsupervised", "protocol 0 and this hub speaks 1", "room 2", "protocol 2")
	time.Sleep(hangTimeout + time.Second)
	if !alive(earlier.PID) {
		t.Fatal("a room was ended with nothing to replace it")
	}

	r.install("next")
	r.successor(earlier)
	if earlierGuest.unharmed(); earlierGuest.nextSteps() == 0 {
		t.Error("the earlier room did not move to the build on disk")
	}
	if !alive(later.PID) {
		t.Fatal("the later room was ended unasked")
	}
	r.must(r.Restart(t.Context(), later.ID))
	laterGuest.unharmed()
	if problems := r.Problems(); len(problems) > 0 || alive(later.PID) {
		t.Errorf("the later room was not replaced: %v", problems)
	}
}

func TestLinkRefusesAnotherProcessesSocket(t *testing.T) {
	r := newRig(t)
	room := r.create()
	_, err := connect(t.Context(), r.path(room, ""), control.SocketFile, os.Getpid())
	r.wantText(err, fmt.Sprintf("belongs to process %d", room.PID))
}
