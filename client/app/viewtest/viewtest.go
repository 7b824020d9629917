// Package viewtest plays a game's view with no window, sound card or room.
package viewtest

import (
	"fmt"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/client/app/sound"
	"github.com/sortie/sortie/client/app/view"
	"github.com/sortie/sortie/pkg/game"
)

// Setup says which match to play, and who looks at it.
type Setup struct {
	Seed    uint64
	Options game.Options
	// Players is the number of seats taken, or 0 for all.
	Players int
	// Seat is the one whose screen this is, or game.Spectator.
	Seat int
	// Manual leaves that seat to the test and the view. Bots play all others.
	Manual bool
}

// Screen is a match and one player's view of it. A test may change its fields.
type Screen struct {
	Match  game.Match
	View   view.View
	Canvas *canvas.Canvas
	Frame  view.Frame
	// Held is a manual seat's input. The view's Hold sets it too.
	Held game.Input
	// Controls have the keys that the player chose: at first, the usual ones.
	Controls []view.Control

	// Effects, Music and Commands are what the view has asked for.
	Effects  []sound.Effect
	Music    *sound.Music
	Commands []string

	t       testing.TB
	info    game.Info
	mixer   *sound.Mixer
	bots    []game.Bot
	sight   game.View
	step    uint32
	answers []func()
}

// Start starts a match, on a canvas of 1280 by 720.
func Start(t testing.TB, g view.Game, setup Setup) *Screen {
	t.Helper()
	s := &Screen{t: t, info: g.Rules.Info(), Controls: slices.Clone(g.Controls), Canvas: canvas.New(canvas.Width, canvas.Height), mixer: sound.NewMixer()}
	options, err := s.info.Resolve(setup.Options)
	if err != nil {
		t.Fatal(err)
	}
	s.Frame = view.Frame{
		Sight: game.Sight{View: new(game.View), Seat: setup.Seat}, Fraction: 1, Elapsed: time.Second / 60,
		Options: options, Online: true, Shake: true, Flashes: true,
	}
	seats := make([]game.Presence, s.info.MaxSeats)
	s.bots = make([]game.Bot, len(seats))
	for seat := range seats {
		if setup.Players != 0 && seat >= setup.Players {
			break
		}
		seats[seat], s.Frame.Players[seat] = game.Present, view.Player{Name: fmt.Sprint("Player ", seat+1), Latency: 40 * time.Millisecond}
		if seat != setup.Seat || !setup.Manual {
			s.bots[seat] = g.Rules.NewBot(setup.Seed + uint64(seat))
		}
	}
	if s.Match, err = g.Rules.Start(game.Setup{Seed: setup.Seed, Options: options, Seats: seats}); err != nil {
		t.Fatal(err)
	}
	s.View = g.NewView((*host)(s))
	s.look(setup.Seat, s.Frame.View)
	return s
}

func (s *Screen) look(seat int, into *game.View) {
	into.Reset(s.step)
	s.Match.View(seat, into)
}

func (s *Screen) emit(event game.Event) {
	if event.To == game.Everyone || event.To == s.Frame.Seat {
		s.View.Event(event)
	}
}

// Ended reports whether the match is over.
func (s *Screen) Ended() bool {
	_, ended := s.Match.Result()
	return ended
}

// Step carries out the view's commands, and plays so many steps or to the end.
// It gives the view its events, and draws nothing.
func (s *Screen) Step(steps int) {
	answers := s.answers
	s.answers = nil
	for _, answer := range answers {
		answer()
	}
	inputs := make([]game.Input, len(s.bots))
	for ; steps > 0 && !s.Ended(); steps-- {
		for seat, bot := range s.bots {
			if bot == nil {
				if seat == s.Frame.Seat {
					inputs[seat] = s.Held
				}
				continue
			}
			s.look(seat, &s.sight)
			var command string
			if inputs[seat], command = bot.Play(game.Sight{View: &s.sight, Seat: seat}); command != "" && !s.Ended() {
				_ = s.Match.Command(seat, command, s.emit) // a room ignores a bot's mistakes too
			}
		}
		if !s.Ended() {
			s.step++
			s.Match.Step(inputs, s.emit)
		}
	}
	s.look(s.Frame.Seat, s.Frame.View)
}

// Draw draws one frame.
func (s *Screen) Draw() { s.View.Draw(s.Canvas, &s.Frame) }

// Handle gives events to a view that is a [view.Handler].
func (s *Screen) Handle(events ...input.Event) {
	handler, ok := s.View.(view.Handler)
	if !ok {
		s.t.Fatalf("%T has no Handle method", s.View)
	}
	for _, e := range events {
		handler.Handle(e)
	}
}

// Listen returns the next seconds of sound, left and right by turns.
func (s *Screen) Listen(seconds float64) []float32 {
	samples := make([]float32, 2*int(seconds*sound.Rate))
	s.mixer.Read(samples)
	return samples
}

// Levels returns the peak and the root mean square of some sound. A peak at
// [sound.Ceiling] means that the limiter had to turn it down.
func Levels(samples []float32) (peak, rms float64) {
	for _, v := range samples {
		peak, rms = max(peak, math.Abs(float64(v))), rms+float64(v*v)
	}
	return peak, math.Sqrt(rms / float64(max(len(samples), 1)))
}

// Screenshot writes a canvas to NAME.png in the folder that the variable
// SORTIE_SCREENSHOTS names. Without that it does nothing.
func Screenshot(t testing.TB, c *canvas.Canvas, name string) {
	t.Helper()
	dir := os.Getenv("SORTIE_SCREENSHOTS")
	if dir == "" {
		return
	}
	if err := os.MkdirAll(dir, 0o750); err != nil {
		t.Fatal(err)
	}
	file, err := os.Create(filepath.Join(dir, name+".png"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if err := png.Encode(file, c.Image()); err != nil {
		t.Fatal(err)
	}
}

type host Screen

func (h *host) Play(effect sound.Effect) {
	h.Effects = append(h.Effects, effect)
	h.mixer.Play(effect)
}

func (h *host) SetMusic(music *sound.Music) {
	h.Music = music
	h.mixer.SetMusic(music)
}

func (h *host) Hold(buttons game.Input) { h.Held = buttons }

func (h *host) Bound(key input.Key) game.Input { return view.Bound(h.Controls, key) }

func (h *host) Command(text string, answered func(error)) {
	s := (*Screen)(h)
	s.Commands = append(s.Commands, text)
	s.answers = append(s.answers, func() {
		if s.Frame.Seat == game.Spectator || s.Ended() {
			s.t.Errorf("the view sent %q with no match to play in", text)
		} else if err := s.Match.Command(s.Frame.Seat, text, s.emit); answered != nil {
			answered(err)
		}
	})
}
