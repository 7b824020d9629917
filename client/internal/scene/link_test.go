package scene

import (
	"testing"
	"time"

	"github.com/sortie/sortie/client/app/input"
)

// While a window is dragged, or on some systems covered, no frame is drawn at all.
func TestLinkAndGameSpeedDoNotDependOnFrames(t *testing.T) {
	a := openArena(t, 4)
	c := a.enter("Ada", a.room.Admit)
	c.tap(input.KeyEnter)
	c.reach("Playing")
	c.until("the first view", func() bool { return c.probe().step > 0 })
	room := c.seat.room
	for _, rate := range []int{0, 30, 240} {
		before, step := room.Stats(), c.probe().step
		for frame := 0; room.Stats().PacketsSent < before.PacketsSent+30; frame++ {
			if time.Sleep(time.Second / time.Duration(max(rate, 30))); rate > 0 {
				c.tap([]input.Key{input.KeyW, input.KeySpace}[frame%2])
			}
			if room.Stats().Uptime > before.Uptime+time.Minute {
				t.Fatalf("at %d frames a second, the client has stopped sending", rate)
			}
		}
		c.until("the match to have gone on", func() bool { return c.probe().step > step+30 })
		// A busy machine can only slow these down.
		after := room.Stats()
		seconds := (after.Uptime - before.Uptime).Seconds()
		packets, steps := float64(after.PacketsSent-before.PacketsSent), float64(c.probe().step-step)
		if packets > 40*seconds+10 || steps > 60*seconds+45 || after.Resumes > 0 {
			t.Errorf("at %d frames a second: %v packets and %v steps in %.2f s, and %d reconnections", rate, packets, steps, seconds, after.Resumes)
		}
	}
}
