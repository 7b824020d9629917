package maze

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sortie/sortie/pkg/fixed"
	"github.com/sortie/sortie/pkg/game"
)

// inSight reports whether a ray from the caster's eye reaches a sphere before a wall,
// or passes within a hair of doing so.
func inSight(rays caster, centre fixed.Vec, radius fixed.Num) bool {
	const hair = 0.002
	eye := rays.Creatures[rays.seat].Pose
	dx, dz := centre.X.Float()-eye.At.X.Float(), centre.Y.Float()-eye.At.Y.Float()
	distance := math.Hypot(dx, dz)
	bearing := math.Remainder(math.Atan2(dx, dz)-float64(eye.Heading)*2*math.Pi/65536, 2*math.Pi)
	half := math.Asin(min(radius.Float()/distance, 1)) + hair
	bare := *rays.match
	bare.Creatures = [Seats]creature{}
	bare.Creatures[rays.seat].Pose, rays.match = eye, &bare
	for angle := bearing - half; angle <= bearing+half; angle += hair / 2 {
		if math.Abs(angle) < math.Atan(Spread)+hair && rays.column(math.Tan(angle))(0).depth/math.Cos(angle) > distance*math.Cos(angle-bearing) {
			return true
		}
	}
	return false
}

// This tries many positions. TestWhatARivalDoesBehindAWallIsInNoPacket follows one to the wire.
func TestWhatIsBehindAWallLeavesNoTraceInTheView(t *testing.T) {
	var hidden, seen int
	eachPosition(t, 30, 20, func(name string, tb *table, rays caster) {
		var before game.View
		before.CopyFrom(tb.look(0))
		behind := tb.Creatures[0].Pose
		behind.At = behind.ahead(-fixed.One)
		for seat := 1; seat < Seats; seat++ {
			c := &tb.Creatures[seat]
			if c.LoadedAt++; !inSight(rays, c.Ball.At, BallRadius) {
				c.Flying = false
			}
			if inSight(rays, c.Pose.At, CreatureRadius) {
				seen++
			} else {
				c.Pose, hidden = behind, hidden+1
			}
		}
		if !before.Equal(tb.look(0)) {
			var was Scene
			was.Read(&before)
			t.Fatalf("%s: when what was hidden moved, the picture changed from\n%v to\n%v", name, was.Picture, tb.scene(0).Picture)
		}
	})
	if t.Logf("%d creatures were hidden, and %d in sight", hidden, seen); hidden < 1000 || seen < 200 {
		t.Error("that is too few to tell")
	}
}

// The twin has the same public record, while its living are somewhere else entirely.
func TestWatchersLearnNothingThatIsHiddenFromAPlayer(t *testing.T) {
	replays := map[bool]int{}
	for seed := range uint64(4) {
		tb, chance := newTable(t, seed, Seats, game.Options{"skill": "easy", "size": "large"}), rand.New(rand.NewPCG(seed, 2))
		twin := &table{match: &match{state: tb.state}}
		var shown Burst
		for tb.playBots(); !tb.decided(); tb.playBots() {
			twin.Now, twin.Star = tb.Now, chance.Int32N(Seats)
			for seat, c := range tb.Creatures {
				if c.Status.Alive() {
					c.Pose = at(chance.Float64()*9, chance.Float64()*9, Side(chance.IntN(4)))
				}
				c.Ball, c.Flying, c.LoadedAt = at(chance.Float64()*9, 1, North), chance.IntN(2) == 0, chance.Uint32N(9999)
				c.Replayed = twin.Creatures[seat].Replayed
				twin.Creatures[seat] = c
			}
			twin.Drone.step(&twin.state)
			want := twin.look(game.Spectator)
			for seat := game.Spectator; seat < Seats; seat++ {
				if (seat == game.Spectator || !tb.Creatures[seat].Status.Alive()) && !want.Equal(tb.look(seat)) {
					t.Fatalf("seed %d, step %d: the view of watcher %d depends on the living", seed, tb.Now, seat)
				}
			}
			if d := &tb.Drone; d.Replay.Step == tb.Now+1 && d.Victim != nobody &&
				!slices.ContainsFunc(tb.scene(game.Spectator).Picture, func(s Shape) bool { return s.Kind == KindCreature }) {
				t.Errorf("seed %d, step %d: the replay of a hit does not show its victim", seed, tb.Now)
			}
			if tb.Drone.Replay != shown && tb.Drone.Replay.Step != 0 {
				shown = tb.Drone.Replay
				replays[tb.Drone.Victim != nobody]++
			}
		}
	}
	if replays[true] < 15 || replays[false] == 0 {
		t.Errorf("the drone replayed %d hits and %d misses", replays[true], replays[false])
	}
}

func TestEveryPlayerHasTheRecordThatWatchersHave(t *testing.T) {
	tb := newTable(t, 3, Seats, nil)
	for tb.alive() > 4 {
		tb.playBots()
	}
	watcher := tb.scene(game.Spectator)
	for seat := range Seats {
		if s := tb.scene(seat); s.Plan != watcher.Plan || s.Seats != watcher.Seats {
			t.Errorf("seat %d has %+v, and a watcher %+v", seat, s.Seats, watcher.Seats)
		}
	}
}

func TestOpenRoomsAndReplaysShowEverything(t *testing.T) {
	open, fair := newTable(t, 1, 3, game.Options{"watch": "open"}), newTable(t, 1, 3, nil)
	var replay game.View
	if fair.Reveal(&replay); !replay.Equal(open.look(game.Spectator)) {
		t.Error("a replay differs from the view of an open room")
	}
	s := open.scene(game.Spectator)
	for seat := range 3 {
		if !s.Seats[seat].Revealed || s.Seats[seat].Pose != open.Creatures[seat].Pose || s.Lens != LensOther {
			t.Errorf("a watcher has %+v for seat %d", s.Seats[seat], seat)
		}
		if open.scene(0).Seats[seat].Revealed {
			t.Errorf("a living player is shown seat %d", seat)
		}
	}
}
