package supervisor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/control"
	"github.com/sortie/sortie/protocol/play"
)

func TestOutsideSignalsLoseNothing(t *testing.T) {
	r := newRig(t)
	room, g := r.play()
	r.install("next") // A crash must bring back the same build, whatever is on disk.
	_, err := r.Games(t.Context())
	r.must(err)
	for round := range 2 * maxFaults {
		signal, want := unix.SIGKILL, "signal: killed"
		if round%2 == 1 {
			signal, want = unix.SIGQUIT, "SIGQUIT"
		}
		r.signal(room, signal)
		next := r.successor(room)
		if next.Restarts != round+1 || next.Port != room.Port {
			t.Fatalf("after signal %d: %+v", round+1, next)
		}
		r.wantText(next.LastExit, want)
		g.unharmed()
		room = next
	}
	if g.nextSteps() != 0 {
		t.Error("the room came back as another build")
	}
	r.eventually("old generations are pruned", func() bool {
		return len(r.glob(roomsFolder, room.ID, "journal-*")) == 1 && len(r.glob(roomsFolder, room.ID, "checkpoint-*")) == 1
	})
}

func TestStoppedRoomIsReplaced(t *testing.T) {
	r := newRig(t)
	room, g := r.play()
	r.freeze(room)
	r.wantText(r.successor(room).LastExit, "stopped by a signal")
	g.unharmed()
	if alive(room.PID) {
		t.Error("the stopped process was left")
	}
	history := &directory{path: r.path(room, "")}
	r.eventually("the restart is recorded", func() bool { return history.readHistory().Restarts == 1 })
	if faults := history.readHistory().Faults; len(faults) > 0 {
		t.Errorf("an outside signal counted as a fault: %v", faults)
	}
}

func TestRoomThatWaitsForTheMachineIsNotHung(t *testing.T) {
	r := newRig(t)
	room, g := r.play()
	r.must(g.Command(t.Context(), "stall"))
	g.unharmed()
	if now := r.now(room); now.PID != room.PID {
		t.Errorf("a healthy room was replaced: %s", now.LastExit)
	}
}

func TestQuietRoomLivesOnItsPulse(t *testing.T) {
	r := newRig(t)
	room, err := r.Create(t.Context(), Spec{Game: "duel"})
	r.must(err)
	ada := r.join(room, "ada")
	r.join(room, "bob")
	r.eventually("the match starts", func() bool { return r.Start(t.Context(), room.ID) == nil })

	// Each status has new traffic figures, since the players ping.
	packets, heardAt, silence := uint64(0), time.Now(), time.Duration(0)
	r.eventually("a status follows a long silence", func() bool {
		if now := r.now(room).PacketsIn; now != packets {
			packets, heardAt, silence = now, time.Now(), time.Since(heardAt)
		}
		return silence > 2*hangTimeout
	})
	if now := r.now(room); now.PID != room.PID {
		t.Fatalf("a healthy room was replaced: %s", now.LastExit)
	}
	r.freeze(room)
	r.wantText(r.successor(room).LastExit, "stopped by a signal")
	r.must(ada.Command(t.Context(), "win"))
}

func TestSeatIsHeldForTheGraceWhileTheRoomRuns(t *testing.T) {
	const grace = 3 * time.Second
	r := newRig(t, func(r *rig) { r.settings.Grace = grace })
	room := r.create()
	ada, bob := r.join(room, "ada"), r.join(room, "bob")
	r.must(bob.SetReady(t.Context(), true))
	r.must(ada.Start(t.Context()))
	bob.playsOn()
	bob.Abort(errors.New("vanished"))
	r.eventually("the player is missed", func() bool { return r.now(room).Seats[1].Presence == game.Absent })
	r.must(r.StopAll())
	time.Sleep(grace)
	r.open()
	if seats := r.successor(room).Seats; len(seats) != 2 {
		t.Fatalf("the outage counted against the seat: %+v", seats)
	}
	r.eventually("the seat is freed", func() bool { return len(r.now(room).Seats) == 1 })
	ada.unharmed()
}

