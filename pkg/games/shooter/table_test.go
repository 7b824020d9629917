package shooter

import (
	"slices"
	"testing"

	"github.com/sortie/sortie/pkg/game"
)

// fataler is what *testing.T and *rapid.T have in common.
type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

// table is a match with the views, inputs and events that it has had.
type table struct {
	*match
	// views[s] is the view at step s, and inputs[s] made step s+1.
	views  []*game.View
	inputs [][Seats]game.Input
	events []game.Event
	bots   []game.Bot
	// lag is the age in steps of the newest view that a player may have.
	lag int
}

func newTable(t fataler, seed uint64, players int, swarm string) *table {
	t.Helper()
	seats := make([]game.Presence, Seats)
	tb := new(table)
	for seat := range players {
		seats[seat] = game.Present
		tb.bots = append(tb.bots, Game{}.NewBot(seed*Seats+uint64(seat)))
	}
	started, err := Game{}.Start(game.Setup{Seed: seed, Options: game.Options{"swarm": swarm}, Seats: seats})
	if err != nil {
		t.Fatalf("%v", err)
	}
	tb.match = started.(*match)
	tb.views = []*game.View{viewOf(tb.match)}
	return tb
}

func viewOf(m *match) *game.View {
	view := &game.View{Step: m.step}
	m.View(0, view)
	return view
}

func ignore(game.Event) {}

// play makes one step with the given inputs for the first seats.
func (tb *table) play(inputs ...game.Input) {
	var all [Seats]game.Input
	copy(all[:], inputs)
	tb.Step(all[:], func(event game.Event) {
		event.Args = slices.Clone(event.Args)
		tb.events = append(tb.events, event)
	})
	tb.inputs, tb.views = append(tb.inputs, all), append(tb.views, viewOf(tb.match))
}

// sightAt is what a seat knows as it predicts a step: a view that was sent lag
// steps before or more, and its own inputs since.
func (tb *table) sightAt(seat, step int) game.Sight {
	from := max(step-tb.lag, 0) / stepsPerView * stepsPerView
	sight := game.Sight{View: tb.views[from], Seat: seat}
	for _, inputs := range tb.inputs[from:step] {
		sight.Pending = append(sight.Pending, inputs[seat])
	}
	return sight
}

func (tb *table) sight(seat int) game.Sight { return tb.sightAt(seat, int(tb.step)) }

func (tb *table) playBots() {
	var inputs [Seats]game.Input
	for seat, b := range tb.bots {
		inputs[seat], _ = b.Play(tb.sight(seat))
	}
	tb.play(inputs[:]...)
}

func (tb *table) ended() bool {
	_, ended := tb.Result()
	return ended
}

// finish plays until the match ends.
func (tb *table) finish(t *testing.T, step func()) game.Result {
	t.Helper()
	for !tb.ended() {
		if step(); tb.step > 10*60*stepRate {
			t.Fatal("the match has not ended in ten minutes")
		}
	}
	result, _ := tb.Result()
	return result
}

// quiet returns a match in which nothing comes unless the test sends it, with
// the ships' first shields gone.
func quiet(t fataler, players int) *table {
	t.Helper()
	tb := newTable(t, 1, players, "0")
	tb.orders = []order{{at: game.MaxSteps, kind: KindDrone}}
	tb.idle(entrySteps + stepsPerView)
	return tb
}

func (tb *table) idle(steps int) {
	for range steps {
		tb.play()
	}
}

// send has an enemy announced in the next step.
func (tb *table) send(o order) { tb.orders = slices.Insert(tb.orders, 0, o) }

func (tb *table) eventsOf(kind uint8) (args [][]int32) {
	for _, event := range tb.events {
		if event.Kind == kind {
			args = append(args, event.Args)
		}
	}
	return args
}

func thingsIn(view *game.View) (things []thing) {
	for i := range view.Len() {
		var t thing
		if t.read(view.At(i)) {
			things = append(things, t)
		}
	}
	return things
}
