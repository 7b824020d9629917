package maze

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/client/app/sound"
	"github.com/sortie/sortie/client/app/viewtest"
	"github.com/sortie/sortie/pkg/game"
	rules "github.com/sortie/sortie/pkg/games/maze"
)

func start(t testing.TB, setup viewtest.Setup) (*viewtest.Screen, *match) {
	s := viewtest.Start(t, Game(), setup)
	return s, s.View.(*match)
}

// playUntil plays and draws, on a small canvas, until done reports true. Then it
// draws that frame at full size, as a screenshot of that name.
func playUntil(t *testing.T, s *viewtest.Screen, name string, done func() bool) {
	t.Helper()
	full := s.Canvas
	s.Canvas = canvas.New(0, 0)
	for s.Draw(); !done(); s.Draw() {
		if s.Ended() {
			t.Fatalf("the match ended before %q", name)
		}
		s.Step(2)
	}
	s.Canvas = full
	s.Draw()
	viewtest.Screenshot(t, s.Canvas, "maze-"+name)
}

func played(s *viewtest.Screen, effect sound.Effect) (count int) {
	for _, e := range s.Effects {
		if reflect.DeepEqual(e.Layers, effect.Layers) {
			count++
		}
	}
	return count
}

// facing returns the largest creature near the middle of the picture.
func facing(m *match) (largest rules.Shape) {
	for _, disc := range m.scene.Picture {
		if disc.Kind == rules.KindCreature && disc.Y > largest.Y && disc.X > -rules.Unit/3 && disc.X < rules.Unit/3 {
			largest = disc
		}
	}
	return largest
}

// losingSeed finds a match in which seat 0 scores a hit, and is hit well before the end.
func losingSeed(t *testing.T, setup viewtest.Setup) uint64 {
	for ; setup.Seed < 100; setup.Seed++ {
		s, _ := start(t, setup)
		s.Step(game.MaxSteps)
		var end rules.Scene
		if end.Read(s.Frame.View); end.Seats[0].Hits > 0 && end.Seats[0].OutAt != 0 && end.Seats[0].OutAt+4*rules.StepRate < end.DecidedAt {
			return setup.Seed
		}
	}
	t.Fatal("there is none")
	return 0
}

func TestAPlayerSeesAndHearsAWholeMatch(t *testing.T) {
	setup := viewtest.Setup{Players: 5, Options: game.Options{"size": "small", "skill": "easy"}}
	setup.Seed = losingSeed(t, setup)
	s, m := start(t, setup)
	s.Frame.Elapsed *= 2
	playUntil(t, s, "ready", func() bool { return m.scene.Step > 70 })
	if s.Music != prowl || played(s, tick) != 1 {
		t.Errorf("the countdown ticked %d times, or the music is wrong", played(s, tick))
	}
	playUntil(t, s, "rival", func() bool { return facing(m).Y > 0 })
	playUntil(t, s, "shot", func() bool { return m.recoil > 0 && m.recoil < 0.4 })
	playUntil(t, s, "struck", func() bool { return m.struck > 0 && m.cut == 0 })
	if m.scene.Lens == rules.LensOwn || played(s, struck) != 1 || m.struckBy != m.scene.Seats[0].By {
		t.Errorf("the victim was not told: %+v", m.moments)
	}
	playUntil(t, s, "explosion", func() bool { return m.scene.Step > m.scene.Replay.Step+12 && m.scene.Victim >= 0 })
	playUntil(t, s, "verdict", func() bool { return m.scene.DecidedAt != 0 && m.scene.Step > m.scene.DecidedAt+40 })
	winner := slices.IndexFunc(m.scene.Seats[:], func(s rules.SeatScene) bool { return s.Outcome == game.Won })
	report := m.Report()
	if !strings.Contains(report.Summary, fmt.Sprint("Player ", winner+1)) || report.Columns[2].Seats[0] != m.name(m.struckBy) {
		t.Errorf("seat %d won, and the report is %+v", winner, report)
	}
	if s.Music != lament || played(s, explosion) == 0 {
		t.Error("no explosion was heard, or the music is wrong")
	}
}

func TestWatching(t *testing.T) {
	for _, watch := range []string{"fair", "open"} {
		s, m := start(t, viewtest.Setup{Seed: 2, Seat: game.Spectator, Options: game.Options{"watch": watch, "size": "medium"}})
		s.Frame.Elapsed *= 2
		s.Step(4 * rules.StepRate)
		playUntil(t, s, watch, func() bool { return true })
		playUntil(t, s, watch+"-rival", func() bool { return facing(m).Y > rules.Unit/8 })
		playUntil(t, s, watch+"-explosion", func() bool { return played(s, explosion) > 0 && m.quake < 0.5 })
	}
}

// The picture that is turned ahead of the room should be the one that the room then sends.
func TestATurnShowsAtOnce(t *testing.T) {
	const lead = 11 // steps, as at 100 ms with 5% loss
	s, m := start(t, viewtest.Setup{Seed: 1, Manual: true})
	s.Held = rules.InputRight
	for range 8 {
		s.Frame.Pending = slices.Repeat([]game.Input{rules.InputRight}, lead)
		s.Draw()
		foreseen := slices.Clone(m.columns)
		s.Frame.Pending = nil
		s.Step(lead)
		s.Draw()
		wrong := 0
		for x, column := range m.columns {
			if math.Abs(column.depth/foreseen[x].depth-1) > 0.02 {
				wrong++
			}
		}
		if wrong > 4 {
			t.Fatalf("step %d: %d columns differ from what was foreseen", m.scene.Step, wrong)
		}
	}
}

