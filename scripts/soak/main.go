// Soak is `make soak`. Bots play in many rooms while rooms and the hub are
// killed, stopped and restarted at random. It fails if a player is dropped or
// rewound, or if a process, port, descriptor or file is left over.
package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/alecthomas/kong"

	"github.com/sortie/sortie/scripts/internal/rig"
)

const (
	playersPerRoom = 4
	stepsPerSecond = 60
)

type settings struct {
	Duration time.Duration `default:"10m" help:"How long the faults go on."`
	Rooms    int           `default:"20" help:"Number of rooms, each with four bots."`
	Seed     uint64        `help:"Seed for the choice of faults. The default is a random one."`
}

func (s settings) Validate() error {
	if s.Rooms < 1 || s.Rooms > 128 {
		return fmt.Errorf("--rooms is from 1 to 128, not %d", s.Rooms)
	}
	return nil
}

func main() {
	var s settings
	kong.Parse(&s, kong.Name("soak"), kong.Description("Plays matches under random faults, and looks for leaks."))
	if s.Seed == 0 {
		s.Seed = 1 + rand.Uint64N(1e6)
	}
	fmt.Printf("%d rooms for %v, with --seed %d\n", s.Rooms, s.Duration, s.Seed)

	var v verdicts
	finished := rig.Run(func(t rig.T) { soak(t, s, &v) })
	rig.RemoveBuilds()
	if !finished {
		v.check(false, "the run reached its end")
	}
	fmt.Printf("%d passed, %d failed\n", v.passed, v.failed)
	if v.failed > 0 {
		os.Exit(1)
	}
}

type verdicts struct{ passed, failed int }

func (v *verdicts) check(ok bool, format string, args ...any) {
	word := "ok    "
	if ok {
		v.passed++
	} else {
		word = "FAILED"
		v.failed++
	}
	fmt.Println(word, fmt.Sprintf(format, args...))
}

func soak(t rig.T, s settings, v *verdicts) {
	n := rig.NewNet(t) // every port in it is ours to account for
	hub := rig.StartHub(t, rig.HubOptions{Net: n})

	// One short match first, so that all that a hub makes only once is there.
	warmUp := hub.Bots(rig.Swarm(100)...)
	warmUp.WaitPlay(playersPerRoom, stepsPerSecond)
	warmUp.Stop()
	hub.WaitEmpty()
	time.Sleep(time.Second)
	idleFiles, idleDescriptors := hub.Files(), descriptors(hub.PID())

	players := s.Rooms * playersPerRoom
	bots := hub.Bots(rig.Swarm(100, "--rooms", strconv.Itoa(s.Rooms))...)
	bots.WaitPlay(players, stepsPerSecond)
	roomDescriptors := mostDescriptors(hub.WaitPlaying(s.Rooms))

	c := newChaos(t, hub, s.Seed)
	c.run(s.Duration)
	fmt.Println("faults:", c.summary())

	bots.WaitPlay(players, 3*stepsPerSecond)
	rooms := hub.WaitPlaying(s.Rooms)
	var listed []int
	for _, room := range rooms {
		listed = append(listed, room.PID)
	}
	slices.Sort(listed)
	v.check(slices.Equal(listed, hub.RoomPIDs()), "%d rooms play, in %d processes", len(rooms), len(hub.RoomPIDs()))
	v.check(settles(func() bool { return hub.Status().Players == players }), "%d of %d players are back on the hub", hub.Status().Players, players)
	v.check(settles(func() bool { return mostDescriptors(rooms) <= roomDescriptors }),
		"descriptors in a room: %d, and %d at the start", mostDescriptors(rooms), roomDescriptors)

	r := bots.Stop()
	v.check(r.Flawless(), "%d of %d joined, %d dropped, %d rewinds; of %d events %d lost and %d repeated",
		r.Joined, r.Bots, r.Dropped, r.Rewinds, r.Events, r.EventsLost, r.EventsRepeated)

	v.check(settles(func() bool { return len(hub.Rooms())+len(hub.RoomPIDs()) == 0 }), "room processes left: %v", hub.RoomPIDs())
	v.check(len(n.UDPPorts()) == 0, "UDP ports left: %v", n.UDPPorts())
	v.check(settles(func() bool { return descriptors(hub.PID()) <= idleDescriptors }),
		"descriptors in the hub: %d, and %d at the start", descriptors(hub.PID()), idleDescriptors)
	newFiles := func() []string {
		return slices.DeleteFunc(hub.Files(), func(path string) bool { return slices.Contains(idleFiles, path) })
	}
	v.check(settles(func() bool { return len(newFiles()) == 0 }), "files left: %v", newFiles())
}

// settles reports whether ok comes true soon.
func settles(ok func() bool) bool {
	for range 80 {
		if ok() {
			return true
		}
		time.Sleep(250 * time.Millisecond)
	}
	return false
}

func descriptors(pid int) int {
	entries, _ := os.ReadDir(fmt.Sprintf("/proc/%d/fd", pid)) // a process that is gone has none
	return len(entries)
}

func mostDescriptors(rooms []rig.Room) int {
	most := 0
	for _, room := range rooms {
		most = max(most, descriptors(room.PID))
	}
	return most
}
