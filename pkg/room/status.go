package room

import (
	"time"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/netcode"
	"github.com/sortie/sortie/protocol/play"
)

// traffic counts what this process has seen of the socket.
type traffic struct {
	packetsIn, packetsOut, bytesIn, bytesOut uint64
	drops                                    [netcode.Drops]uint64
	badMessages, futureInputs                uint64
}

// Status is a room as an operator sees it.
type Status struct {
	Phase play.Phase
	// Paused says that a restored room, or a match, is waiting for its players.
	Paused bool
	// Step is that of the match under way, or of the last one.
	Step     uint32
	MaxSeats int
	// Seats lists those that are taken.
	Seats      []SeatStatus
	Spectators []Player
	// Drops counts what was ignored, by reason. It and the traffic, which leaves
	// out IP and UDP headers, count from the last restore.
	Drops                                    map[string]uint64
	PacketsIn, PacketsOut, BytesIn, BytesOut uint64
}

// SeatStatus is a taken seat.
type SeatStatus struct {
	Seat int
	Player
	// Presence is Absent also for a player who has yet to arrive.
	Presence     game.Presence
	Ready, Owner bool
	// Bot marks a seat that the room itself plays. Its Player has no ID.
	Bot bool
	// RTT, ResendTimer and Loss are zero with no connection.
	RTT, ResendTimer time.Duration
	Loss             float64
}

// Revision changes whenever the phase, the seats, or their presence or readiness do.
func (r *Room) Revision() uint64 { return r.state.revision }

// Status describes the room now.
func (r *Room) Status() Status {
	s, t := r.state, &r.traffic
	status := Status{
		Phase: s.phase(), Paused: r.pause != nil || s.Playing && !r.clock.running, Step: s.Step, MaxSeats: s.info.MaxSeats,
		Drops:     map[string]uint64{"bad_message": t.badMessages, "future_input": t.futureInputs},
		PacketsIn: t.packetsIn, PacketsOut: t.packetsOut, BytesIn: t.bytesIn, BytesOut: t.bytesOut,
	}
	for drop := netcode.Accepted + 1; drop < netcode.Drops; drop++ {
		status.Drops[drop.String()] = t.drops[drop]
	}
	owner := s.owner()
	for seat, m := range s.Members {
		if m == nil {
			continue
		}
		if !s.isSeat(seat) {
			status.Spectators = append(status.Spectators, m.Player)
			continue
		}
		taken := SeatStatus{Seat: seat, Player: m.Player, Presence: game.Absent, Ready: m.Ready, Owner: m == owner, Bot: m.Bot}
		if m.Present {
			taken.Presence = game.Present
		}
		if l := r.links[seat]; l != nil && l.peer.Conn() != nil {
			quality := l.peer.Conn().Quality()
			if taken.ResendTimer, taken.Loss = quality.ResendTimer, quality.Loss(); quality.Measured {
				taken.RTT = quality.RTT
			}
		}
		status.Seats = append(status.Seats, taken)
	}
	return status
}
