package player

import (
	"maps"
	"time"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/protocol/play"
)

// RoomState is a room outside its match: who is there, and what they are doing.
type RoomState struct {
	Game    string
	Options game.Options
	Phase   play.Phase
	// StartsIn is the whole seconds left of a countdown to the next match, or 0.
	StartsIn time.Duration
	// Seat is the player's own, or game.Spectator.
	Seat               int
	MinSeats, MaxSeats int
	// Seats lists those that are taken.
	Seats      []SeatState
	Spectators int
	// Match counts the matches started, and Result is that of the last to end.
	Match  int
	Result *Result
	// Reconnecting says that the room has been silent for long enough to notice.
	Reconnecting bool
}

// SeatState is a taken seat.
type SeatState struct {
	Seat              int
	Name              string
	Ready, Owner, Bot bool
	Presence          game.Presence
	// Latency is that player's round trip to the room, refreshed each second.
	// It is 0 while unknown.
	Latency time.Duration
}

// Result is how a match ended.
type Result struct {
	Match int
	Steps uint32
	// Stopped marks a match that was cut short, and has no Seats.
	Stopped bool
	Seats   []SeatResult
}

// SeatResult is one player's part of a [Result].
type SeatResult struct {
	Seat    int
	Name    string
	Outcome game.Outcome
	Score   int64
}

// Changed signals that notices wait, that State has changed in more than its
// latencies, or that a turn-based match has a new Frame. It is for one consumer.
func (r *Room) Changed() <-chan struct{} { return r.changed }

// State returns the room as it last described itself.
func (r *Room) State() RoomState {
	r.mu.Lock()
	defer r.mu.Unlock()
	roster, latencies := r.session.Roster(), r.session.Latencies()
	state := RoomState{
		Game: roster.Game, Options: maps.Clone(roster.Options), Phase: roster.Phase, Seat: int(roster.Seat),
		MinSeats: int(roster.MinSeats), MaxSeats: int(roster.MaxSeats), Match: int(roster.Match),
		Result: resultOf(roster.Result), Reconnecting: r.reconnecting,
		StartsIn: time.Duration(roster.StartsIn) * time.Second, Spectators: int(roster.Spectators),
	}
	for _, seat := range roster.Seats {
		taken := SeatState{Seat: int(seat.Seat), Name: seat.Name, Ready: seat.Ready, Owner: seat.Owner, Bot: seat.Bot, Presence: game.Absent}
		if seat.Present {
			taken.Presence = game.Present
		}
		if taken.Seat < len(latencies) {
			taken.Latency = latencies[taken.Seat]
		}
		state.Seats = append(state.Seats, taken)
	}
	return state
}

func resultOf(sent *play.Result) *Result {
	if sent == nil {
		return nil
	}
	result := &Result{Match: int(sent.Match), Steps: uint32(sent.Steps), Stopped: sent.Stopped}
	for _, score := range sent.Scores {
		result.Seats = append(result.Seats, SeatResult{
			Seat: int(score.Seat), Name: score.Name, Outcome: game.Outcome(score.Outcome), Score: score.Score,
		})
	}
	return result
}

// Stats describes a connection to a room. Its counts are totals since Connect.
type Stats struct {
	// RTT is the round trip, and Lead how far the player's clock aims to be ahead
	// of the room's.
	RTT, Lead time.Duration
	// Loss is the share of recent packets lost, over both directions.
	Loss                         float64
	PacketsSent, PacketsReceived uint64
	// The bytes include IP and UDP headers, and what an imitated line then lost.
	BytesSent, BytesReceived uint64
	Uptime                   time.Duration
	// Resumes counts the handshakes after the first, and Rewinds the times that
	// the room had lost something which this player had seen.
	Resumes, Rewinds int
}

// Stats returns the figures so far.
func (r *Room) Stats() Stats {
	r.mu.Lock()
	defer r.mu.Unlock()
	stats, link := r.traffic, r.session.Stats()
	stats.RTT, stats.Lead, stats.Loss, stats.Uptime = link.RTT, link.Lead, link.Loss(), r.now()
	stats.Resumes, stats.Rewinds = link.Connections-1, link.Rewinds
	return stats
}
