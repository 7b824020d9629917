package session

import (
	"time"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/netcode"
	"github.com/sortie/sortie/protocol/play"
)

// turns is the player's side of a turn-based match, where nothing is predicted
// and the link is quiet between moves.
type turns struct {
	viewAt time.Duration
	// thinkAt is when a bot is next asked, unless it awaits the reply to a request.
	thinkAt time.Duration
	awaited uint64
}

func (s *Session) takingTurns() bool {
	return s.roster != nil && s.roster.TurnBased && s.roster.Phase == play.Playing && int64(s.predictor.match) == s.roster.Match
}

// stepsSinceView returns how far a turn-based match's clock has run since its view.
func (s *Session) stepsSinceView(now time.Duration) float64 {
	if !s.takingTurns() {
		return 0
	}
	return (now - s.turns.viewAt + s.stats.RTT/2).Seconds() * float64(s.roster.StepRate)
}

func (s *Session) thinkDeadline() time.Duration {
	if s.Bot == nil || !s.takingTurns() || s.roster.Seat == game.Spectator || s.turns.awaited != 0 {
		return netcode.Never
	}
	return s.turns.thinkAt
}

// think asks the bot for a command, once a step.
func (s *Session) think(now time.Duration) {
	if now < s.thinkDeadline() {
		return
	}
	s.turns.thinkAt = now + s.timeOf(1)
	if _, command := s.Bot.Play(game.Sight{View: &s.history.newest.View, Seat: int(s.roster.Seat)}); command != "" {
		s.turns.awaited, _ = s.Request(play.Request{Action: play.ActionCommand, Text: command}) // if refused, it tries again
	}
}
