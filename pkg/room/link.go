package room

import (
	"cmp"
	"time"

	"github.com/sortie/sortie/pkg/netcode"
	"github.com/sortie/sortie/protocol/play"
	"github.com/sortie/sortie/protocol/wire"
)

const (
	// A player is absent after this much silence, plus their round trip.
	silenceInMatch, silenceOutsideMatch = 1500 * time.Millisecond, 5 * time.Second
	// Each request spends this much of an allowance that refills in real time and
	// holds requestBurst: 20 commands or 2 other requests a second. Those past
	// it wait, unacknowledged, so none is lost.
	commandCost, requestCost = 50 * time.Millisecond, 500 * time.Millisecond
	requestBurst             = 10 * time.Second
	// crowdCost is what a spectator's request also spends of an allowance that all
	// of them share, since the players' lines must carry whatever they say.
	crowdCost = 200 * time.Millisecond
	// maxMessagesPerTick is how many of one link's unreliable messages are parsed
	// between ticks: four seconds' worth. One datagram could hold hundreds.
	maxMessagesPerTick = 128
	// latencyInterval is the time between reports of every seat's round trip.
	latencyInterval = time.Second
)

// link is the half of a seat that a crash loses. It turns what its player sends
// into operations for the journal, and is its peer's handler.
type link struct {
	room   *Room
	seat   int
	member *member
	peer   *netcode.Peer
	inputs inputBuffer
	feed   feed
	gate   gate
	parsed play.Inputs

	// countedUntil is how far the member's absence has been journalled.
	countedUntil time.Duration
	latencyAt    time.Duration
	messages     int // since the last tick
}

// syncLinks gives each person a link and each bot a pilot, and says goodbye on
// the links of those who have gone.
func (r *Room) syncLinks(now time.Duration) {
	for seat, m := range r.state.Members {
		if seat == len(r.links) {
			r.links = append(r.links, nil)
		}
		l := r.links[seat]
		if l != nil && l.member != m {
			gone, _ := r.state.departure(l.member.Link)
			l.peer.Close(now, uint8(cmp.Or(gone.Reason, play.ReasonClosed)))
			l.feed.forget(&r.views)
			l = nil
		}
		if l == nil && m != nil && !m.Bot {
			l = &link{room: r, seat: seat, member: m, countedUntil: now}
			l.peer = netcode.NewPeer(m.Link, m.Key, &m.Stream, r.random, l)
		}
		r.links[seat] = l
	}
	r.syncPilots()
}

// Greet starts a new timeline for a player who has seen more than the room
// remembers. That catches a loss which the host could not know of.
func (l *link) Greet(greeting []byte) ([]byte, bool) {
	var hello play.Hello
	if wire.Unmarshal(greeting, &hello) != nil {
		return nil, false
	}
	r, s, m := l.room, l.room.state, l.member
	ahead := hello.Received > m.Stream.Written() || hello.Released > m.Stream.Committed ||
		hello.Match > uint64(s.Match) || hello.Match == uint64(s.Match) && hello.Step > uint64(s.Step)
	if hello.Timeline == m.Timeline && ahead && !r.ended() {
		l.peer.Forget()
		r.batch.add(op{kind: opTimeline, seat: l.seat, number: r.newTimeline()})
		r.commit(r.tickedAt)
	}
	return play.Welcome{Timeline: m.Timeline, Epoch: r.epoch}.Encode(), true
}

// Connected starts the new connection's snapshots from nothing.
func (l *link) Connected() {
	l.feed.forget(&l.room.views)
	l.feed, l.gate, l.inputs.newest = feed{unacked: make([]sentView, 0, viewsInHand)}, gate{}, 0
}

// Message takes a player's inputs.
func (l *link) Message(arrived time.Duration, message []byte) {
	r, in := l.room, &l.parsed
	if play.KindOf(message) != play.KindInputs {
		return
	}
	if l.messages++; l.messages > maxMessagesPerTick {
		r.traffic.drops[netcode.DropTooFast]++
		return
	}
	if in.Parse(message) != nil {
		r.traffic.badMessages++
		return
	}
	l.feed.acknowledge(&r.views, in.Snapshot)
	if !r.state.Playing || in.Match != r.state.Match || len(in.Buttons) == 0 {
		return
	}
	if l.inputs.add(r.state, in) {
		r.traffic.futureInputs++
	}
	if r.clock.running {
		l.inputs.time(in.Step, r.clock.timeOf(in.Step)-arrived)
	}
}

// Send passes a datagram to the host.
func (l *link) Send(to netcode.Path, datagram []byte) { l.room.send(to, datagram) }

