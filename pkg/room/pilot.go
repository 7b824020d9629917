package room

import (
	"encoding/binary"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/protocol/play"
)

// pilot plays a bot's seat. It gets the view that a person there would, and what
// it does is journalled as a person's is, so it need not be saved or deterministic.
type pilot struct {
	member  *member
	match   uint32
	bot     game.Bot
	pending []game.Input
	// command waits for the end of the steps that it was decided among.
	command string
}

func (r *Room) syncPilots() {
	s := r.state
	for seat, m := range s.seats() {
		switch p := r.pilots[seat]; {
		case m == nil || !m.Bot || !s.Playing:
			r.pilots[seat] = nil
		case p == nil || p.member != m || p.match != s.Match:
			var seed [8]byte
			r.randomBytes(seed[:])
			r.pilots[seat] = &pilot{member: m, match: s.Match, bot: s.game.NewBot(binary.BigEndian.Uint64(seed[:]))}
		}
	}
}

// play returns the bot's input for a step that is about to be journalled.
func (p *pilot) play(r *Room, seat int, step uint32) game.Input {
	s := r.state
	if p.command != "" && s.info.TurnBased {
		return 0
	}
	p.pending = p.pending[:min(len(p.pending), int(step-s.Step-1))]
	input, command := p.bot.Play(game.Sight{View: &r.views.of(s, seat).View, Seat: seat, Pending: p.pending})
	if p.command == "" {
		p.command = command
	}
	if s.info.TurnBased {
		return 0
	}
	p.pending = append(p.pending, input)
	return input
}

func (p *pilot) journalCommand(r *Room, seat int) {
	if p.command != "" {
		request := play.Request{Action: play.ActionCommand, Text: sentence(p.command)}
		r.batch.add(op{kind: opRequest, seat: seat, data: mustMarshal(acceptedRequest{Request: request})})
		p.command = ""
	}
}
