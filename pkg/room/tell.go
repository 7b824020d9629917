package room

import (
	"fmt"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/protocol/play"
)

// A member is behind with this much waiting for them. What other people can cause
// at will then stops piling up, so that talk can neither cost anybody their seat
// nor swell the checkpoint.
const behindPieces, behindBytes = maxQueuedPieces / 2, 128 << 10

func (m *member) isBehind() bool {
	if len(m.Stream.Queue) >= behindPieces {
		return true
	}
	size := 0
	for _, piece := range m.Stream.Queue {
		size += len(piece.Data)
	}
	return size >= behindBytes
}

// tell writes a message to a seat's stream, after any news of the roster.
func (s *state) tell(seat int, message play.Message) {
	if m := s.Members[seat]; m != nil && !m.Bot {
		s.tellRoster(seat)
		m.Stream.Write(play.Encode(message))
	}
}

// tellNotice tells all who have arrived and are not behind, but for one.
func (s *state) tellNotice(notice play.Notice, except *member) {
	for seat, m := range s.Members {
		if m != nil && m.Arrived && m != except && !m.isBehind() {
			s.tell(seat, notice)
		}
	}
}

// tellEvent is the game's Emit.
func (s *state) tellEvent(event game.Event) {
	if len(event.Args) > game.MaxEventArgs {
		panic(fmt.Sprintf("game %s: an event has %d arguments, and the limit is %d", s.Game, len(event.Args), game.MaxEventArgs))
	}
	message := play.Event{Type: int64(event.Kind), Args: s.eventArgs[:0], Text: sentence(event.Text)}
	for _, arg := range event.Args {
		message.Args = append(message.Args, int64(arg))
	}
	if event.To == game.Everyone {
		if s.PublicEvents++; s.published != nil {
			message.Serial = s.PublicEvents
			s.encoded = message.AppendTo(s.encoded[:0])
			s.published(s.encoded)
		}
	}
	for seat, m := range s.Members {
		if m != nil && hasArrived(m) && (event.To == game.Everyone || event.To == seat && s.isSeat(seat)) {
			m.Events++
			message.Serial = m.Events
			s.tellRoster(seat)
			s.encoded = message.AppendTo(s.encoded[:0])
			m.Stream.Write(s.encoded)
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

// tellRoster writes the roster if it is due. A player who is absent or behind
// needs only the newest, so theirs waits for them, unless it is to open their stream.
func (s *state) tellRoster(seat int) {
	m := s.Members[seat]
	if m == nil || m.Bot || !m.RosterDue || !m.Arrived || !m.Present && m.Stream.Written() > 0 || m.isBehind() {
		return
	}
	m.RosterDue = false
	m.Stream.Write(play.Encode(s.roster(s.seatAt(seat))))
}

func (s *state) roster(recipient int) play.Roster {
	roster := play.Roster{
		Game: s.Game, Options: s.Options, MinSeats: int64(s.info.MinSeats), MaxSeats: int64(s.info.MaxSeats),
		StepRate: int64(s.info.StepRate), TurnBased: s.info.TurnBased, Phase: s.phase(), StartsIn: int64(s.StartsIn),
		Seat: int64(recipient), Match: int64(s.Match), Result: s.Result,
	}
	owner := s.owner()
	for place, m := range s.Members {
		switch {
		case m == nil:
		case !s.isSeat(place):
			roster.Spectators++
		default:
			roster.Seats = append(roster.Seats, play.Seat{
				Seat: int64(place), Name: m.Player.Name, Ready: m.Ready, Owner: m == owner, Present: m.Present, Bot: m.Bot,
			})
		}
	}
	return roster
}