func TestAShotIsHeardAtOnceAndOnlyOnce(t *testing.T) {
	const lead = 11
	s, _ := start(t, viewtest.Setup{Seed: 1, Players: 2, Manual: true})
	s.Canvas = canvas.New(0, 0)
	s.Step(3 * rules.StepRate)
	s.Frame.Pending = make([]game.Input, lead)
	s.Draw()
	for step := range 4 * lead {
		var pressed game.Input
		if step == 0 {
			pressed = rules.InputFire
		}
		s.Held, s.Frame.Pending = s.Frame.Pending[0], append(s.Frame.Pending[1:], pressed)
		s.Step(1)
		if s.Draw(); played(s, shot) != 1 {
			t.Fatalf("%d steps after the press, %d shots were heard", step, played(s, shot))
		}
	}
}

func TestTheMouseSteers(t *testing.T) {
	s, _ := start(t, viewtest.Setup{Manual: true})
	for _, c := range []struct {
		event input.Event
		want  game.Input
	}{
		{input.Event{Kind: input.Point, X: 100}, 0},
		{input.Event{Kind: input.Press, Key: input.MouseRight, X: 640}, rules.InputForward},
		{input.Event{Kind: input.Point, X: 800}, rules.InputForward | rules.InputRight},
		{input.Event{Kind: input.Point, X: 100}, rules.InputLeft},
		{input.Event{Kind: input.Release, Key: input.MouseRight}, 0},
		{input.Event{Kind: input.Press, Key: input.MouseRight, X: 640}, rules.InputForward},
		{input.Event{Kind: input.FocusLost}, 0},
	} {
		if s.Handle(c.event); s.Held != c.want {
			t.Errorf("after %+v it holds %b, want %b", c.event, s.Held, c.want)
		}
	}
}

func TestAnyViewCanBeDrawn(t *testing.T) {
	s, _ := start(t, viewtest.Setup{Seed: 1, Seat: game.Spectator, Options: game.Options{"watch": "open", "size": "small"}})
	s.Canvas = canvas.New(0, 0)
	chance := rand.New(rand.NewPCG(1, 1))
	for range 600 {
		s.Step(1)
		for range 12 {
			fields := s.Frame.View.At(chance.IntN(s.Frame.View.Len())).Fields
			fields[chance.IntN(len(fields))] = int32(chance.Uint32()) >> chance.IntN(32)
		}
		s.Draw()
	}
	s.Frame.View.Reset(0)
	s.Draw()
}

func TestSoundsAreAudibleAndDoNotClip(t *testing.T) {
	listen := func(name string, seconds float64, start func(*sound.Mixer)) {
		mixer, samples := sound.NewMixer(), make([]float32, 2*int(seconds*sound.Rate))
		start(mixer)
		mixer.Read(samples)
		peak, rms := viewtest.Levels(samples)
		if t.Logf("%s: peak %.2f, RMS %.3f", name, peak, rms); peak < 0.08 || peak >= sound.Ceiling*0.95 {
			t.Errorf("%s is too soft or too loud", name)
		}
	}
	for name, effect := range map[string]sound.Effect{
		"shot": shot, "reloaded": reloaded, "burst": burst, "explosion": explosion, "struck": struck, "scored": scored, "tick": tick,
	} {
		listen(name, 1, func(m *sound.Mixer) { m.Play(effect) })
	}
	for name, music := range map[string]*sound.Music{"prowl": prowl, "chase": chase, "triumph": triumph, "lament": lament} {
		listen(name, 5, func(m *sound.Mixer) { m.SetMusic(music) })
	}
}

func TestBreedsDifferInOutline(t *testing.T) {
	sheet, outlines := canvas.New(canvas.Width, canvas.Height), map[string]bool{}
	for seat, b := range breeds {
		var outline []byte
		f := b.figure(0, 0.01)
		for i := range 32 * 32 {
			outline = append(outline, byte(f.at(float64(i%32-16)/10, float64(i/32-16)/10).A+0.5))
		}
		outlines[string(outline)] = true
		for row := range 4 {
			sheet.Draw(canvas.NewSprite(160, 160, func(p *canvas.Pen) {
				turned := b.figure(float64(row)*math.Pi/3, 0.014)
				p.Wash(func(x, y float64) canvas.Color { return turned.at(x/50, -y/50) })
			}), 80+160*float64(seat), 100+170*float64(row))
		}
	}
	if viewtest.Screenshot(t, sheet, "maze-breeds"); len(outlines) != rules.Seats {
		t.Errorf("there are %d outlines for %d seats", len(outlines), rules.Seats)
	}
}

func BenchmarkFrame(b *testing.B) {
	s, _ := start(b, viewtest.Setup{Seed: 2})
	s.Step(4 * rules.StepRate)
	s.Draw()
	for b.Loop() {
		s.Step(1)
		s.Draw()
	}
}
