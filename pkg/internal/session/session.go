// Package session is a player's end of a room link as a state machine: the
// reliable messages, the views, the prediction clock and the inputs. Like the
// room's engine it does no I/O, so real clients and simulated ones share it.
package session

import (
	"errors"
	"io"
	"time"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/netcode"
	"github.com/sortie/sortie/protocol/play"
	"github.com/sortie/sortie/protocol/wire"
)

// MaxRequests is how many requests may wait for the room's acknowledgement.
const MaxRequests = 64

// ErrTooManyRequests is the error for one more.
var ErrTooManyRequests = errors.New("the room has not yet taken your earlier requests")

// Handler takes what a session produces. No method may keep the memory of a
// datagram or a view.
type Handler interface {
	Send(datagram []byte)
	// Reliable takes a *play.Roster, *play.Reply, *play.Notice or *play.Event.
	Reliable(message play.Message)
	Snapshot(match uint32, view *game.View)
	// Rewound reports a new timeline. Unanswered requests will stay so.
	Rewound()
	// Moved reports that the room has gone elsewhere. The caller should send there
	// from now on, and call [Session.Relocate].
	Moved(to play.Moved)
}

// Session is one player's link to one room.
type Session struct {
	// Bot, if set, supplies the inputs and commands.
	Bot game.Bot

	handler  Handler
	client   *netcode.Client
	stream   netcode.Stream
	timeline uint64
	epoch    uint64
	requests uint64
	// urgent says that something should be sent without waiting for the inputs.
	urgent bool

	roster    *play.Roster
	latencies play.Latencies
	history   history
	predictor predictor
	turns     turns
	message   []byte

	heardAt time.Duration
	stats   Stats
}

// Stats is what a session has counted and measured.
type Stats struct {
	netcode.Quality
	// Lead is how far the predicted step is meant to be ahead of the room.
	Lead time.Duration
	// Connections counts the handshakes, and Rewinds the times that the room had
	// lost something which this player had seen.
	Connections, Rewinds int
	Drops                [netcode.Drops]uint64
}

// New returns a session that starts its handshake at the first Flush.
func New(link uint8, key netcode.Key, random io.Reader, handler Handler, now time.Duration) *Session {
	s := &Session{handler: handler, heardAt: now}
	s.client = netcode.NewClient(link, key, &s.stream, random, (*clientHandler)(s))
	return s
}

// Roster returns the newest roster, or nil before the first.
func (s *Session) Roster() *play.Roster { return s.roster }

// Latencies returns each seat's round trip, as last reported.
func (s *Session) Latencies() play.Latencies { return s.latencies }

// Closed returns why the seat ended, or 0.
func (s *Session) Closed() play.Reason { return play.Reason(s.client.Closed()) }

// HeardAt returns when the room last sent anything authentic.
func (s *Session) HeardAt() time.Duration { return s.heardAt }

// Stats returns the figures so far.
func (s *Session) Stats() Stats {
	stats := s.stats
	if s.predicting() {
		stats.Lead = stats.RTT/2 + s.margin()
	}
	return stats
}

// Request queues a request, and returns the id that its reply will carry.
func (s *Session) Request(request play.Request) (uint64, error) {
	if err := request.Validate(); err != nil {
		return 0, &play.Error{Code: play.CodeBadRequest, Message: err.Error()}
	}
	if len(s.stream.Queue) >= MaxRequests {
		return 0, ErrTooManyRequests
	}
	s.requests++
	request.ID, s.urgent = s.requests, true
	s.stream.Write(play.Encode(request))
	return request.ID, nil
}

// Epoch returns the highest epoch that the room is known to have reached.
func (s *Session) Epoch() uint64 { return s.epoch }

// Relocate starts a handshake with the room's copy of the given epoch, unless
// that is lower than one already known. It reports whether it did.
func (s *Session) Relocate(epoch uint64) bool {
	if epoch < s.epoch {
		return false
	}
	s.epoch = epoch
	s.client.Redial()
	return true
}

