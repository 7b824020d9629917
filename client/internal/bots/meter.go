package bots

import (
	"sync"
	"time"

	"github.com/sortie/sortie/pkg/player"
)

// snapshotMeter measures the snapshots that one bot receives.
type snapshotMeter struct {
	mu sync.Mutex
	// first is when the first arrived, and newest is the one of the latest step.
	first          time.Time
	newest         player.SnapshotInfo
	count, records int
	gaps           histogram
}

func (m *snapshotMeter) observe(snapshot player.SnapshotInfo) {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case m.count == 0:
		m.first, m.newest, m.gaps = snapshot.At, snapshot, histogram{}
	case snapshot.Match != m.newest.Match:
		m.newest = snapshot // The wait between matches is not a gap in play.
	case snapshot.Step > m.newest.Step:
		m.gaps.add(snapshot.At.Sub(m.newest.At))
		m.newest = snapshot
	}
	m.count++
	m.records += snapshot.Records
}

// eventMeter checks the serial numbers of the events that one bot receives.
type eventMeter struct {
	events, lost, repeated int
	// highest means something once counting is set. A bot may join at any number,
	// and a rewind starts afresh.
	highest  uint64
	counting bool
}

func (m *eventMeter) observe(notices []player.Notice) {
	for _, notice := range notices {
		if notice.Kind == player.NoticeRewound {
			m.counting = false
		}
		if notice.Kind != player.NoticeEvent {
			continue
		}
		m.events++
		if m.counting && notice.Serial <= m.highest {
			m.repeated++
			continue
		}
		if m.counting {
			m.lost += int(notice.Serial - m.highest - 1)
		}
		m.highest, m.counting = notice.Serial, true
	}
}