func TestFaultyCommandCostsOneTick(t *testing.T) {
	for command, want := range map[string][2]string{
		"panic": {"panic: the game was told to panic", "misbehave"},
		"spin":  {"hung", "misbehave"},
		"block": {"hung", "faulty.go"},
		"leak":  {"memory limit", "memory limit"},
		"exit":  {"exit status 3", "exit status 3"},
	} {
		t.Run(command, func(t *testing.T) {
			r := newRig(t)
			room, g := r.play()
			_, bystander := r.play()
			ctx, cancel := context.WithTimeout(t.Context(), patience)
			defer cancel()
			if err := g.Command(ctx, command); err == nil || ctx.Err() != nil {
				t.Fatalf("the command's answer was %v", err)
			}
			g.rewound()
			if room = r.now(room); room.Restarts != 2 {
				t.Errorf("%d restarts, want the crash and the crash on replay", room.Restarts)
			}
			r.wantText(room.LastExit, want[0])
			log := r.logOf(room)
			r.wantText(log, want[1], "START_DROP_LAST_TICK")
			if strings.Contains(log, "START_CHECKPOINT_ONLY") {
				t.Error("more than one tick was dropped")
			}
			bystander.unharmed()

			// The dropped tick must stay dropped.
			r.signal(room, unix.SIGKILL)
			r.successor(room)
			g.playsOn()
			if restarts := r.now(room).Restarts; restarts != 3 {
				t.Errorf("%d restarts, want 3", restarts)
			}
		})
	}
}

func TestPoisonedJournalFallsBackToTheCheckpoint(t *testing.T) {
	r := newRig(t)
	room, g := r.play()
	// Just after a checkpoint, the next is far enough off not to save the poison.
	r.nextCheckpoint(room)
	r.must(g.Command(t.Context(), "poison"))
	r.eventually("the bare checkpoint is restored", func() bool { return strings.Contains(r.logOf(room), "START_CHECKPOINT_ONLY") })
	g.rewound()
	for range 3 {
		g.playsOn()
	}
	if room = r.now(room); room.Restarts != 3 {
		t.Errorf("%d restarts, want 3", room.Restarts)
	}
}

// nextCheckpoint waits for a checkpoint that is taken after now.
func (r *rig) nextCheckpoint(room Room) {
	r.t.Helper()
	segments := r.glob(roomsFolder, room.ID, "journal-*")
	r.eventually("a checkpoint replaces the journal", func() bool { return !exists(segments[len(segments)-1]) })
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func TestCrashLoopLeavesABugReport(t *testing.T) {
	r := newRig(t)
	_, bystander := r.play()
	room, _ := r.play("fault", "panic", "at", "90")
	if last := r.ending(room, play.ReasonCrashed); last.Restarts != maxFaults || len(last.Seats) != 1 {
		t.Errorf("the room ended as %+v", last)
	}
	for _, pattern := range []string{"journal-*", "checkpoint-*", programFile} {
		if len(r.glob(reportsFolder, "*"+room.ID, pattern)) == 0 {
			t.Fatalf("the report has no %s", pattern)
		}
	}
	trace, err := os.ReadFile(r.glob(reportsFolder, "*", control.CrashFile)[0])
	r.must(err)
	r.wantText(string(trace), "told to panic", "misbehave")
	bystander.unharmed()
}

func TestCrashBeforeAnyUsefulCheckpoint(t *testing.T) {
	r := newRig(t)
	room := r.create("fault", "panic", "at", "1")
	// Checkpoints pass through this name, so however slow the start, none has her seat.
	r.must(os.Mkdir(filepath.Join(r.glob(roomsFolder, room.ID)[0], "partial"), 0o700))
	r.must(os.WriteFile(filepath.Join(r.glob(roomsFolder, room.ID)[0], "partial", "in the way"), nil, 0o600))
	_ = r.join(room, "ada").Start(shortly(t)) // The answer may die with the process.
	if last := r.ending(room, play.ReasonCrashed); len(last.Seats) != 1 || len(r.glob(reportsFolder, "*")) != 1 {
		t.Errorf("the room ended as %+v", last)
	}
}

func shortly(t testing.TB) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	t.Cleanup(cancel)
	return ctx
}

func TestOnlyTheLastMinutesFaultsCount(t *testing.T) {
	var h history
	now := time.Now()
	for range 3 * maxFaults {
		if now = now.Add(faultWindow/(maxFaults-1) + time.Second); h.addFault(now) >= maxFaults {
			t.Fatalf("counted %v", h.Faults)
		}
	}
	if h.addFault(now) != maxFaults {
		t.Errorf("counted %v", h.Faults)
	}
}

