package shooter

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/view"
	"github.com/sortie/sortie/client/app/viewtest"
	"github.com/sortie/sortie/pkg/game"
	rules "github.com/sortie/sortie/pkg/games/shooter"
)

// alone returns a view that draws parts of an empty scene.
func alone() *match {
	return &match{scene: new(rules.Scene), frame: &view.Frame{Flashes: true}}
}

// fieldSized returns a canvas with one pixel for each of the field's.
func fieldSized() *canvas.Canvas { return canvas.New(rules.Width, rules.Height) }

// grey is how bright a pixel is to someone who sees no colour, from 0 to 255.
func grey(p uint32) int { return int(54*(p>>16&0xff)+183*(p>>8&0xff)+19*(p&0xff)) >> 8 }

// lit returns the bounds of what can be seen on a black canvas.
func lit(c *canvas.Canvas) (bounds image.Rectangle) {
	for i, p := range c.Pixels() {
		if grey(p) > 0x24 {
			bounds = bounds.Union(image.Rect(0, 0, 1, 1).Add(image.Pt(i%c.Size().X, i/c.Size().X)))
		}
	}
	return bounds
}

// A picture that is smaller than its hitbox, or off its centre, kills unfairly.
func TestEveryKindHasItsOwnPictureOverItsHitbox(t *testing.T) {
	seen := map[string]rules.Kind{}
	for _, kind := range rules.Kinds() {
		if kind.Class() == rules.ClassShip || kind.Class() == rules.ClassTerrain {
			continue
		}
		c := fieldSized()
		alone().drawSprite(c, &rules.Sprite{Kind: kind, X: 320, Y: 180, Level: rules.MaxPower})
		size := kind.Hitbox()
		if !kind.Class().Hurts() {
			size = rules.Size{W: kind.Size().W - 4, H: kind.Size().H - 4}
		}
		if want := image.Rect(-size.W/2, -size.H/2, size.W/2, size.H/2).Add(image.Pt(320, 180)); !want.In(lit(c)) {
			t.Errorf("the %v is drawn over %v, which does not hold %v", kind, lit(c), want)
		}
		look := fmt.Sprint(c.Pixels()[179*rules.Width:][:2*rules.Width])
		if other, same := seen[look]; same {
			t.Errorf("the %v looks like the %v", kind, other)
		}
		seen[look] = kind
	}
}

func TestShotsAreToldApartWithoutColour(t *testing.T) {
	const background = 0x70
	for _, kind := range rules.Kinds() {
		hostile := kind.Class() == rules.ClassEnemyShot
		if !hostile && kind.Class() != rules.ClassPlayerShot {
			continue
		}
		for seat := range rules.Seats {
			c := fieldSized()
			c.Fill(canvas.Screen, canvas.RGB(background*0x010101))
			alone().drawSprite(c, &rules.Sprite{Kind: kind, Seat: seat, X: 320, Y: 180})
			darkest, brightest := 255, 0
			for _, p := range c.Pixels() {
				darkest, brightest = min(darkest, grey(p)), max(brightest, grey(p))
			}
			if rimmed := darkest < background*2/3; rimmed != hostile || hostile && brightest < 0xf0 {
				t.Errorf("the %v goes from %d to %d, on a background of %d", kind, darkest, brightest, background)
			}
		}
	}
}

func TestSceneryIsDarkerThanShots(t *testing.T) {
	for theme, look := range themes {
		for distance := 0.0; distance < 9000; distance += 1500 {
			c, bright := fieldSized(), 0
			look.scenery.Draw(c, distance, 2, distance)
			for _, p := range c.Pixels() {
				if grey(p) > 0xa0 {
					bright++
				}
			}
			if share := float64(bright) / float64(len(c.Pixels())); share > 0.005 || lit(c).Empty() {
				t.Errorf("%.1f%% of theme %d is bright at %v, within %v", 100*share, theme, distance, lit(c))
			}
		}
	}
}

