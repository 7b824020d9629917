package room

import (
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"time"

	"github.com/sortie/sortie/protocol/play"
	"github.com/sortie/sortie/protocol/wire"
)

// readyCountdown is the countdown once everybody is ready: in a room that starts
// by itself, and in any room for a rematch.
const readyCountdown = 3 * time.Second

var errDraining = refuse(play.CodeDraining, "the server is shutting down, and starts no new match")

// Start begins a match whether or not the players are ready, as an administrator
// may. A refusal is a [*play.Error].
func (r *Room) Start(now time.Duration) error {
	if refusal := r.startRefusal(); refusal != nil {
		return refusal
	}
	var accepted acceptedRequest
	r.drawMatch(&accepted)
	r.batch.add(op{kind: opStart, data: mustMarshal(accepted)})
	before := r.state.Match
	if r.commit(now); r.state.Match == before {
		return refuse(play.CodeGameRefused, "%s could not start a match", r.state.Game)
	}
	return nil
}

// Stop ends the match with no result, as an administrator may.
func (r *Room) Stop(now time.Duration) error {
	if !r.state.Playing || r.ended() {
		return refuse(play.CodeNotPlaying, "no match is under way")
	}
	r.batch.add(op{kind: opStop})
	r.commit(now)
	return nil
}

func (r *Room) startRefusal() *play.Error {
	switch {
	case r.draining || r.ended():
		return errDraining
	case r.state.Playing:
		return refuse(play.CodePlaying, "a match is under way")
	}
	return r.state.unfit(func(m *member) bool { return m.Arrived })
}

// drawMatch settles what is random about the next match.
func (r *Room) drawMatch(accepted *acceptedRequest) {
	var random [24]byte
	r.randomBytes(random[:])
	accepted.MatchID, accepted.Seed = hex.EncodeToString(random[:16]), binary.BigEndian.Uint64(random[16:])
}

// startUnasked applies an opStart. If the game refuses, the room stays as it was.
func (s *state) startUnasked(data []byte) error {
	var accepted acceptedRequest
	if err := wire.Unmarshal(data, &accepted); err != nil {
		return err
	}
	if !s.Playing {
		_ = s.startMatch(accepted.MatchID, accepted.Seed)
	}
	return nil
}

// countdown returns how long the room as it is now should count down, or 0.
func (r *Room) countdown() time.Duration {
	s := r.state
	switch {
	case s.Playing || r.draining || r.pause != nil || s.count(isPresent) == 0 || s.count(isSeated) < s.info.MinSeats:
		return 0
	case s.phase() == play.Ready && (s.Countdown > 0 || s.Result != nil):
		return min(readyCountdown, cmp.Or(s.Countdown, readyCountdown))
	default:
		return s.Countdown
	}
}

// runCountdown tells the players each second of a countdown, and then starts the
// match. Once begun it can be shortened or called off, but nobody can lengthen it,
// save by being the last to connect, and that only by arrivalTimeout in all.
func (r *Room) runCountdown(now time.Duration) {
	if r.startAt != 0 && now >= r.startAt+arrivalTimeout {
		r.expireUnarrived(now)
	}
	switch length := r.countdown(); {
	case length == 0:
		r.startAt = 0
	case r.startAt == 0 || now+length < r.startAt:
		r.startAt = now + length
	case now >= r.startAt && r.startRefusal() == nil:
		r.startAt = 0
		_ = r.Start(now) // if the game refuses, the countdown begins again
	}
	var seconds uint32
	if r.startAt != 0 {
		seconds = uint32(max(1, (r.startAt-now+time.Second-1)/time.Second))
	}
	if seconds != r.state.StartsIn {
		r.batch.add(op{kind: opCountdown, number: uint64(seconds)})
		r.commit(now)
	}
}

// expireUnarrived frees the seats of those who have never connected.
func (r *Room) expireUnarrived(now time.Duration) {
	for seat, m := range r.state.seats() {
		if m != nil && !m.Arrived {
			r.batch.add(op{kind: opRemove, seat: seat, number: uint64(play.ReasonExpired)})
		}
	}
	r.commit(now)
}

// countdownDeadline returns when the next second of the countdown ends.
func (r *Room) countdownDeadline() (at time.Duration, counting bool) {
	at = r.startAt - time.Duration(r.state.StartsIn-1)*time.Second
	return at, r.startAt > r.tickedAt && r.state.StartsIn > 0
}
