package sim

import (
	"testing"
	"time"

	"github.com/sortie/sortie/pkg/games/shooter"
	"github.com/sortie/sortie/pkg/room"
)

func TestMatchesTickTogetherWheneverTheyStartOrResume(t *testing.T) {
	const interval = 50 * ms
	for start := time.Duration(0); start < interval; start += 7 * ms {
		s := newScene(t, 1, start, shooter.Game{}, nil).seat(clean).start()
		check := func(after string) {
			s.awaitPlay()
			if at, _ := s.Room.Next(); at%interval != 0 {
				t.Errorf("begun at %v, after %s it ticks at %v", start, after, at)
			}
		}
		check("the start")
		for _, outage := range []time.Duration{start, time.Second + start} {
			s.Crash()
			s.Run(outage)
			s.restore(room.ReplayAll, false)
			check("an outage of " + outage.String())
		}
	}
}
