package session

import (
	"slices"
	"time"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/protocol/play"
)

const (
	// predictFor is how long a client carries on after its last snapshot.
	predictFor = 250 * time.Millisecond
	// maxPending is how many steps a client may be ahead of its view.
	maxPending = 512
	// maxSampled is how many overdue steps get an input of their own. Earlier
	// ones repeat the last, as they will have in the room.
	maxSampled = 16
	// safety is the margin on top of what the reports and the batching call for.
	safety = 3 * time.Millisecond
	// lossWorthCovering is the loss above which the clock leaves time for an
	// input's second copy.
	lossWorthCovering = 0.002
)

// predictor is the player's side of the match under way.
type predictor struct {
	// held is the buttons down now, and tapped all those down since the last step.
	held, tapped game.Input

	match uint32
	// viewStep is the newest view's step, and pending the inputs for those after.
	viewStep   uint32
	pending    []game.Input
	last       game.Input
	snapshotAt time.Duration // when viewStep last advanced

	clock clock
	// set says that the clock has been set for this match, and reconnected that
	// the room may have been restored since.
	set, reconnected bool
	sender           sender
}

func (p *predictor) step() uint32 { return p.viewStep + uint32(len(p.pending)) }

// inMatch reports whether a real-time match is under way. Its first snapshot may
// overtake the roster that says so.
func (s *Session) inMatch() bool {
	return s.roster != nil && !s.roster.TurnBased && (s.roster.Phase == play.Playing || int64(s.predictor.match) > s.roster.Match)
}

func (s *Session) predicting() bool {
	return s.inMatch() && s.predictor.set && int64(s.predictor.match) >= s.roster.Match
}

// timeOf returns a step's match time, rounded up so that it falls within the step.
func (s *Session) timeOf(step uint32) time.Duration {
	rate := time.Duration(s.roster.StepRate)
	return (time.Duration(step)*time.Second + rate - 1) / rate
}

// margin is how early the newest input of a message should arrive: by the age
// of the oldest new one and, on a lossy line, by the wait for the next message.
func (s *Session) margin() time.Duration {
	batch := s.stepsPerMessage()
	if max(s.stats.LossIn, s.stats.LossOut) > lossWorthCovering {
		return safety + s.timeOf(2*batch-1)
	}
	return safety + s.timeOf(batch-1)
}

func (s *Session) receiveSnapshot(arrived time.Duration, message []byte) error {
	snapshot, applied, err := s.history.apply(message)
	if !applied {
		return err
	}
	p := &s.predictor
	if snapshot.Match < p.match || snapshot.Match == p.match && snapshot.Step < p.viewStep {
		s.stats.Rewinds++
		p.match = 0
	}
	if snapshot.Match != p.match {
		*p = predictor{held: p.held, match: snapshot.Match, viewStep: snapshot.Step, pending: p.pending[:0]}
	}
	advanced := snapshot.Step > p.viewStep
	p.pending = slices.Delete(p.pending, 0, min(len(p.pending), int(snapshot.Step-p.viewStep)))
	p.viewStep, p.sender.ackDue = snapshot.Step, true
	if s.turns.viewAt = arrived; s.inMatch() && (advanced || !p.set) {
		s.steer(arrived, snapshot)
	}
	s.handler.Snapshot(snapshot.Match, &s.history.newest.View)
	return nil
}

// steer corrects the clock from a snapshot of a new step.
func (s *Session) steer(arrived time.Duration, snapshot play.Snapshot) {
	p, c := &s.predictor, &s.predictor.clock
	frozen := !p.set || arrived > p.snapshotAt+predictFor
	if frozen || p.reconnected {
		c.distrust(s.timeOf(snapshot.Step) + s.client.Conn().Quality().RTT - arrived)
	}
	if offset, known := p.sender.offsetWhenSent(snapshot.InputStep); snapshot.Timed && known {
		c.report(offset - time.Duration(snapshot.EarlyMs)*time.Millisecond)
	}
	if !p.set {
		c.at, c.offset = arrived, -arrived
	}
	if frozen { // nothing was moving, so there is no motion to keep smooth
		c.offset = max(c.offset, c.need()+s.margin())
	}
	c.offset = max(c.offset, s.timeOf(snapshot.Step)-c.at)
	p.set, p.reconnected, p.snapshotAt = true, false, arrived
}

// sample runs the clock to now, and takes an input for each step that it passes.
func (s *Session) sample(now time.Duration) {
	p, c := &s.predictor, &s.predictor.clock
	if !s.predicting() {
		c.hold(now)
		return
	}
	if len(p.pending) < maxPending {
		c.run(min(now, p.snapshotAt+predictFor), s.margin())
	}
	c.hold(now)
	reached := int64(c.time() * time.Duration(s.roster.StepRate) / time.Second)
	due := min(reached-int64(p.step()), int64(maxPending-len(p.pending)))
	for ; due > 0; due-- {
		if due <= maxSampled {
			p.last = s.nextInput()
		}
		p.pending = append(p.pending, p.last)
	}
}

func (s *Session) nextInput() game.Input {
	p := &s.predictor
	if s.Bot == nil || s.roster.Seat == game.Spectator {
		input := p.held | p.tapped
		p.tapped = 0
		return input
	}
	input, command := s.Bot.Play(game.Sight{View: &s.history.newest.View, Seat: int(s.roster.Seat), Pending: p.pending})
	if command != "" {
		// A bot sees the outcome in its view, and tries again if there is none.
		_, _ = s.Request(play.Request{Action: play.ActionCommand, Text: command})
	}
	return input
}

// SetInput says which buttons are held from now on. A button that is pressed
// and released within one step still counts for that step.
func (s *Session) SetInput(now time.Duration, input game.Input) {
	s.sample(now)
	p := &s.predictor
	if s.predicting() {
		p.tapped |= input &^ p.held
	}
	p.held = input
}

// Sight fills sight, whose View it copies into, with what to draw now: the step
// in progress, with the buttons held now as its input, and the fraction of it
// that has passed. It returns the view's match, or 0 if there is none to show.
func (s *Session) Sight(now time.Duration, sight *game.Sight) (match uint32, fraction float64) {
	s.sample(now)
	p := &s.predictor
	if s.roster == nil || s.history.newest == nil || int64(p.match) < s.roster.Match {
		return 0, 0
	}
	sight.View.CopyFrom(&s.history.newest.View)
	sight.Seat, sight.Pending = int(s.roster.Seat), sight.Pending[:0]
	if !s.predicting() {
		return p.match, 1 + s.stepsSinceView(now)
	}
	input := p.held | p.tapped
	if s.Bot != nil {
		input = p.last
	}
	sight.Pending = append(append(sight.Pending, p.pending...), input)
	passed := (p.clock.time() - s.timeOf(p.step())).Seconds() * float64(s.roster.StepRate)
	return p.match, min(max(passed, 0), 1)
}
