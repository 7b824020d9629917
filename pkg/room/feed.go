package room

import (
	"slices"
	"time"

	"github.com/sortie/sortie/pkg/netcode"
	"github.com/sortie/sortie/protocol/play"
)

// feed is the history of one connection's snapshots.
type feed struct {
	number uint64 // of the last one sent
	match  uint32
	// changes is that of the last view sent, if started is set.
	started bool
	changes uint64
	// acked is the newest snapshot that the client has, and unacked those since.
	acked   sentView
	unacked []sentView
	// keyFrame is the one under way, or zero. It is also in unacked.
	keyFrame sentView
	pace     pace
}

type sentView struct {
	number uint64
	view   *sharedView
}

// forget lets go of every view, so that the next snapshot is a whole one.
func (f *feed) forget(v *views) {
	v.release(f.acked.view)
	for _, sent := range f.unacked {
		v.release(sent.view)
	}
	*f = feed{number: f.number, unacked: f.unacked[:0], pace: f.pace}
}

// acknowledge makes a snapshot the baseline, if it is one that was sent.
func (f *feed) acknowledge(v *views, number uint64) {
	at := slices.IndexFunc(f.unacked, func(sent sentView) bool { return sent.number == number })
	if at < 0 {
		return
	}
	v.release(f.acked.view)
	for _, older := range f.unacked[:at] {
		v.release(older.view)
	}
	f.acked = f.unacked[at]
	f.unacked = slices.Delete(f.unacked, 0, at+1)
	if number >= f.keyFrame.number {
		f.keyFrame = sentView{}
	}
}

// sendSnapshot queues the seat's view if it is news and the line can take it.
func (l *link) sendSnapshot(now time.Duration, conn *netcode.Conn) (sent bool) {
	s, v, f := l.room.state, &l.room.views, &l.feed
	if f.match != s.Match {
		f.forget(v)
		f.match = s.Match
	}
	if f.keyFrame.view != nil && !conn.Transferring() {
		f.acknowledge(v, f.keyFrame.number)
	}
	if !s.shows(l.seat) || f.started && f.changes == s.changes {
		return false
	}
	// No later snapshot will make up for the view of a match that stands still.
	last := !l.room.ticking()
	if !last && !f.pace.allows(now, conn) {
		return false
	}

	// While a key frame travels, small snapshots build on it in the hope that it
	// arrives first. Anything else waits for it.
	baseline, behindKeyFrame := f.acked, f.keyFrame.view != nil
	if behindKeyFrame {
		baseline = f.keyFrame
	}
	tooOld := f.number+1-baseline.number >= play.BaselineWindow
	if behindKeyFrame && (last || tooOld) {
		return false
	}
	if tooOld || baseline.view == nil {
		f.forget(v)
		f.match, baseline = s.Match, sentView{}
	}
	view := v.of(s, l.seat)
	v.message = l.snapshot(baseline, view).AppendTo(v.message[:0])
	if behindKeyFrame && len(v.message) > netcode.FragmentSize {
		return false
	}

	view.holders++
	f.number, f.started, f.changes = f.number+1, true, view.changes
	f.unacked = append(f.unacked, sentView{f.number, view})
	f.pace.sentAt, l.inputs.report = now, timing{}
	if last || baseline.view == nil || len(v.message) > netcode.MaxUnreliable {
		f.keyFrame = sentView{f.number, view}
		conn.Transfer(v.message)
	} else {
		conn.Send(v.message)
	}
	return true
}

func (l *link) snapshot(baseline sentView, view *sharedView) play.Snapshot {
	s, report := l.room.state, l.inputs.report
	return play.Snapshot{
		Number: l.feed.number + 1, Baseline: baseline.number, Match: s.Match, Step: s.Step,
		Edits: l.room.views.editsTo(s, baseline.view, view),
		Timed: report.set && l.inputs.match == s.Match, InputStep: report.step,
		EarlyMs: int32(min(max(report.early.Milliseconds(), -play.MaxEarlyMs), play.MaxEarlyMs)),
	}
}
