package gametest

import (
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/sortie/sortie/pkg/game"
)

// temper is how the players of one match behave.
type temper uint8

const (
	// orderly players are bots that stay to the end.
	orderly temper = iota
	// unruly players also press any button, send any text and lose their links.
	unruly //nolint:unused // it is all that the others are not, so no code names it
	// restless players also leave and join.
	restless
	// idle players are unruly for a while, and then do nothing.
	idle
	tempers
)

// A trial plays one match in three copies that must stay the same.
type trial struct {
	game    game.Game
	info    game.Info
	options game.Options
	seed    uint64
	temper  temper
	dice    *rand.Rand
	words   *vocabulary

	// match is the one that players see. twin gets the same calls, and restored
	// does too, but is now and then replaced by what Restore makes of its save.
	match, twin, restored game.Match

	step   uint32
	ended  bool
	seats  []seat
	inputs []game.Input
	// shown is a copy of the view that a bot was last given.
	shown game.View
	// call describes the last call on the game, for the report.
	call string
	// stepEvents counts the events that steps have sent to each seat.
	stepEvents []int
	// botsActed is set once a bot has pressed a button or had a command accepted.
	botsActed bool
}

type seat struct {
	presence game.Presence
	// played is set once anybody has had the seat.
	played       bool
	bot, botTwin game.Bot
	view         game.View
}

func newTrial(g game.Game, info game.Info, options game.Options, seed uint64, words *vocabulary) *trial {
	return &trial{
		game: g, info: info, options: options, seed: seed, words: words,
		temper: temper((seed - 1) % uint64(tempers)), dice: rand.New(rand.NewPCG(seed, 0)),
		seats: make([]seat, info.MaxSeats), inputs: make([]game.Input, info.MaxSeats), stepEvents: make([]int, info.MaxSeats),
	}
}

// oneIn is true once in n times.
func (t *trial) oneIn(n int) bool { return t.dice.IntN(n) == 0 }

// play plays the match, and returns the number of rounds that it took.
func (t *trial) play() (rounds int) {
	t.start()
	t.checkRestoreOfRubbish()
	limit := matchRounds
	if t.temper == idle {
		limit = 1 + t.dice.IntN(40)
	}
	for ; rounds < limit && t.running(); rounds++ {
		t.round()
		if t.oneIn(200) {
			t.checkRestoreOfDamage()
		}
	}
	if t.temper == idle {
		rounds += t.idle()
	}
	t.inspect()
	t.restore()
	t.checkRestoreOfDamage()
	if t.temper == orderly && !t.botsActed {
		failf("the bots do not play: none pressed a button or had a command accepted")
	}
	return rounds + 1
}

// running reports whether a room would go on with the match.
func (t *trial) running() bool {
	return !t.ended && slices.ContainsFunc(t.seats, func(s seat) bool { return s.presence != game.Vacant })
}

func (t *trial) start() {
	taken := t.info.MaxSeats
	if t.seed > 1 {
		taken = t.info.MinSeats + t.dice.IntN(t.info.MaxSeats-t.info.MinSeats+1)
	}
	presences := make([]game.Presence, t.info.MaxSeats)
	for i, number := range t.dice.Perm(t.info.MaxSeats)[:taken] {
		presences[number] = game.Present
		if i > 0 && t.temper != orderly && t.oneIn(6) {
			presences[number] = game.Absent
		}
		t.seatPlayer(number, presences[number])
	}
	t.describe("Start with the seats %v", presences)
	for _, m := range []*game.Match{&t.match, &t.twin, &t.restored} {
		var err error
		*m, err = t.game.Start(game.Setup{Seed: t.seed, Options: maps.Clone(t.options), Seats: slices.Clone(presences)})
		if err != nil {
			failf("Start refused a legal setup: %v", err)
		}
	}
	if _, sleeps := t.match.(game.Sleeper); t.info.TurnBased && !sleeps {
		failf("the game is turn-based, but its match is not a game.Sleeper")
	}
	t.compareStates()
	t.restore()
	t.inspect()
}

// round lets each player act, and then makes a step.
func (t *trial) round() {
	for number := range t.seats {
		t.inputs[number] = 0
		if t.running() && t.temper != orderly {
			t.comeAndGo(number)
		}
		if t.running() && t.seats[number].presence == game.Present {
			t.act(number)
		}
	}
	if t.running() {
		t.advance(1)
	}
	if t.oneIn(25) {
		t.restore()
	}
	if t.oneIn(10) {
		t.inspect()
	}
}

// advance makes count steps with the inputs now held, or fewer if the match ends.
func (t *trial) advance(count uint32) {
	var sleep *sleep
	if t.info.TurnBased {
		sleep = t.fallAsleep()
	}
	for ; count > 0 && !t.ended; count-- {
		t.step++
		t.describe("Step with the inputs %#x", t.inputs)
		events, _ := t.apply(func(m game.Match, emit game.Emit) error {
			m.Step(slices.Clone(t.inputs), emit)
			return nil
		})
		t.checkEventRate(events)
		if sleep != nil {
			t.checkAsleep(sleep, events, count == 1)
		}
	}
	t.compareStates()
}

// idle lets time pass with every player doing nothing, and returns what that
// cost, in rounds.
func (t *trial) idle() int {
	const sleepingStepsPerRound = 20
	clear(t.inputs)
	from := t.step
	if t.info.TurnBased {
		t.sleepThrough()
		return int(t.step-from) / sleepingStepsPerRound
	}
	if t.running() {
		t.advance(matchRounds)
	}
	return int(t.step - from)
}