func TestWarningsShowWhereDangerComes(t *testing.T) {
	for _, test := range []struct {
		kind rules.Kind
		x, y float64
		// shown is a point within the warning, or zero if there should be none.
		shown image.Point
	}{
		{rules.KindPellet, 300, 100, image.Pt(300, 100)},
		{rules.KindMine, 300, 100, image.Pt(310, 110)},
		{rules.KindShard, 300, 100, image.Pt(300, 100)},
		{rules.KindRay, 200, 100, image.Pt(5, 100)},
		{rules.KindPillar, 200, 180, image.Pt(200, 355)},
		{rules.KindDrone, -20, 100, image.Pt(10, 100)},
		{rules.KindRock, 300, -20, image.Pt(300, 10+hudHeight/zoom)},
		{rules.KindSnakeHead, 300, 380, image.Pt(300, 350)},
		{rules.KindWyrmHead, 700, 100, image.Pt(620, 100)},
		{rules.KindDrone, 660, 100, image.Point{}},
	} {
		c := fieldSized()
		alone().drawWarning(c, rules.Warning{Kind: test.kind, X: test.x, Y: test.y, Progress: 0.5})
		if none := test.shown == (image.Point{}); none != lit(c).Empty() || !none && !test.shown.In(lit(c)) {
			t.Errorf("a %v from %v, %v is announced at %v", test.kind, test.x, test.y, lit(c))
		}
	}
}

func TestShakeAndFlashesObeyTheirSwitches(t *testing.T) {
	for _, allowed := range []struct{ shake, flashes bool }{{true, false}, {false, true}} {
		s, c := viewtest.Start(t, Game(), viewtest.Setup{}), fieldSized()
		s.Frame.Shake, s.Frame.Flashes = allowed.shake, allowed.flashes
		s.Frame.Elapsed *= 3
		m, shook := s.View.(*match), false
		m.show(c, &rules.Scene{Boss: rules.Boss{MaxHealth: 9}, Sprites: []rules.Sprite{{Kind: rules.KindWarden, X: 500, Y: 180}}}, &s.Frame)
		scene := rules.Scene{Bursts: []rules.Burst{{Kind: rules.BurstExplosion, Of: rules.KindWarden, X: 500, Y: 180}}}
		var means []int
		for range 40 {
			m.show(c, &scene, &s.Frame)
			scene.Bursts, shook = nil, shook || m.dx != 0 || m.dy != 0
			sum := 0
			for _, p := range c.Pixels() {
				sum += grey(p)
			}
			means = append(means, sum/len(c.Pixels()))
		}
		if flashed := slices.Max(means)-slices.Min(means) > 25; shook != allowed.shake || flashed != allowed.flashes {
			t.Errorf("with %+v, the picture shook: %v, and its brightness went %v", allowed, shook, means)
		}
	}
}

// A later release, or a faulty room, may send any number.
func TestSceneOutOfRangeIsStillDrawn(t *testing.T) {
	s := viewtest.Start(t, Game(), viewtest.Setup{})
	for _, n := range []int{-7, 200} {
		scene := rules.Scene{
			Stage:    rules.Stage{Number: n, Theme: rules.Theme(n), Act: rules.Act(n)},
			Boss:     rules.Boss{Kind: rules.Kind(n), Phase: n, Health: n, MaxHealth: 5},
			Tiles:    []rules.Tile{{Column: n, Row: n, Open: rules.Sides(n)}},
			Sprites:  []rules.Sprite{{Kind: rules.Kind(n)}, {Kind: rules.KindBeam, Seat: n, Level: n}, {Kind: rules.KindWarden}},
			Warnings: []rules.Warning{{Kind: rules.Kind(n)}},
			Bursts:   []rules.Burst{{Kind: rules.BurstKind(n)}, {Kind: rules.BurstPickup, Of: rules.Kind(n), Seat: n}},
		}
		scene.Ships[0] = rules.Ship{Presence: game.Present, OnField: true, Weapon: rules.Weapon(n), Lives: n, Power: n, Charge: float64(n), Multiplier: n}
		c := fieldSized()
		if s.View.(*match).show(c, &scene, &s.Frame); lit(c).Empty() {
			t.Errorf("nothing was drawn for %d", n)
		}
	}
}