func TestOldReportsAreRemoved(t *testing.T) {
	reports := t.TempDir()
	var last string
	for i := range maxReports + 3 {
		d := &directory{path: filepath.Join(t.TempDir(), string(rune('a'+i)))}
		err := d.make()
		if err == nil {
			last, err = d.keepAsReport(reports)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if kept, _ := os.ReadDir(reports); len(kept) != maxReports || !exists(last) {
		t.Errorf("kept %v", kept)
	}
}

func TestLiveUpgrade(t *testing.T) {
	r := newRig(t)
	room, g := r.play()
	r.install("next")
	r.must(r.Restart(t.Context(), room.ID))
	if next := r.now(room); next.PID == room.PID || next.PID == 0 {
		t.Fatalf("after the restart: %+v", next)
	}
	g.unharmed()
	steps := g.nextSteps()
	if steps == 0 || exists(r.path(room, oldProgramFile)) {
		t.Fatal("the new build has not taken over")
	}

	room = r.now(room)
	r.install("")
	r.wantText(r.Restart(t.Context(), room.ID), "old one plays on", "unknown field")
	g.unharmed()
	r.signal(r.now(room), unix.SIGKILL)
	g.unharmed()
	if g.nextSteps() <= steps {
		t.Error("the new saved field was lost")
	}
}

func TestSIGTERMUpgradesARoom(t *testing.T) {
	r := newRig(t)
	room, g := r.play()
	r.install("next")
	r.signal(room, unix.SIGTERM)
	r.wantText(r.successor(room).LastExit, "checkpoint")
	g.unharmed()
	if g.nextSteps() == 0 {
		t.Error("the old build still runs")
	}
}

func TestUpgradeToABrokenBuild(t *testing.T) {
	r := newRig(t)
	room, g := r.play()
	for variant, want := range map[string]string{"dies": "dies as it starts", "incompatible": "protocol 2", "refuses": "loads no saved match"} {
		r.install(variant)
		r.wantText(r.Restart(t.Context(), room.ID), "plays on", want)
		g.unharmed()
	}
	r.must(os.Remove(r.program))
	room = r.now(room)
	r.signal(room, unix.SIGTERM)
	r.successor(room)
	g.unharmed()

	r.install("crashes")
	r.wantText(r.Restart(t.Context(), room.ID), "plays on", "cannot step")
	g.playsOn()
}

func TestNewBuildStaysOnTrialForASlowPlayer(t *testing.T) {
	r := newRig(t)
	room, g := r.play()
	r.install("crashes")
	g.Abort(errors.New("slow to come back"))
	restarted := make(chan error, 1)
	go func() { restarted <- r.Restart(t.Context(), room.ID) }()
	r.successor(room)
	time.Sleep(proofTime + proofTime/4)
	r.comeBackToACrash(room)
	r.wantText(<-restarted, "plays on", "cannot step")
	r.join(room, "ada").playsOn()
}

// comeBackToACrash brings the room's player back, which makes it step.
func (r *rig) comeBackToACrash(room Room) {
	admission, err := r.Admit(r.t.Context(), room.ID, Player{ID: "id-ada", Name: "ada"})
	r.must(err)
	ticket := player.Ticket{Addr: fmt.Sprint("127.0.0.1:", room.Port), Link: admission.Link, Key: admission.Key}
	if back, err := player.Connect(shortly(r.t), ticket, player.RoomOptions{}); err == nil { // The crash may come first.
		r.t.Cleanup(func() { back.Abort(errors.New("the test has ended")) })
	}
}

func TestSilentBuildDoesNotPassItsTrial(t *testing.T) {
	const trial = proofRounds * proofTime
	r := newRig(t)
	room, g := r.play()
	g.Abort(errors.New("away, so that no step ends the trial"))
	r.install("next")
	restarted := make(chan error, 1)
	go func() { restarted <- r.Restart(t.Context(), room.ID) }()
	silent := r.successor(room)
	time.Sleep(trial - hangTimeout/3) // Too late for the silence to be noticed first.
	r.signal(silent, unix.SIGSTOP)
	time.Sleep(strikeInterval)
	onTrial := exists(r.path(room, oldProgramFile))
	r.must(<-restarted)
	if onTrial && r.now(room).PID == silent.PID {
		t.Error("the old build was given up for a process that had gone silent")
	}
}

func TestLostFilesStartANewTimeline(t *testing.T) {
	for name, lose := range map[string]func(*rig, Room){
		"journal deleted": func(r *rig, room Room) {
			for _, path := range r.glob(roomsFolder, room.ID, "journal-*") {
				r.must(os.Remove(path))
			}
		},
		"power loss": func(r *rig, room Room) {
			r.must(os.WriteFile(r.path(room, "seal"), []byte("an-earlier-boot 1\n"), 0o600))
		},
		"build deleted": func(r *rig, room Room) { r.must(os.Remove(r.path(room, programFile))) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			room, g := r.play()
			r.nextCheckpoint(room)
			g.playsOn()
			r.freeze(room)
			lose(r, room)
			r.signal(room, unix.SIGKILL)
			g.rewound()

			rewinds := g.Stats().Rewinds
			room = r.now(room)
			r.signal(room, unix.SIGKILL)
			r.successor(room)
			if g.playsOn(); g.Stats().Rewinds != rewinds {
				t.Error("the next crash rewound again")
			}
		})
	}
}

func TestRestoreWaitsForItsPort(t *testing.T) {
	r := newRig(t)
	room, g := r.play()
	r.Detach()
	r.slay(room)
	squatter := r.occupy(room.Port)
	r.open()
	r.eventually("the problem is reported", func() bool { return len(r.Problems()) == 1 })
	r.wantText(r.Problems(), "room 1", "address already in use")
	squatter.Close()
	r.successor(room)
	g.unharmed()
	if problems := r.Problems(); len(problems) > 0 {
		t.Errorf("still: %v", problems)
	}
}

func TestDiskFull(t *testing.T) {
	if !inNamespace(t, "--mount") {
		return
	}
	r := startRig(t, func(r *rig) {
		r.must(unix.Mount("tmpfs", r.data, "tmpfs", 0, "size=48m"))
		t.Cleanup(func() { r.must(unix.Unmount(r.data, unix.MNT_DETACH)) })
	})
	room, g := r.play()
	doomed, _ := r.play()
	crashing, crashingGuest := r.play()
	_, finisher := r.play()
	r.eventually("a replay has begun", func() bool { return len(r.glob(roomsFolder, room.ID, "*"+control.RecordingSuffix)) > 0 })

	// The filler also takes whatever the rooms set free.
	filler, err := os.Create(filepath.Join(r.data, "filler"))
	r.must(err)
	page, lastFreed := make([]byte, 4096), time.Now()
	r.eventually("every room reports a disk that stays full", func() bool {
		for n, _ := filler.Write(page); n > 0; n, _ = filler.Write(page) {
			lastFreed = time.Now()
		}
		return len(r.Problems()) == 4 && time.Since(lastFreed) > 1500*time.Millisecond
	})
	r.wantText(r.Problems(), "unprotected", "no space left")
	g.unharmed()
	r.wantText(r.Restart(t.Context(), room.ID), "plays on", "no space left")
	_, err = r.Create(t.Context(), Spec{Game: "faulty"})
	r.wantText(err, "no space left")

	r.must(finisher.Command(t.Context(), "finish"))
	r.eventually("the result reaches the store without the disk", func() bool { return len(r.results()) > 0 })
	r.signal(crashing, unix.SIGKILL)
	crashingGuest.rewound()
	r.must(r.Kill(t.Context(), doomed.ID))

	// The last of the disk is for journals, and not for replays.
	recorded := func() int64 {
		info, err := os.Stat(r.glob(roomsFolder, room.ID, "*"+control.RecordingSuffix)[0])
		r.must(err)
		return info.Size()
	}
	before := recorded()
	filled, err := filler.Stat()
	r.must(err)
	r.must(filler.Truncate(filled.Size() - 1<<20))
	r.eventually("the rooms heal", func() bool { return len(r.Problems()) == 0 })
	if after := recorded(); after != before {
		t.Errorf("the replay went from %d to %d bytes", before, after)
	}
	r.must(filler.Truncate(0))
	r.eventually("the replay heals", func() bool { return recorded() > before })
	r.signal(room, unix.SIGKILL)
	r.successor(room)
	g.unharmed()
	r.finish(g)
	r.eventually("the replay of a match that met the full disk is sound", func() bool {
		listed := r.Replays(context.Background(), ReplayQuery{})
		return len(listed) > 0 && listed[0].RoomID == room.ID && r.checkReplay(listed[0]) > 0
	})
}

func TestLogIsBoundedAndFollowed(t *testing.T) {
	r := newRig(t)
	room, g := r.play()
	var followed strings.Builder
	var follower sync.WaitGroup
	follower.Go(func() {
		if err := r.Logs(t.Context(), room.ID, true, &followed); err != nil {
			t.Error(err)
		}
	})
	for range 3 {
		r.must(g.Command(t.Context(), "print"))
		r.eventually("the log is rotated", func() bool {
			info, err := os.Stat(r.path(room, control.LogFile))
			return err == nil && info.Size() < 10_000
		})
	}
	if size := len(r.logOf(room)); size < 1_200_000 || size > 1_300_000 {
		t.Errorf("the log holds %d bytes, want one round's", size)
	}
	r.must(r.Kill(t.Context(), room.ID))
	follower.Wait()
	r.wantText(followed.String(), "room opened", "xxxx")
	if n := strings.Count(followed.String(), "room opened"); n != 1 {
		t.Errorf("the first line came %d times", n)
	}
}
