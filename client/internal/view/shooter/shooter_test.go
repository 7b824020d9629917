package shooter

import (
	"fmt"
	"image"
	"maps"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/sortie/sortie/client/internal/canvas"
	"github.com/sortie/sortie/client/internal/view"
	"github.com/sortie/sortie/pkg/game"
	rules "github.com/sortie/sortie/pkg/games/shooter"
)

// botMatch is four bots at play, as the first seat's screen is told of it.
type botMatch struct {
	match   game.Match
	bots    []game.Bot
	picture *match
	frame   view.Frame
}

func newBotMatch(t testing.TB, swarm int) *botMatch {
	t.Helper()
	started, err := rules.Game{}.Start(game.Setup{
		Seed: 1, Options: game.Options{"swarm": strconv.Itoa(swarm)}, Seats: slices.Repeat([]game.Presence{game.Present}, rules.Seats),
	})
	if err != nil {
		t.Fatal(err)
	}
	b := &botMatch{match: started, picture: new(match)}
	b.frame = view.Frame{Sight: game.Sight{View: new(game.View)}, Fraction: 1, Elapsed: time.Second / 60, Online: true, Shake: true}
	for seat := range rules.Seats {
		b.bots = append(b.bots, rules.Game{}.NewBot(uint64(seat)))
		b.frame.Players[seat] = view.Player{Name: fmt.Sprint("Bot ", seat+1), Latency: 40 * time.Millisecond}
	}
	started.View(0, b.frame.View)
	return b
}

func (b *botMatch) step() {
	inputs := make([]game.Input, rules.Seats)
	for seat, bot := range b.bots {
		inputs[seat], _ = bot.Play(game.Sight{View: b.frame.View, Seat: seat})
	}
	b.match.Step(inputs, b.picture.Event)
	b.frame.View.Reset(b.frame.View.Step + 1)
	b.match.View(0, b.frame.View)
}

// A picture that is smaller than its hitbox, or off its centre, kills unfairly.
func TestEveryKindIsDrawnOverItsHitbox(t *testing.T) {
	seen := map[string]rules.Kind{}
	for _, kind := range append(slices.Sorted(maps.Keys(looks)), rules.KindBolt, rules.KindDreadnought) {
		c := canvas.New(canvas.Width, canvas.Height)
		new(match).drawSprite(c, &rules.Scene{}, rules.Sprite{Kind: kind, X: 100, Y: 100})
		var bright image.Rectangle
		for i, p := range c.Pixels() {
			if max(p>>16&0xff, p>>8&0xff, p&0xff) > 0x50 {
				bright = bright.Union(image.Rect(0, 0, 1, 1).Add(image.Pt(i%canvas.Width, i/canvas.Width)))
			}
		}
		size := kind.Hitbox()
		if !kind.Class().Hurts() {
			size = kind.Size()
		}
		if want := image.Rect(-size.W, -size.H, size.W, size.H).Add(image.Pt(100*zoom, 100*zoom)); !want.In(bright) {
			t.Errorf("the %v is drawn over %v, which does not hold %v", kind, bright, want)
		}
		look := fmt.Sprint(c.Pixels()[200*canvas.Width:][:400])
		if other, same := seen[look]; same {
			t.Errorf("the %v looks like the %v", kind, other)
		}
		seen[look] = kind
	}
}

func TestWholeMatchIsDrawnAndShakesOnlyIfAllowed(t *testing.T) {
	b, c := newBotMatch(t, 0), canvas.New(320, 180)
	b.frame.Elapsed *= 10
	banners, shook := map[string]bool{}, map[bool]bool{}
	for ended := false; !ended; _, ended = b.match.Result() {
		if b.step(); b.frame.View.Step%10 != 0 {
			continue
		}
		b.frame.Shake = !b.frame.Shake
		b.picture.Draw(c, &b.frame)
		banners[b.picture.banner.title] = true
		shook[b.frame.Shake] = shook[b.frame.Shake] || b.picture.dx != 0 || b.picture.dy != 0
	}
	if !banners["WAVE 1"] || !banners["WARNING"] || b.picture.ending == 0 {
		t.Errorf("the banners were %v, and the outcome showed for %v s", banners, b.picture.ending)
	}
	if !shook[true] || shook[false] {
		t.Errorf("the picture shook: %v when allowed, and %v when not", shook[true], shook[false])
	}
}

// BenchmarkFrame predicts and draws one frame of a four-player swarm at 1280 by 720.
func BenchmarkFrame(b *testing.B) {
	for _, swarm := range []int{100, 1000} {
		b.Run(fmt.Sprint("swarm=", swarm), func(b *testing.B) {
			played, c := newBotMatch(b, swarm), canvas.New(canvas.Width, canvas.Height)
			for range 400 {
				played.step()
				played.picture.Draw(c, &played.frame)
			}
			for b.Loop() {
				b.StopTimer()
				played.step()
				b.StartTimer()
				played.picture.Draw(c, &played.frame)
			}
		})
	}
}
