package sim

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/replay"
	"github.com/sortie/sortie/pkg/room"
	"github.com/sortie/sortie/protocol/play"
)

// recorded stops the match, and returns its replay file.
func (s *scene) recorded() []byte {
	s.expect(s.Players[0], play.Request{Action: play.ActionStop}, "")
	for _, file := range s.Disk.Replays {
		return file
	}
	s.fatalf("nothing was recorded")
	return nil
}

func TestAReplayShowsTheMatchThroughCrashesAndInAnyOrder(t *testing.T) {
	s := swarm(t, 1, 50, clean, distant)
	for _, mode := range []room.Mode{room.ReplayAll, room.DropLastTick, room.CheckpointOnly, room.ReplayAll} {
		s.Run(4 * time.Second)
		s.Checkpoint()
		s.Run(2 * time.Second)
		s.Crash()
		s.restore(mode, false)
	}
	s.awaitPlay()
	r, err := replay.Open(s.recorded())
	if err != nil {
		t.Fatal(err)
	}
	last := r.Roster(r.Steps())
	if r.Steps() != s.Room.Status().Step || last.Game != "shooter" || !last.Result.Stopped || r.Roster(0).Result != nil {
		t.Fatalf("it ends at step %d of %d, with %+v", r.Steps(), s.Room.Status().Step, last)
	}
	for _, step := range rand.New(rand.NewPCG(1, 1)).Perm(int(r.Steps()) + 1)[:300] {
		if view, err := r.View(uint32(step)); err != nil || !s.truth.showed(view) || uint32(step)-view.Step >= 15 {
			t.Fatalf("step %d shows what the room never did, or fails: %v", step, err)
		}
	}
	want := slices.DeleteFunc(slices.Concat(s.truth.events...), func(e game.Event) bool { return e.To != game.Everyone })
	if got := slices.Concat(r.Events(0, 700), r.Events(700, r.Steps())); len(want) == 0 || fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("the events are\n%v\nand the game sent\n%v", got, want)
	}
}

func TestAReplayRepeatsNoEventOfItsCheckpointsOwnStep(t *testing.T) {
	s := duelRoom(t, room.Config{})
	s.Run(time.Second + 20*ms)
	s.expect(s.Players[0], command("move"), "")
	s.Checkpoint()
	step := s.Room.Status().Step
	if s.expect(s.Players[1], command("move"), ""); s.Room.Status().Step != step {
		t.Fatal("the two moves fell in different steps")
	}
	s.Crash()
	s.restore(room.ReplayAll, false)
	r, err := replay.Open(s.recorded())
	if err != nil {
		t.Fatal(err)
	}
	if events := r.Events(0, r.Steps()); len(events) != 2 || events[1].Args[0] != 2 {
		t.Errorf("two moves gave the events %v", events)
	}
}

func TestAReplayHoldsNothingPrivate(t *testing.T) {
	s := tallyRoom(t, clean, clean).start()
	s.expect(s.Players[0], command("count"), "")
	s.expect(s.Players[0], play.Request{Action: play.ActionSay, Text: "between us"}, "")
	file := s.recorded()
	r, err := replay.Open(file)
	if err != nil {
		t.Fatal(err)
	}
	view, _ := r.View(r.Steps())
	if len(view.At(0).Fields) != 1 || len(r.Events(0, r.Steps())) > 0 || strings.Contains(string(file), "between us") {
		t.Errorf("it shows %v and %v, or holds chat", view.At(0), r.Events(0, r.Steps()))
	}
}

// revealing is a tally whose replay shows every count.
type revealing struct{ tally }

type revealingMatch struct{ *tallyMatch }

func (revealing) Start(game.Setup) (game.Match, error) {
	return revealingMatch{&tallyMatch{Winner: -1}}, nil
}
func (m revealingMatch) Reveal(view *game.View) { view.Add(0, 0, m.Counts[:]...) }

func TestAReplayMayRevealWhatSpectatorsDidNotSee(t *testing.T) {
	world, err := New(1, 0, revealing{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	s := &scene{World: world, t: t}
	_, errA := s.Join("a", clean)
	b, errB := s.Join("b", clean)
	watcher, errW := s.Watch("w", clean)
	if err := errors.Join(errA, errB, errW); err != nil {
		t.Fatal(err)
	}
	s.seat().Run(time.Second)
	if err := s.Room.Start(s.Now); err != nil {
		t.Fatal(err)
	}
	s.expect(b, command("count"), "")
	s.awaitPlay()
	r, err := replay.Open(s.recorded())
	if err != nil {
		t.Fatal(err)
	}
	view, _ := r.View(r.Steps())
	if live := s.sight(watcher).View.At(0).Fields; !slices.Equal(view.At(0).Fields, []int32{0, 1, 0}) || !slices.Equal(live, []int32{-1}) {
		t.Errorf("the replay shows %v, and the spectator saw %v", view.At(0).Fields, live)
	}
}

func TestACutOffReplayPlaysAsFarAsItGoes(t *testing.T) {
	s := swarm(t, 1, 20, clean)
	s.Run(2 * time.Second)
	file, reached := s.recorded(), -1
	for size := range len(file) + 1 {
		r, err := replay.Open(file[:size])
		if err != nil && reached < 0 {
			continue
		}
		if err != nil || int(r.Steps()) < reached || replay.Whole(file[:replay.Whole(file[:size])]) != replay.Whole(file[:size]) {
			t.Fatalf("cut at %d, it goes less far than step %d: %v", size, reached, err)
		}
		if view, err := r.View(r.Steps()); err != nil || !s.truth.showed(view) {
			t.Fatalf("cut at %d, its last view is wrong: %v", size, err)
		}
		reached = int(r.Steps())
	}
	if reached != int(s.Room.Status().Step) {
		t.Errorf("the whole file reaches step %d", reached)
	}
}

func TestWhatIsNoReplayIsRefused(t *testing.T) {
	for file, cause := range map[string]string{
		"": "not a Sortie replay", "\x05hello": "not a Sortie replay", "\x0eSORTIE replay\x02": "version 2",
		"\x0eSORTIE replay\x01": "before its first frame", "\x0eSORTIE replay\x01" + strings.Repeat("x", replay.MaxSize): "the limit is",
	} {
		if _, err := replay.Open([]byte(file)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, not %q", err, cause)
		}
	}
}

func FuzzReplay(f *testing.F) {
	s := swarm(f, 1, 5, clean)
	s.Run(300 * ms)
	s.Crash()
	s.restore(room.DropLastTick, false)
	s.Run(time.Second)
	f.Add(s.recorded())
	f.Fuzz(func(t *testing.T, file []byte) {
		r, err := replay.Open(file)
		if err != nil {
			return
		}
		for _, step := range []uint32{r.Steps(), 0, r.Steps() / 2, r.Steps() + 1} {
			if view, err := r.View(step); err == nil && view.Step > r.Steps() || r.Roster(step).StepRate < 1 {
				t.Fatalf("step %d of %d has no step rate, or a view from after the end", step, r.Steps())
			}
			r.Events(0, step)
		}
	})
}
