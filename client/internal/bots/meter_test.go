package bots

import (
	"testing"
	"time"

	"github.com/sortie/sortie/pkg/player"
)

func TestEventsAreCountedBySerial(t *testing.T) {
	event := func(serial uint64) player.Notice { return player.Notice{Kind: player.NoticeEvent, Serial: serial} }
	for name, c := range map[string]struct {
		notices                []player.Notice
		events, lost, repeated int
	}{
		"from a late join": {[]player.Notice{event(7), {Kind: player.NoticeChat}, event(8)}, 2, 0, 0},
		"a hole":           {[]player.Notice{event(1), event(4), event(5)}, 3, 2, 0},
		"repeats":          {[]player.Notice{event(1), event(2), event(1), event(2), event(3)}, 5, 0, 2},
		"a rewind":         {[]player.Notice{event(9), {Kind: player.NoticeRewound}, event(3), event(4)}, 3, 0, 0},
	} {
		var m eventMeter
		m.observe(c.notices)
		if m.events != c.events || m.lost != c.lost || m.repeated != c.repeated {
			t.Errorf("%s: got %+v", name, m)
		}
	}
}

func TestAGapRunsToALaterStepOfTheSameMatch(t *testing.T) {
	var m snapshotMeter
	for _, s := range []struct{ ms, match, step int }{
		{0, 1, 3}, {50, 1, 6}, {100, 1, 9}, {150, 1, 9}, {400, 1, 12}, {9000, 2, 3}, {9050, 2, 6},
	} {
		m.observe(player.SnapshotInfo{At: time.UnixMilli(int64(s.ms)), Match: s.match, Step: uint32(s.step), Records: 2})
	}
	if got, want := m.gaps.percentiles(), (Percentiles{P50: 50, P99: 300, Max: 300}); got != want || m.records != 14 {
		t.Errorf("gaps are %v, want %v; %d records", got, want, m.records)
	}
}

func TestPercentilesNeverFlatterAndUseBoundedMemory(t *testing.T) {
	h := histogram{}
	if got := h.percentiles(); got != (Percentiles{}) {
		t.Errorf("no times give %v", got)
	}
	for i := range 100_000 {
		h.add(time.Duration(i)*10*time.Microsecond + 1)
	}
	if got, want := h.percentiles(), (Percentiles{P50: 500, P99: 990, Max: 1000}); got != want || len(h) > 3000 {
		t.Errorf("got %v from %d buckets, want %v", got, len(h), want)
	}
}
