package player

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestAStoppedClockIsNotWaitedForBusily(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newStopwatch()
		running := w.until(time.Microsecond)
		w.stop(true)
		if stopped := w.until(time.Microsecond); running != time.Microsecond || stopped < 10*time.Millisecond {
			t.Errorf("it sleeps %v while running, and %v while stopped", running, stopped)
		}
	})
}
