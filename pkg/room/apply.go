package room

import (
	"fmt"
	"slices"
	"time"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/netcode"
	"github.com/sortie/sortie/protocol/play"
	"github.com/sortie/sortie/protocol/wire"
)

const (
	// arrivalTimeout frees a seat whose player never connects.
	arrivalTimeout = 10 * time.Second
	// maxQueuedPieces is how much may wait for one player before they lose their
	// seat: at least 4,096 messages, and at most 4 MiB.
	maxQueuedPieces = 4096
	// maxStepsAtOnce is more than a sleeping room ever has to make up.
	maxStepsAtOnce = 1 << 14
)

// apply carries out one record's operations. What it does depends on nothing
// but them and the state.
func (s *state) apply(ops []byte) error {
	for len(ops) > 0 {
		o, rest, ok := nextOp(ops)
		if !ok || o.seat >= s.info.MaxSeats+MaxSpectators {
			return fmt.Errorf("journal record %d holds an operation that this version does not know", s.Records)
		}
		if err := s.applyOp(o); err != nil {
			return fmt.Errorf("journal record %d: %w", s.Records, err)
		}
		ops = rest
	}
	for seat, m := range s.Members {
		if m != nil && len(m.Stream.Queue) > maxQueuedPieces {
			s.remove(seat, play.ReasonTooSlow)
		}
	}
	for seat := range s.Members {
		s.tellRoster(seat)
	}
	s.Records++
	return nil
}

func (s *state) applyOp(o op) error {
	for o.seat >= len(s.Members) {
		s.Members = append(s.Members, nil)
	}
	m := s.Members[o.seat]
	switch {
	case o.kind == opAdmit:
		return s.admit(o.seat, o.data)
	case o.kind == opSteps:
		s.step(min(o.number, maxStepsAtOnce))
	case o.kind == opCountdown:
		s.StartsIn = uint32(o.number)
		s.rosterChanged()
	case o.kind == opStart:
		return s.startUnasked(o.data)
	case o.kind == opStop && s.Playing:
		s.stopMatch()
	case m == nil: // an earlier operation of this record freed the seat
	case m.Bot && m.Since == s.Records: // and another gave it to a bot
	case o.kind == opRemove:
		s.remove(o.seat, play.Reason(o.number))
	case o.kind == opPresence:
		s.setPresent(o.seat, o.number == 1)
	case o.kind == opWait:
		s.wait(o.seat, time.Duration(o.number))
	case o.kind == opTimeline:
		m.Timeline, m.Stream, m.RosterDue = o.number, netcode.Stream{}, true
	case o.kind == opRelease:
		m.Stream.Release(o.number)
	case o.kind == opRequest:
		m.Stream.Committed = o.number
		return s.answer(o.seat, o.data)
	case o.kind == opInput:
		m.Input = game.Input(o.number)
	}
	return nil
}

func (s *state) admit(seat int, data []byte) error {
	m := &member{Since: s.Records}
	if err := wire.Unmarshal(data, &m.admission); err != nil {
		return err
	}
	if old := s.Members[seat]; old != nil && old.Bot {
		s.remove(seat, play.ReasonReplaced)
	} else if old != nil {
		s.setPresent(seat, false)
		s.depart(old, play.ReasonReplaced)
		m.Since, m.Arrived, m.Ready, m.Kicked = old.Since, old.Arrived, old.Ready, old.Kicked
	}
	s.Members[seat], s.LastLink = m, m.Link
	s.rosterChanged()
	return nil
}

func (s *state) depart(m *member, why play.Reason) {
	if len(s.Departures) >= maxDepartures {
		s.Departures = slices.Delete(s.Departures, 0, 1)
	}
	s.Departures = append(s.Departures, departure{Link: m.Link, Key: m.Key, Reason: why})
}

func (s *state) remove(seat int, why play.Reason) {
	m := s.Members[seat]
	s.Members[seat] = nil
	if !m.Bot {
		s.depart(m, why)
	}
	s.rosterChanged()
	if !s.isSeat(seat) {
		return
	}
	if m.Arrived {
		s.tellNotice(play.Notice{Topic: play.TopicLeft, Name: m.Player.Name}, nil)
		s.reportPresence(seat)
	}
	if s.Playing && s.count(hasArrived) == 0 {
		s.stopMatch()
	}
	if s.count(isPerson) == 0 { // bots do not keep a room
		clear(s.seats())
	}
}

func (s *state) setPresent(seat int, present bool) {
	m := s.Members[seat]
	if m.Present == present {
		return
	}
	topic := play.TopicAway
	switch {
	case present && m.Arrived:
		topic = play.TopicBack
	case present:
		topic = play.TopicJoined
	}
	m.Present, m.Arrived, m.AbsentFor, m.Input = present, true, 0, 0
	if s.rosterChanged(); s.isSeat(seat) {
		s.tellNotice(play.Notice{Topic: topic, Name: m.Player.Name}, m)
		s.reportPresence(seat)
	}
}

// wait counts time towards the end of an absent player's claim on their seat.
func (s *state) wait(seat int, elapsed time.Duration) {
	m, limit := s.Members[seat], s.Grace
	if !m.Arrived {
		limit = min(limit, arrivalTimeout)
	}
	if m.AbsentFor += elapsed; m.AbsentFor >= limit {
		s.remove(seat, play.ReasonExpired)
	}
}
