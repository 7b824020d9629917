package shooter

import "github.com/sortie/sortie/pkg/game"

// fumbleSteps is the most by which a middling player's change of buttons comes late.
const fumbleSteps = 5

// middling models a player of middling skill: a bot that takes 300 ms to react,
// misjudges and overlooks more, and has clumsy fingers. The figures are guesses,
// and were not measured on people.
type middling struct {
	bot
	held game.Input
	// fumbling counts down to the next change of held, and is 0 if none is wanted.
	fumbling int32
}

func newMiddling(seed uint64) game.Bot {
	return &middling{bot: bot{dice: dice(seed), eyes: eyes{seed: seed, reaction: 18, misjudgement: 6, overlooked: 20}}}
}

func (p *middling) Play(sight game.Sight) (game.Input, string) {
	wanted, _ := p.bot.Play(sight)
	if wanted != p.held && p.fumbling == 0 {
		p.fumbling = 1 + p.dice.between(0, fumbleSteps)
	}
	if p.fumbling == 1 {
		p.held = wanted
	}
	p.fumbling = max(p.fumbling-1, 0)
	return p.held, ""
}