func TestNoAnnouncementCoversADanger(t *testing.T) {
	s := viewtest.Start(t, Game(), viewtest.Setup{})
	s.Frame.Elapsed, s.Frame.Flashes = time.Second, false
	alarm, caption := rules.Stage{Number: 1, Act: rules.ActAlarm, Age: 60}, rules.Stage{Number: 1, Act: rules.ActWaves, Caption: "Mind the snake"}
	for name, test := range map[string]struct {
		stage rules.Stage
		scene rules.Scene
		y     int
	}{
		"a snake under the alarm":   {alarm, rules.Scene{Sprites: []rules.Sprite{{Kind: rules.KindSnakeBody, X: 320, Y: 125}}}, 125},
		"a press under the alarm":   {alarm, rules.Scene{Sprites: []rules.Sprite{{Kind: rules.KindPress, X: 320, Y: 125}}}, 125},
		"a tile under the alarm":    {alarm, rules.Scene{Tiles: []rules.Tile{{X: 320, Y: 125}}}, 125},
		"a snake under the caption": {caption, rules.Scene{Sprites: []rules.Sprite{{Kind: rules.KindSnakeBody, X: 320, Y: 320}}}, 320},
	} {
		centre := func(stage rules.Stage) int {
			c := fieldSized()
			test.scene.Stage = stage
			s.View.(*match).hud = hud{}
			s.View.(*match).show(c, &test.scene, &s.Frame)
			return grey(c.Pixels()[test.y*rules.Width+320])
		}
		if plain, got := centre(rules.Stage{Number: 1, Act: rules.ActWaves}), centre(test.stage); got != plain {
			t.Errorf("%s has a brightness of %d, and %d with nothing over it", name, got, plain)
		}
	}
}

// A replay is anybody's file, so a view's fields may hold anything.
func TestADamagedViewIsStillDrawn(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 6))
	for _, stage := range []string{"belt", "hollow", "foundry"} {
		s := viewtest.Start(t, Game(), viewtest.Setup{Seed: 1, Options: game.Options{"stage": stage, "part": "bosses"}})
		s.Canvas = fieldSized()
		s.Step(600)
		for range 150 {
			s.Step(3)
			var sound game.View
			sound.CopyFrom(s.Frame.View)
			s.Frame.View.Reset(sound.Step)
			for i := range sound.Len() {
				record := sound.At(i)
				for range random.IntN(3) {
					values := [...]int32{0, -1, math.MinInt32, math.MaxInt32, random.Int32N(600), int32(random.Uint32())}
					record.Fields[random.IntN(len(record.Fields))] = values[random.IntN(len(values))]
				}
				s.Frame.View.Add(record.ID, record.Until, record.Fields...)
			}
			if s.Draw(); lit(s.Canvas).Empty() && s.View.(*match).standing.stage.Act == rules.ActBoss {
				t.Fatalf("nothing was drawn at step %d of %s", sound.Step, stage)
			}
			s.View.(view.Reporter).Report()
		}
	}
}

// A seek in a paused replay makes a new view, for which no time passes.
func TestAFirstFrameShowsTheBossesTrueHealth(t *testing.T) {
	s := viewtest.Start(t, Game(), viewtest.Setup{Options: game.Options{"stage": "belt", "part": "bosses"}})
	s.Step(420)
	s.Frame.Elapsed = 0
	s.Draw()
	if end := s.Canvas.Pixels()[80*canvas.Width+940]; end>>16&0xff < 0xc0 {
		t.Errorf("the end of an unhurt boss's bar is %06x, as if empty", end&0xffffff)
	}
}

func TestShipsInOnePlaceShowTheNameOfTheOneOnTop(t *testing.T) {
	m := alone()
	m.frame.Seat = game.Spectator
	for seat, y := range [...]float64{100, 102, 200} {
		m.scene.Ships[seat] = rules.Ship{OnField: true, X: 300, Y: y}
	}
	if got := [...]bool{m.tagHidden(0), m.tagHidden(1), m.tagHidden(2)}; got != [...]bool{true, false, false} {
		t.Errorf("the hidden names are %v", got)
	}
}