// Leave says goodbye.
func (s *Session) Leave(now time.Duration) { s.client.Close(now, uint8(play.ReasonLeft)) }

// Receive takes a datagram from the room.
func (s *Session) Receive(arrived time.Duration, datagram []byte) {
	s.sample(arrived) // the steps before its arrival must not know of it
	drop := s.client.Receive(arrived, datagram)
	if s.stats.Drops[drop]++; drop != netcode.Accepted {
		return
	}
	s.heardAt = arrived
	conn := s.client.Conn()
	if conn == nil {
		return
	}
	s.stats.Quality = conn.Quality()
	s.stream.Release(conn.Committed())
	for message, end, ok := conn.Read(); ok; message, end, ok = conn.Read() {
		s.stream.Committed = end
		s.receiveReliable(message)
	}
}

func (s *Session) receiveReliable(data []byte) {
	var message play.Message
	switch play.KindOf(data) {
	case play.KindRoster:
		message = new(play.Roster)
	case play.KindReply:
		message = new(play.Reply)
	case play.KindNotice:
		message = new(play.Notice)
	case play.KindEvent:
		message = new(play.Event)
	default:
		return
	}
	if play.Decode(data, message) != nil {
		s.stats.Drops[netcode.DropMalformed]++
		return
	}
	switch m := message.(type) {
	case *play.Roster:
		s.roster = m
	case *play.Reply:
		if m.ID == s.turns.awaited {
			s.turns.awaited = 0
		}
	}
	s.handler.Reliable(message)
}

// Flush sends what is due. During a match, acks wait to ride with the inputs.
func (s *Session) Flush(now time.Duration) {
	s.sample(now)
	s.think(now)
	conn, inputsDue := s.client.Conn(), now >= s.inputsDeadline()
	if conn != nil && s.inMatch() && !inputsDue && !s.urgent && now < s.client.Deadline() {
		return
	}
	if conn != nil && (inputsDue || s.urgent && s.inMatch()) {
		conn.Send(s.inputsMessage(now))
	}
	s.urgent = false
	s.client.Flush(now)
}

// Deadline returns when Flush is next due, if nothing else happens before.
func (s *Session) Deadline() time.Duration {
	return min(s.client.Deadline(), s.inputsDeadline(), s.thinkDeadline())
}

// clientHandler keeps the methods that netcode calls out of Session's API.
type clientHandler Session

func (h *clientHandler) Greeting() []byte {
	hello := play.Hello{Timeline: h.timeline, Received: h.stream.Committed, Released: h.stream.Released}
	if view := h.history.newest; view != nil {
		hello.Match, hello.Step = uint64(view.match), uint64(view.Step)
	}
	return hello.Encode()
}

func (h *clientHandler) Welcomed(reply []byte) bool {
	var welcome play.Welcome
	if wire.Unmarshal(reply, &welcome) != nil || welcome.Epoch < h.epoch {
		return false
	}
	if h.timeline != 0 && h.timeline != welcome.Timeline {
		h.stream, h.history, h.turns = netcode.Stream{}, history{}, turns{}
		h.predictor = predictor{held: h.predictor.held}
		h.stats.Rewinds++
		h.handler.Rewound()
	}
	h.timeline, h.epoch, h.urgent = welcome.Timeline, welcome.Epoch, true
	h.history.restart()
	h.predictor.reconnected = true
	h.stats.Connections++
	return true
}

func (h *clientHandler) Message(arrived time.Duration, message []byte) {
	var err error
	switch play.KindOf(message) {
	case play.KindSnapshot:
		err = (*Session)(h).receiveSnapshot(arrived, message)
	case play.KindLatencies:
		h.latencies, err = play.ParseLatencies(message)
	case play.KindMoved:
		var to play.Moved
		if err = play.Decode(message, &to); err == nil && to.Epoch > h.epoch {
			h.handler.Moved(to)
		}
	default:
	}
	if err != nil {
		h.stats.Drops[netcode.DropMalformed]++
	}
}

func (h *clientHandler) Send(datagram []byte) { h.handler.Send(datagram) }
