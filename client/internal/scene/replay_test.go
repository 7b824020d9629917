package scene

import (
	"crypto/rand"
	"slices"
	"sort"
	"strings"
	"testing"
	"time"

	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/client/app/view"
	"github.com/sortie/sortie/pkg/game"
)

// recordDuel returns the replay of a short duel, with a shout in it.
func recordDuel(t *testing.T) []byte {
	a := openArena(t, 4)
	c := a.enter("Ada", a.room.Admit)
	c.tap(input.KeyEnter)
	c.reach("Playing")
	for i, command := range []string{"shout", "win"} {
		c.until("some steps", func() bool { return c.probe().step >= 30*uint32(i+1) })
		c.probe().host.Command(command, nil)
	}
	c.reach("Result: Victory")
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.recorded {
		t.Fatal("the replay is not complete")
	}
	return a.replay
}

func TestReplay(t *testing.T) {
	data, games := recordDuel(t), []view.Game{duelGame(4)}
	// watch plays a replay on a clock that only play moves.
	watch := func(data []byte) (c *client, r *replayer, play func(seconds float64, frameRate int)) {
		opened, err := OpenReplay(data, games)
		if err != nil {
			t.Fatal(err)
		}
		c, now := start(t, Config{Replay: opened}), time.Duration(0)
		return c, c.screen.(*replayer), func(seconds float64, frameRate int) {
			for range int(seconds * float64(frameRate)) {
				now += time.Second / time.Duration(frameRate)
				c.Update(now)
				c.Draw(c.picture)
			}
		}
	}
	c, r, play := watch(data)
	press := func(keys ...input.Key) {
		for _, key := range keys {
			c.Handle(input.Event{Kind: input.Press, Key: key})
		}
	}
	expect := func(what string, step float64) {
		t.Helper()
		c.Draw(c.picture)
		if p := c.probe(); r.at < step-0.01 || r.at > step+0.01 || float64(p.step) > max(r.at, 3) || !p.frame.Replay || p.frame.Seat != game.Spectator {
			t.Fatalf("%s: at step %v, showing %d; want %v", what, r.at, p.step, step)
		}
	}
	play(0.1, 30)
	play(0.1, 240)
	expect("any frame rate plays at one speed", 12)
	press(input.KeySpace)
	play(1, 10)
	expect("paused", 12)
	c.look("replay")
	press(input.PadA, input.PadDown)
	play(0.2, 60)
	expect("at half speed", 18)
	press(input.KeyPeriod, input.KeyPeriod)
	expect("two steps on", 20)
	press(input.KeySpace, input.KeyUp, input.KeyUp, input.KeyUp)
	if play(8, 10); !slices.Equal(c.probe().events, []string{"shout", "win"}) || r.standings == nil || r.standings.seats[0].Name != "Ada" {
		t.Errorf("at the end the events were %q, and the results %+v", c.probe().events, r.standings)
	}
	c.look("replay-end")
	c.Handle(input.Event{Kind: input.Click, Key: input.MouseLeft, X: timeline.MidX(), Y: timeline.MidY()})
	if expect("a click on the middle", r.end/2); len(c.probe().events) > 0 || r.standings != nil {
		t.Error("what came later outlived a seek")
	}
	press(input.KeyLeft)
	expect("back to the start", 0)
	if press(input.PadB); !c.Done() {
		t.Error("the player cannot leave")
	}

	whole := r.end
	cut := sort.Search(len(data), func(n int) bool {
		opened, err := OpenReplay(data[:n], games)
		return err == nil && opened.file.Steps() > 20
	})
	c, r, play = watch(data[:cut+2])
	if play(8, 10); c.Title() != "Replay (ended)" || r.at == 0 || r.at >= whole || r.standings != nil {
		t.Errorf("a cut-off replay is at step %v of %v, on the screen %q", r.at, whole, c.Title())
	}
	if _, err := OpenReplay(data, nil); err == nil || !strings.Contains(err.Error(), `"duel", which this client does not have`) {
		t.Errorf("a replay of another game gave %v", err)
	}
	if _, err := OpenReplay([]byte(rand.Text()), games); err == nil {
		t.Error("noise opened as a replay")
	}
}
