package room

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/protocol/play"
)

// Result is how a match ended. A match that is stopped or abandoned has none.
type Result struct {
	// MatchID is random, and names the match for good.
	MatchID, RoomID string
	Game            string
	Options         game.Options
	Steps           uint32
	// Duration is the playing time of those steps, without pauses.
	Duration time.Duration
	// Seats lists the last player to have played in each seat. One who moved
	// to another seat is listed only there.
	Seats []SeatResult
}

// SeatResult is one player's part of a [Result].
type SeatResult struct {
	Seat int
	// Player has no ID if the room itself played the seat.
	Player
	Bot     bool
	Outcome game.Outcome
	Score   int64
}

func (s *state) startMatch(id string, seed uint64) error {
	setup := game.Setup{Seed: seed, Options: maps.Clone(s.Options), Files: s.Files, Seats: make([]game.Presence, s.info.MaxSeats)}
	for seat, m := range s.seats() {
		setup.Seats[seat] = m.presence()
	}
	match, err := s.game.Start(setup)
	if err != nil {
		return err
	}
	if _, sleeps := match.(game.Sleeper); s.info.TurnBased && !sleeps {
		return fmt.Errorf("%s is turn-based, but its matches have no Wake method", s.Game)
	}
	s.match, s.MatchID, s.Playing, s.Step, s.StartsIn = match, id, true, 0, 0
	s.Match, s.PublicEvents = s.Match+1, 0
	clear(s.Entrants)
	for seat, m := range s.seats() {
		if m != nil && m.Arrived {
			m.Ready, m.Input, s.Entrants[seat] = m.Bot, 0, m.Player
		}
	}
	s.rosterChanged()
	s.matchChanged()
	return nil
}

func (s *state) step(count uint64) {
	for seat, m := range s.seats() {
		s.inputs[seat] = 0
		if m != nil {
			s.inputs[seat] = m.Input
		}
	}
	for ; count > 0 && s.Playing; count-- {
		eventful := s.Step+1 >= s.wake()
		s.match.Step(s.inputs, s.emit)
		if s.Step++; eventful {
			s.matchChanged()
		}
		if s.Playing && s.Step >= game.MaxSteps {
			s.stopMatch()
		}
	}
}

// wake returns the next step that may change anything: the very next, unless the
// game is turn-based.
func (s *state) wake() uint32 {
	if !s.info.TurnBased {
		return s.Step + 1
	}
	sleeper, sleeps := s.match.(game.Sleeper)
	if !sleeps {
		return s.Step + 1
	}
	if step := sleeper.Wake(); step != 0 {
		return max(step, s.Step+1)
	}
	return game.MaxSteps
}

// reportPresence tells a match under way what has become of a seat.
func (s *state) reportPresence(seat int) {
	if !s.Playing {
		return
	}
	m := s.Members[seat]
	if m != nil {
		if earlier := slices.IndexFunc(s.Entrants, func(p Player) bool { return p.ID == m.Player.ID }); earlier >= 0 && !m.Bot {
			s.Entrants[earlier] = Player{}
		}
		s.Entrants[seat] = m.Player
	}
	s.match.SetPresence(seat, m.presence(), s.emit)
	s.matchChanged()
}

// matchChanged follows each call that may have changed the view or ended the match.
func (s *state) matchChanged() {
	s.changes++
	outcome, ended := s.match.Result()
	if !ended {
		return
	}
	result := Result{
		MatchID: s.MatchID, RoomID: s.ID, Game: s.Game, Options: maps.Clone(s.Options), Steps: s.Step,
		Duration: time.Duration(s.Step) * time.Second / time.Duration(s.info.StepRate),
	}
	var scores []play.Score
	for seat, player := range s.Entrants {
		if player == (Player{}) {
			continue
		}
		own := outcome.Seats[seat]
		result.Seats = append(result.Seats, SeatResult{Seat: seat, Player: player, Bot: player.ID == "", Outcome: own.Outcome, Score: own.Score})
		scores = append(scores, play.Score{Seat: int64(seat), Name: player.Name, Outcome: int64(own.Outcome), Score: own.Score})
	}
	s.endMatch(play.Result{Scores: scores})
	s.finished(result)
}

func (s *state) stopMatch() {
	s.changes++
	s.endMatch(play.Result{Stopped: true})
}

func (s *state) endMatch(result play.Result) {
	result.Match, result.Steps = int64(s.Match), int64(s.Step)
	s.Playing, s.Result = false, &result
	s.rosterChanged()
}

// shows reports whether a place has a view: of the match under way, or the final
// one of a match that its player took part in, or could have watched.
func (s *state) shows(place int) bool {
	m := s.Members[place]
	return s.match != nil && m != nil && m.Arrived && (!s.isSeat(place) || s.Entrants[place].ID == m.Player.ID)
}
