package shooter

import (
	"github.com/sortie/sortie/pkg/fixed"
	"github.com/sortie/sortie/pkg/game"
)

// thinkSteps is how often a bot chooses its buttons.
const thinkSteps = 6

// headings lists the nine ways to hold the direction buttons.
var headings = [...]game.Input{
	0, InputUp, InputDown, InputLeft, InputRight,
	InputUp | InputLeft, InputUp | InputRight, InputDown | InputLeft, InputDown | InputRight,
}

// bot flies toward a pick-up or into line with an enemy, by the safest way that
// it can find. It knows only what a player's screen shows.
type bot struct {
	dice dice
	eyes eyes
	// heading and hands are the direction buttons that it holds, and the others.
	heading, hands game.Input
	// wait is the number of steps until it next thinks.
	wait int32
	// quarry is the id of the enemy that it is after.
	quarry uint32

	// The rest is scratch memory.
	things, columns []thing
	dangers         []danger
}

// outlook is what a bot thinks from.
type outlook struct {
	rules rules
	now   uint32
	seat  int
	me    pilot
	at    fixed.Vec
}

// Play chooses the input for the step after the predicted one.
func (b *bot) Play(sight game.Sight) (game.Input, string) {
	if b.wait--; b.wait <= 0 {
		r, known := readRules(sight.View)
		if !known {
			return 0, ""
		}
		if readProgress(sight.View).swarm > 0 {
			b.wander()
		} else {
			b.think(sight, &r)
		}
	}
	return b.heading | b.hands, ""
}

// wander is the swarm mode's policy, which is a benchmark's fixed load: steady
// fire, and another direction about four times a second.
func (b *bot) wander() {
	b.wait, b.hands = b.dice.between(10, 20), InputRapid
	for last := b.heading; b.heading == last; {
		b.heading = headings[b.dice.between(1, int32(len(headings)-1))]
	}
}

func (b *bot) think(sight game.Sight, r *rules) {
	b.wait = thinkSteps
	o := outlook{rules: *r, now: sight.Step(), seat: sight.Seat, me: predictPilot(sight, r, sight.Seat, sight.Step())}
	if !o.me.onField(o.now) {
		b.heading, b.hands = 0, 0
		return
	}
	o.at = o.me.at(r, o.now)
	b.things, b.columns = b.things[:0], b.columns[:0]
	var t thing
	for i := range sight.View.Len() {
		switch record := sight.View.At(i); {
		case record.ID >= idBolts && record.ID < idHazards || !t.read(record):
		case t.class() == ClassTerrain:
			b.columns = append(b.columns, t)
		case t.class() == ClassPickup || b.eyes.notice(&t, o.now):
			b.things = append(b.things, t)
		}
	}
	aim := b.chooseGoal(&o)
	b.dodge(&o, b.navigate(&o, aim.goal))
	b.hands = b.chooseFire(&o, &aim) | b.choosePod(&o, &aim)
}
