package main

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/sortie/sortie/scripts/internal/rig"
)

const (
	longestPause = 2 * time.Second
	// For this long after a fault, a restart may find the room still down.
	recovery       = 10 * time.Second
	reportInterval = 30 * time.Second
)

type chaos struct {
	t      rig.T
	hub    *rig.Hub
	random *rand.Rand
	counts map[string]int
	// struck holds the time of each room's last signal.
	struck map[int]time.Time
}

func newChaos(t rig.T, hub *rig.Hub, seed uint64) *chaos {
	return &chaos{
		t: t, hub: hub, random: rand.New(rand.NewPCG(seed, 0)),
		counts: map[string]int{}, struck: map[int]time.Time{},
	}
}

// run causes faults without waiting for recovery from the one before. The last
// hub lives through a third of the time, so that its leaks can add up.
func (c *chaos) run(duration time.Duration) {
	start, reported := time.Now(), time.Now()
	for time.Since(start) < duration {
		if c.hub.Exited() {
			c.t.Fatalf("the hub ended by itself")
		}
		if c.random.IntN(8) == 0 && time.Since(start) < duration*2/3 {
			c.restartHub()
		} else {
			c.disturb(c.pickRoom())
		}
		if time.Since(reported) > reportInterval {
			c.t.Logf("%v: %s", time.Since(start).Round(time.Second), c.summary())
			reported = time.Now()
		}
		c.pause()
	}
}

func (c *chaos) pause() { time.Sleep(time.Duration(c.random.Int64N(int64(longestPause)))) }

func (c *chaos) pickRoom() rig.Room {
	rooms := c.hub.Rooms()
	if len(rooms) == 0 {
		c.t.Fatalf("no room is left")
	}
	return rooms[c.random.IntN(len(rooms))]
}

func (c *chaos) disturb(room rig.Room) {
	switch c.random.IntN(6) {
	case 0:
		c.signal(room, syscall.SIGSTOP, "room stopped")
	case 1:
		c.signal(room, syscall.SIGTERM, "room terminated")
	case 2:
		result := c.hub.TryCtl("room", "restart", strconv.Itoa(room.ID))
		switch {
		case result.Code == 0:
			c.counts["room restarted"]++
		case time.Since(c.struck[room.ID]) < recovery:
			c.counts["restart refused during a recovery"]++
		default:
			c.t.Fatalf("restarting room %d: %v", room.ID, result)
		}
	default:
		c.signal(room, syscall.SIGKILL, "room killed")
	}
}

func (c *chaos) signal(room rig.Room, signal syscall.Signal, name string) {
	if c.hub.SignalRoom(room, signal) {
		c.struck[room.ID] = time.Now()
		c.counts[name]++
	}
}

func (c *chaos) restartHub() {
	room := c.pickRoom()
	if c.random.IntN(2) == 0 {
		c.hub.Signal(syscall.SIGKILL)
		c.counts["hub killed"]++
	} else {
		c.hub.Signal(syscall.SIGTERM)
		c.counts["hub terminated"]++
	}
	c.hub.Wait()
	if c.random.IntN(2) == 0 {
		c.signal(room, syscall.SIGKILL, "room killed with no hub")
	}
	c.pause()
	c.hub.Start()
}

func (c *chaos) summary() string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(c.counts)) {
		parts = append(parts, fmt.Sprintf("%s %d", name, c.counts[name]))
	}
	return strings.Join(parts, ", ")
}
