package sim

import (
	"fmt"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/games/shooter"
	"github.com/sortie/sortie/pkg/netsim"
	"github.com/sortie/sortie/pkg/room"
	"github.com/sortie/sortie/protocol/play"
)

const ms = time.Millisecond

var (
	clean   = netsim.Line{RTT: 200 * time.Microsecond}
	distant = netsim.Line{RTT: 100 * ms, Jitter: 10 * ms, Loss: 0.05}
	cut     = netsim.Line{Loss: 1}
)

// scene is a world in which every view that a client builds is checked against
// the room's. A failure names the seed.
type scene struct {
	*World
	t     testing.TB
	seed  uint64
	truth *witness
}

func newScene(t testing.TB, seed uint64, start time.Duration, g game.Game, options game.Options) *scene {
	t.Helper()
	return sceneWith(t, seed, start, room.Config{Game: g, Options: options})
}

func sceneWith(t testing.TB, seed uint64, start time.Duration, cfg room.Config) *scene {
	t.Helper()
	truth := newWitness(cfg.Game)
	cfg.Game = truth
	world, err := NewWith(seed, start, cfg)
	if err != nil {
		t.Fatal(err)
	}
	return &scene{World: world, t: t, seed: seed, truth: truth}
}

// swarm starts the benchmark scene, with a bot on each line.
func swarm(t testing.TB, seed uint64, size int, lines ...netsim.Line) *scene {
	t.Helper()
	return newScene(t, seed, 0, shooter.Game{}, game.Options{"swarm": strconv.Itoa(size)}).seat(lines...).start()
}

func tallyRoom(t testing.TB, lines ...netsim.Line) *scene {
	t.Helper()
	return newScene(t, 1, 0, tally{}, nil).seat(lines...)
}

func four(line netsim.Line) []netsim.Line { return slices.Repeat([]netsim.Line{line}, 4) }

func (s *scene) fatalf(format string, args ...any) {
	s.t.Helper()
	s.t.Fatalf("seed %d at %v: %s", s.seed, s.Now, fmt.Sprintf(format, args...))
}

func (s *scene) await(what string, done func() bool) {
	s.t.Helper()
	if !s.RunUntil(2*time.Minute, done) {
		s.fatalf("still waiting for %s", what)
	}
}

func (s *scene) join(name string, line netsim.Line) *Player {
	s.t.Helper()
	return s.enter(s.Join, name, line)
}

func (s *scene) watch(name string, line netsim.Line) *Player {
	s.t.Helper()
	return s.enter(s.Watch, name, line)
}

func (s *scene) enter(as func(string, netsim.Line) (*Player, error), name string, line netsim.Line) *Player {
	s.t.Helper()
	p, err := as(name, line)
	if err != nil {
		s.fatalf("%s cannot join: %v", name, err)
	}
	p.Bot = s.truth.NewBot(s.seed<<8 + uint64(p.Seat))
	p.OnSnapshot = func(_ uint32, view *game.View) {
		if !s.truth.showed(view) {
			s.fatalf("%s built a view of step %d that the room never had", name, view.Step)
		}
	}
	return p
}

func (s *scene) seat(lines ...netsim.Line) *scene {
	s.t.Helper()
	for _, line := range lines {
		s.join(fmt.Sprint("p", len(s.Players)), line)
	}
	s.await("the rosters", func() bool { return s.all(func(p *Player) bool { return p.Roster() != nil }) })
	return s
}

func (s *scene) start() *scene {
	s.t.Helper()
	for _, p := range s.Players[1:] {
		s.expect(p, play.Request{Action: play.ActionReady}, "")
	}
	s.expect(s.Players[0], play.Request{Action: play.ActionStart}, "")
	s.await("the first steps", func() bool { return s.all(func(p *Player) bool { return p.Step > 0 }) })
	return s
}

func (s *scene) all(holds func(*Player) bool) bool {
	return !slices.ContainsFunc(s.Players, func(p *Player) bool { return !holds(p) })
}

func (s *scene) send(p *Player, request play.Request) uint64 {
	s.t.Helper()
	id, err := p.Request(request)
	if err != nil {
		s.fatalf("%s: %v", request.Action, err)
	}
	return id
}

// expect makes a request, and checks the code of its refusal: "" for none.
func (s *scene) expect(p *Player, request play.Request, code string) play.Error {
	s.t.Helper()
	id := s.send(p, request)
	s.await("the reply to "+string(request.Action), func() bool { return len(p.Replies) > 0 && p.Replies[len(p.Replies)-1].ID == id })
	var got play.Error
	if refusal := p.Replies[len(p.Replies)-1].Error; refusal != nil {
		got = *refusal
	}
	if got.Code != code {
		s.fatalf("%s was answered with %+v, not the code %q", request.Action, got, code)
	}
	return got
}

func (s *scene) sight(p *Player) game.Sight {
	sight := game.Sight{View: new(game.View)}
	p.Sight(s.Now, &sight)
	return sight
}

func command(text string) play.Request { return play.Request{Action: play.ActionCommand, Text: text} }

func (s *scene) restore(mode room.Mode, lossy bool) {
	s.t.Helper()
	if err := s.Restore(mode, lossy); err != nil {
		s.fatalf("restore: %v", err)
	}
}

// awaitPlay waits until every player has seen a second of new steps.
func (s *scene) awaitPlay() {
	s.t.Helper()
	since, goal := s.Now, s.Room.Status().Step+60
	s.await("play to go on", func() bool { return s.all(func(p *Player) bool { return p.SnapshotAt > since && p.Step >= goal }) })
}

// checkEvents stops the match, and compares each player's events with the game's.
func (s *scene) checkEvents() {
	s.t.Helper()
	s.expect(s.Players[0], play.Request{Action: play.ActionStop}, "")
	s.await("the result", func() bool { return s.all(func(p *Player) bool { return p.Roster().Result != nil }) })
	for _, p := range s.Players {
		var want, got []string
		for _, event := range slices.Concat(s.truth.events...) {
			if event.To == game.Everyone || event.To == p.Seat {
				want = append(want, fmt.Sprint(len(want)+1, event.Kind, event.Args))
			}
		}
		for _, event := range p.Events {
			got = append(got, fmt.Sprint(event.Serial, event.Type, event.Args))
		}
		if len(want) == 0 || !slices.Equal(got, want) {
			s.fatalf("seat %d got the events\n%v\nand the game sent\n%v", p.Seat, got, want)
		}
	}
}

// traffic runs for a while, and returns each player's kB/s down and up.
func (s *scene) traffic(d time.Duration) (down, up []float64) {
	for _, p := range s.Players {
		p.BytesDown, p.BytesUp = 0, 0
	}
	s.Run(d)
	for _, p := range s.Players {
		down, up = append(down, float64(p.BytesDown)/1000/d.Seconds()), append(up, float64(p.BytesUp)/1000/d.Seconds())
	}
	return down, up
}
