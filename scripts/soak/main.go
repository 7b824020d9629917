// Soak is `make soak`. Bots play in many rooms while rooms and the hub are
// killed, stopped and restarted at random. It fails if a player is dropped or
// rewound, or if a process, port, descriptor or file is left over.
package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/sortie/sortie/protocol/control"
	"github.com/sortie/sortie/scripts/internal/rig"
)

const (
	playersPerRoom = 4
	stepsPerSecond = 60
	// The store opens its one writer and four readers as it needs them. Each has
	// the database and its log open, and they share an index.
	databaseDescriptors = 5*2 + 1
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
	spares, _ := os.ReadDir(hub.SpareDir())
	v.check(len(hub.SparePIDs()) == 1 && len(spares) == 1, "spare processes: %v, in %d folders", hub.SparePIDs(), len(spares))
	v.check(len(n.UDPPorts()) == 0, "UDP ports left: %v", n.UDPPorts())
	idle, _ := splitDatabase(idleDescriptors)
	var held, database []string
	settles(func() bool {
		held, database = splitDatabase(descriptors(hub.PID()))
		return len(held) <= len(idle)
	})
	v.check(len(held) <= len(idle) && len(database) <= databaseDescriptors,
		"descriptors in the hub: %d, and %d at the start; its database has %d more, of at most %d", len(held), len(idle), len(database), databaseDescriptors)
	if len(held) > len(idle) {
		fmt.Printf("at the start: %v\nnow: %v\n", idle, held)
	}
	var strays []string
	var replays int
	settles(func() bool {
		strays, replays = newFiles(hub, idleFiles)
		return len(strays) == 0
	})
	v.check(len(strays) == 0, "files left: %v", strays)
	v.check(replays == s.Rooms, "replays kept: %d, of %d matches", replays, s.Rooms)
}

// newFiles counts the replays that a hub has kept, and lists every other file
// that is neither old nor part of one.
func newFiles(hub *rig.Hub, old []string) (strays []string, replays int) {
	files := hub.Files()
	for _, path := range files {
		replay := strings.TrimSuffix(path, filepath.Ext(path)) + control.ReplaySuffix
		switch {
		case slices.Contains(old, path), strings.HasPrefix(path, hub.SpareDir()):
		case filepath.Dir(path) != filepath.Join(hub.DataDir, "replays") || !slices.Contains(files, replay):
			strays = append(strays, path)
		case path == replay:
			replays++
		}
	}
	return strays, replays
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

// descriptors names what a process has open.
func descriptors(pid int) (names []string) {
	links, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid)) // the pattern is well formed
	for _, link := range links {
		if target, err := os.Readlink(link); err == nil {
			names = append(names, filepath.Base(target))
		}
	}
	slices.Sort(names)
	return names
}

func splitDatabase(names []string) (others, database []string) {
	for _, name := range names {
		if strings.HasPrefix(name, "hub.db") {
			database = append(database, name)
		} else {
			others = append(others, name)
		}
	}
	return others, database
}

func mostDescriptors(rooms []rig.Room) int {
	most := 0
	for _, room := range rooms {
		most = max(most, len(descriptors(room.PID)))
	}
	return most
}
