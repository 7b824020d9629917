package shooter

import (
	"slices"
	"strings"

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
	// forgets makes it keep only the last second's views.
	forgets bool
}

// newTable starts a match with options of the form KEY=VALUE.
func newTable(t fataler, seed uint64, players int, options ...string) *table {
	t.Helper()
	return tableFor(t, game.Setup{Seed: seed}, players, options...)
}

// onStage starts a match on a stage file, which is given its title.
func onStage(t fataler, players int, text string, options ...string) *table {
	t.Helper()
	setup := game.Setup{Seed: 1, Files: map[string][]byte{optionStage: []byte("title = 'Test'\n" + text)}}
	return tableFor(t, setup, players, append(options, "stage=test.toml")...)
}

func tableFor(t fataler, setup game.Setup, players int, options ...string) *table {
	t.Helper()
	setup.Seats, setup.Options = make([]game.Presence, Seats), game.Options{}
	for _, option := range options {
		key, value, _ := strings.Cut(option, "=")
		setup.Options[key] = value
	}
	tb := new(table)
	for seat := range players {
		setup.Seats[seat] = game.Present
		tb.bots = append(tb.bots, Game{}.NewBot(setup.Seed*Seats+uint64(seat)))
	}
	started, err := Game{}.Start(setup)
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
	view := new(game.View)
	if old := len(tb.views) - stepRate; tb.forgets && old > 0 && tb.views[old] != nil {
		view, tb.views[old] = tb.views[old], nil
	}
	view.Reset(tb.step)
	tb.View(0, view)
	tb.inputs, tb.views = append(tb.inputs, all), append(tb.views, view)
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
func (tb *table) finish(t fataler, step func()) game.Result {
	t.Helper()
	for tb.forgets = true; !tb.ended(); {
		if step(); tb.step > 20*60*stepRate {
			t.Fatalf("the match has not ended in twenty minutes")
		}
	}
	result, _ := tb.Result()
	return result
}

// quiet returns a match in which nothing comes unless the test sends it, with
// the ships' first shields gone.
func quiet(t fataler, players int, options ...string) *table {
	t.Helper()
	tb := onStage(t, players, "[[wave]]\nseconds = 1000", options...)
	tb.idle(introSteps + stepsPerView)
	return tb
}

func (tb *table) idle(steps int) { tb.hold(steps) }

// hold plays some steps with the same inputs.
func (tb *table) hold(steps int, inputs ...game.Input) {
	for range steps {
		tb.play(inputs...)
	}
}

// lane is the height at which seat 0 starts.
const lane = Height / (Seats + 1)

// put announces a squad's enemy, as a stage file would give it, and returns its id.
func (tb *table) put(t fataler, keys string) uint32 {
	t.Helper()
	s, err := parseStage("squad", []byte("title = 'x'\n[[wave]]\nseconds = 1\nsquad = [{"+keys+"}]"))
	if err != nil {
		t.Fatalf("%v", err)
	}
	id := idHazards + tb.issued[rangeHazards]
	tb.send(s.orders[1].squad, 0)
	return id
}

// skipTo jumps to a time in the waves of the match's first stage.
func (tb *table) skipTo(clock uint32) {
	if tb.swarm == 0 {
		tb.begin(ActWaves)
		tb.clock = min(clock, tb.stages[0].steps-1)
		_ = tb.resume()
	}
}

func (tb *table) count(kind Kind) (n int) {
	for _, s := range tb.sprites.All() {
		if s.kind == kind {
			n++
		}
	}
	return n
}

// health returns an enemy's, or 0 if it is gone.
func (tb *table) health(id uint32) int32 {
	if e, there := tb.entity(id); there {
		return tb.healths.Get(e).points
	}
	return 0
}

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
