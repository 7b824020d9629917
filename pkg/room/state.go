package room

import (
	"slices"
	"time"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/netcode"
	"github.com/sortie/sortie/protocol/play"
)

// maxDepartures is how many ended seats are remembered, to tell a player who
// missed the goodbye.
const maxDepartures = 32

// state is all of a room that survives a crash. Only apply changes it. Its
// exported fields are the checkpoint, so their keys never change their meaning.
type state struct {
	ID        string            `msgpack:"id"`
	Game      string            `msgpack:"game"`
	Options   map[string]string `msgpack:"options"`
	Files     map[string][]byte `msgpack:"files"`
	Grace     time.Duration     `msgpack:"grace"`
	Countdown time.Duration     `msgpack:"countdown"`
	// StartsIn is the seconds left of a countdown, as players were last told.
	StartsIn uint32 `msgpack:"starts_in"`
	// Records counts the journal records applied, and is the next one's serial.
	Records uint64 `msgpack:"records"`

	// Members is by place, and nil where that is vacant. The first places are the
	// seats, and any after them are spectators'.
	Members    []*member   `msgpack:"members"`
	Departures []departure `msgpack:"departures"`
	LastLink   uint8       `msgpack:"last_link"`

	// Match counts the matches started. The rest is about the last of them.
	Match   uint32 `msgpack:"match"`
	MatchID string `msgpack:"match_id"`
	Playing bool   `msgpack:"playing"`
	Step    uint32 `msgpack:"step"`
	// PublicEvents counts the events for everyone, to number them in the replay.
	PublicEvents uint64 `msgpack:"public_events"`
	// Entrants holds, by seat, the last player to have played there.
	Entrants []Player     `msgpack:"entrants"`
	Result   *play.Result `msgpack:"result"`
	// Saved is the game's own save. It is set only inside a checkpoint.
	Saved []byte `msgpack:"saved"`

	game     game.Game
	info     game.Info
	match    game.Match // kept after its end, for its final view
	emit     game.Emit
	finished func(Result)
	// published, if set, takes each event that is for everyone.
	published func(message []byte)
	inputs    []game.Input
	eventArgs [game.MaxEventArgs]int64
	encoded   []byte
	// revision counts changes to the roster, and changes those to the match.
	revision, changes uint64
}

// admission is what the journal records of one.
type admission struct {
	Player   Player      `msgpack:"player"`
	Link     uint8       `msgpack:"link"`
	Key      netcode.Key `msgpack:"key"`
	Timeline uint64      `msgpack:"timeline"`
}

// member is a player or spectator under one admission, or a bot with none.
type member struct {
	admission `msgpack:",inline"`
	Bot       bool `msgpack:"bot"`
	// Since is the record that first seated them. The earliest owns the room.
	Since uint64 `msgpack:"since"`
	// Arrived says that they have ever connected.
	Arrived   bool          `msgpack:"arrived"`
	Present   bool          `msgpack:"present"`
	AbsentFor time.Duration `msgpack:"absent_for"`
	Ready     bool          `msgpack:"ready"`
	// Input is what their seat does at each step, until the journal says otherwise.
	Input  game.Input     `msgpack:"input"`
	Stream netcode.Stream `msgpack:"stream"`
	// Events counts the events written to the stream.
	Events uint64 `msgpack:"events"`
	// RosterDue says that the roster has changed since it was last written.
	RosterDue bool `msgpack:"roster_due"`
	// Kicked lists those whom they have put out, as the room's owner.
	Kicked []Player `msgpack:"kicked,omitempty"`
}

// departure is an admission that has ended.
type departure struct {
	Link   uint8       `msgpack:"link"`
	Key    netcode.Key `msgpack:"key"`
	Reason play.Reason `msgpack:"reason"`
}

// attach sets up what a checkpoint does not hold.
func (s *state) attach(g game.Game, finished func(Result)) {
	s.game, s.info, s.finished, s.emit = g, g.Info(), finished, s.tellEvent
	s.inputs = make([]game.Input, s.info.MaxSeats)
}

// presence is the seat as the game knows it: vacant until its player arrives.
func (m *member) presence() game.Presence {
	switch {
	case m == nil || !m.Arrived:
		return game.Vacant
	case m.Present:
		return game.Present
	default:
		return game.Absent
	}
}

func (s *state) seats() []*member      { return s.Members[:s.info.MaxSeats] }
func (s *state) isSeat(place int) bool { return place < s.info.MaxSeats }

// seatAt returns a place as the game knows it.
func (s *state) seatAt(place int) int {
	if s.isSeat(place) {
		return place
	}
	return game.Spectator
}

func (s *state) placeOf(playerID string) int {
	return slices.IndexFunc(s.Members, func(m *member) bool { return m != nil && !m.Bot && m.Player.ID == playerID })
}

// count returns how many seats hold a member who passes a test.
func (s *state) count(passes func(*member) bool) (n int) {
	for _, m := range s.seats() {
		if m != nil && passes(m) {
			n++
		}
	}
	return n
}

func isSeated(*member) bool     { return true }
func isBot(m *member) bool      { return m.Bot }
func isPerson(m *member) bool   { return !m.Bot }
func isPresent(m *member) bool  { return m.Present && !m.Bot }
func hasArrived(m *member) bool { return m.Arrived && !m.Bot }
func isReady(m *member) bool    { return m.Ready }

// owner returns the person who has been seated longest.
func (s *state) owner() (owner *member) {
	for _, m := range s.seats() {
		if m != nil && !m.Bot && (owner == nil || m.Since < owner.Since) {
			owner = m
		}
	}
	return owner
}

// phase follows from the seats, so no sequence of changes can leave it wrong.
func (s *state) phase() play.Phase {
	switch seated := s.count(isSeated); {
	case s.Playing:
		return play.Playing
	case seated == 0:
		return play.Empty
	case seated >= s.info.MinSeats && s.count(isReady) == seated:
		return play.Ready
	case seated == s.info.MaxSeats:
		return play.Full
	default:
		return play.Waiting
	}
}

func (s *state) departure(link uint8) (departure, bool) {
	for _, gone := range s.Departures {
		if gone.Link == link {
			return gone, true
		}
	}
	return departure{}, false
}

// freeLink returns the next link number that is neither in use nor remembered.
func (s *state) freeLink() uint8 {
	for link := s.LastLink + 1; ; link++ {
		_, remembered := s.departure(link)
		if !remembered && !slices.ContainsFunc(s.Members, func(m *member) bool { return m != nil && m.Link == link }) {
			return link
		}
	}
}
