package maze

import (
	"slices"
	"testing"

	"github.com/sortie/sortie/pkg/fixed"
	"github.com/sortie/sortie/pkg/game"
)

// table plays a match by hand.
type table struct {
	*match
	inputs [Seats]game.Input
	bots   [Seats]game.Bot
	events []game.Event
	view   game.View
}

func newTable(t testing.TB, seed uint64, players int, options game.Options) *table {
	t.Helper()
	seats := make([]game.Presence, Seats)
	tb := new(table)
	for seat := range players {
		seats[seat], tb.bots[seat] = game.Present, Game{}.NewBot(seed*Seats+uint64(seat))
	}
	started, err := Game{}.Start(game.Setup{Seed: seed, Options: options, Seats: seats})
	if err != nil {
		t.Fatal(err)
	}
	tb.match = started.(*match)
	return tb
}

// hall starts a hunt in a maze of 9 by 9 whose only inner wall is the line x=6.
func hall(t testing.TB, poses ...Pose) *table {
	t.Helper()
	tb := newTable(t, 1, len(poses), game.Options{"size": "medium"})
	tb.run(readySteps)
	tb.Plan = Plan{Size: 9}
	for c := range tb.Plan.cells {
		if tb.Plan.dig(c, North); c.X != 5 {
			tb.Plan.dig(c, East)
		}
	}
	for seat, pose := range poses {
		tb.Creatures[seat].Pose = pose
	}
	return tb
}

func at(x, z float64, facing Side) Pose {
	return Pose{At: fixed.Vec{X: fixed.Num(x * float64(fixed.One)), Y: fixed.Num(z * float64(fixed.One))}, Heading: facing.heading()}
}

func (tb *table) emit(event game.Event) {
	event.Args = slices.Clone(event.Args)
	tb.events = append(tb.events, event)
}

func (tb *table) run(steps int) {
	for range steps {
		if _, ended := tb.Result(); !ended {
			tb.Step(tb.inputs[:], tb.emit)
		}
	}
}

// fire presses a seat's button for one step.
func (tb *table) fire(seats ...int) {
	for _, seat := range seats {
		tb.inputs[seat] = InputFire
	}
	tb.run(1)
	clear(tb.inputs[:])
}

// look returns a seat's view, until the next call.
func (tb *table) look(seat int) *game.View {
	tb.view.Reset(tb.Now)
	tb.View(seat, &tb.view)
	return &tb.view
}

func (tb *table) scene(seat int) *Scene {
	var s Scene
	s.Read(tb.look(seat))
	return &s
}

// playBots makes one step in which each seat that has a bot is played by it.
func (tb *table) playBots() {
	for seat, bot := range tb.bots {
		if bot != nil && tb.Creatures[seat].Status.Alive() {
			tb.inputs[seat], _ = bot.Play(game.Sight{View: tb.look(seat), Seat: seat})
		}
	}
	tb.run(1)
}

func (tb *table) wantEvents(t *testing.T, want ...game.Event) {
	t.Helper()
	if !slices.EqualFunc(tb.events, want, func(a, b game.Event) bool { return a.To == b.To && a.Kind == b.Kind && slices.Equal(a.Args, b.Args) }) {
		t.Errorf("the events are %v, want %v", tb.events, want)
	}
}

// wantResult plays out the finale, and compares the first seats' results.
func (tb *table) wantResult(t *testing.T, want ...game.SeatResult) {
	t.Helper()
	tb.run(finaleSteps)
	want = append(want, make([]game.SeatResult, Seats-len(want))...)
	if result, ended := tb.Result(); !ended || !slices.Equal(result.Seats, want) {
		t.Errorf("the result is %v, ended %v, want %v", result.Seats, ended, want)
	}
}

func told(to int, kind uint8, seats ...int32) game.Event {
	return game.Event{To: to, Kind: kind, Args: seats}
}
