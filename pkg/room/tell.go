package room

import (
	"fmt"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/protocol/play"
)

// tell writes a message to a seat's stream, after any news of the roster.
func (s *state) tell(seat int, message play.Reliable) {
	s.tellRoster(seat)
	s.Members[seat].Stream.Write(play.Encode(message))
}

// tellNotice tells all who have arrived, but for one.
func (s *state) tellNotice(notice play.Notice, except *member) {
	for seat, m := range s.Members {
		if m != nil && m.Arrived && m != except {
			s.tell(seat, notice)
		}
	}
}

// tellEvent is the game's Emit.
func (s *state) tellEvent(event game.Event) {
	if len(event.Args) > game.MaxEventArgs {
		panic(fmt.Sprintf("game %s: an event has %d arguments, and the limit is %d", s.Game, len(event.Args), game.MaxEventArgs))
	}
	message := play.Event{Type: int64(event.Kind), Text: sentence(event.Text)}
	for _, arg := range event.Args {
		message.Args = append(message.Args, int64(arg))
	}
	for seat, m := range s.Members {
		if m != nil && m.Arrived && (event.To == game.Everyone || event.To == seat) {
			m.Events++
			message.Serial = m.Events
			s.tell(seat, message)
		}
	}
}

func (s *state) rosterChanged() {
	s.revision++
	for _, m := range s.Members {
		if m != nil {
			m.RosterDue = true
		}
	}
}

// tellRoster writes the roster if it is due. An absent player needs only the
// newest, so theirs waits for them, unless it is to open their stream.
func (s *state) tellRoster(seat int) {
	m := s.Members[seat]
	if m == nil || !m.RosterDue || !m.Arrived || !m.Present && m.Stream.Written() > 0 {
		return
	}
	roster := play.Roster{
		Game: s.Game, Options: s.Options, MinSeats: int64(s.info.MinSeats), MaxSeats: int64(len(s.Members)),
		StepRate: int64(s.info.StepRate), Phase: s.phase(), Seat: int64(seat), Match: int64(s.Match), Result: s.Result,
	}
	owner := s.owner()
	for at, other := range s.Members {
		if other != nil {
			roster.Seats = append(roster.Seats, play.Seat{
				Seat: int64(at), Name: other.Player.Name, Ready: other.Ready, Owner: other == owner, Present: other.Present,
			})
		}
	}
	m.RosterDue = false
	m.Stream.Write(play.Encode(roster))
}