// awaitsHandshake reports whether a player is likely to be connecting just now.
// A spectator waits for the ticks.
func (l *link) awaitsHandshake() bool {
	return l.room.state.isSeat(l.seat) && l.peer.Conn() == nil && (l.member.AbsentFor < arrivalTimeout || l.peer.Handshaking())
}

// journalPresence notes that a player has come, gone, or stayed away for longer.
// When a restored match resumes, those who are not back go at once.
func (l *link) journalPresence(now time.Duration, resuming bool) {
	r, m, conn := l.room, l.member, l.peer.Conn()
	patience := silenceOutsideMatch
	if r.state.Playing && !r.state.info.TurnBased {
		patience = silenceInMatch
	}
	heard := conn != nil && now-l.peer.HeardAt() <= patience+conn.Quality().RTT
	excused := r.pause != nil || now-r.awakeSince <= patience && (!resuming || patience != silenceInMatch)
	l.countedUntil = max(l.countedUntil, r.awakeSince)
	switch {
	case l.peer.Left():
		r.batch.add(op{kind: opRemove, seat: l.seat, number: uint64(play.ReasonLeft)})
	case heard && !m.Present:
		r.batch.add(op{kind: opPresence, seat: l.seat, number: 1})
	case !heard && m.Present && !excused:
		r.batch.add(op{kind: opPresence, seat: l.seat})
		l.countedUntil, l.inputs = now, inputBuffer{}
	case !m.Present && r.pause == nil && now-l.countedUntil >= heartbeat:
		r.batch.add(op{kind: opWait, seat: l.seat, number: uint64(now - l.countedUntil)})
		l.countedUntil = now
	}
}

func (l *link) journalRequests(now time.Duration) {
	r, conn := l.room, l.peer.Conn()
	spentUntil, watching := &r.spentUntil[l.seat], !r.state.isSeat(l.seat)
	for conn != nil && *spentUntil-now < requestBurst && (!watching || r.crowdSpentUntil-now < requestBurst) {
		message, end, ok := conn.Read()
		if !ok {
			return
		}
		accepted, cost := r.accept(message), requestCost
		if accepted.Request.Action == play.ActionCommand {
			cost = commandCost
		}
		*spentUntil = max(*spentUntil, now) + cost
		if watching {
			r.crowdSpentUntil = max(r.crowdSpentUntil, now) + crowdCost
		}
		r.batch.add(op{kind: opRequest, seat: l.seat, number: end, data: mustMarshal(accepted)})
	}
}

// accept decodes a request, and settles what about it a replay could not.
func (r *Room) accept(message []byte) acceptedRequest {
	var request play.Request
	if err := play.Decode(message, &request); err != nil {
		r.traffic.badMessages++
		return acceptedRequest{Request: play.Request{ID: request.ID}, Refusal: refuse(play.CodeBadRequest, "%v", err)}
	}
	accepted := acceptedRequest{Request: request}
	switch {
	case request.Action != play.ActionStart:
	case r.draining:
		accepted.Refusal = errDraining
	default:
		r.drawMatch(&accepted)
	}
	return accepted
}

func (l *link) journalRelease() {
	if conn := l.peer.Conn(); conn != nil && conn.Committed() > l.member.Stream.Released {
		l.room.batch.add(op{kind: opRelease, seat: l.seat, number: conn.Committed()})
	}
}

// flush sends the player all that is due. Latencies never cause a packet.
func (l *link) flush(now time.Duration) {
	l.messages = 0
	if conn := l.peer.Conn(); l.peer.Reachable() {
		sent := l.sendSnapshot(now, conn)
		if l.room.state.info.TurnBased {
			l.moveGate(sent)
			conn.Hold(l.gate.passed, l.gate.covered)
		}
		if now >= l.latencyAt && (sent || conn.OwesAck()) && conn.Quality().Measured {
			l.latencyAt = now + latencyInterval
			l.room.sendLatencies(conn)
		}
	}
	l.peer.Flush(now)
}

func (r *Room) sendLatencies(conn *netcode.Conn) {
	var latencies [play.MaxSeats]time.Duration
	seats := r.state.info.MaxSeats
	for seat, l := range r.links[:seats] {
		if l != nil && l.peer.Conn() != nil && l.peer.Conn().Quality().Measured {
			latencies[seat] = max(l.peer.Conn().Quality().RTT, time.Millisecond)
		}
	}
	r.views.message = play.Latencies(latencies[:seats]).AppendTo(r.views.message[:0])
	conn.Send(r.views.message)
}
