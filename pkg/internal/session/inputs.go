package session

import (
	"time"

	"github.com/sortie/sortie/pkg/netcode"
	"github.com/sortie/sortie/protocol/play"
)

const (
	// messageRate is how many input messages go out in a second.
	messageRate = 30
	// With no new steps a client in a match keeps that rate, since its packets
	// are what finds a restored room. After eagerFor of silence it slows down.
	eagerFor     = 2 * time.Second
	slowInterval = 250 * time.Millisecond
	// sentMemory is how many steps back a report on an input can be understood.
	sentMemory = 512
)

// sender remembers what became of the input messages.
type sender struct {
	sentAt   time.Duration
	sentStep uint32
	ackDue   bool
	// offsets holds the clock's offset for each message, by its newest step.
	offsets [sentMemory]struct {
		step   uint32
		offset time.Duration
	}
	buttons [play.MaxInputs]uint32
}

func (o *sender) offsetWhenSent(step uint32) (time.Duration, bool) {
	sent := o.offsets[step%sentMemory]
	return sent.offset, step != 0 && sent.step == step
}

func (s *Session) stepsPerMessage() uint32 { return max(1, uint32(s.roster.StepRate/messageRate)) }

// inputsDeadline returns when the next input message is due.
func (s *Session) inputsDeadline() time.Duration {
	p := &s.predictor
	switch {
	case s.client.Conn() == nil:
		return netcode.Never
	case !s.inMatch() && p.sender.ackDue:
		return p.sender.sentAt
	case !s.inMatch():
		return netcode.Never
	case p.sender.sentAt-s.heardAt > eagerFor:
		return p.sender.sentAt + slowInterval
	}
	regular := p.sender.sentAt + time.Second/messageRate
	if !s.predicting() {
		return regular
	}
	next := p.sender.sentStep + s.stepsPerMessage()
	if p.step() >= next {
		return p.clock.at
	}
	// A clock that is being slowed needs a moment longer than this foresees.
	at := p.clock.at + max(s.timeOf(next)-p.clock.time(), time.Millisecond)
	if at > p.snapshotAt+predictFor {
		return regular
	}
	return min(at, regular+time.Second/messageRate)
}

// inputsMessage returns a message with the inputs that the room has yet to use.
func (s *Session) inputsMessage(now time.Duration) []byte {
	p, o := &s.predictor, &s.predictor.sender
	in := play.Inputs{Snapshot: s.history.number(), Match: p.match, Buttons: o.buttons[:0]}
	if s.predicting() {
		in.Step = p.step()
		for _, input := range p.pending[max(0, len(p.pending)-play.MaxInputs):] {
			in.Buttons = append(in.Buttons, uint32(input))
		}
		sent := &o.offsets[in.Step%sentMemory]
		sent.step, sent.offset = in.Step, p.clock.offset
		if in.Step == o.sentStep { // a report could be about either copy
			sent.step = 0
		}
	}
	o.sentAt, o.sentStep, o.ackDue = now, in.Step, false
	s.message = in.AppendTo(s.message[:0])
	return s.message
}
