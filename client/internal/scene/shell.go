// Package scene holds the client's screens and the ways between them. It takes
// events and draws on a canvas, and knows no window and no particular game.
//
// One goroutine calls a [Shell]. Whatever may wait for the network runs on
// another, and hands its result back through [await].
package scene

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/sortie/sortie/client/internal/art"
	"github.com/sortie/sortie/client/internal/canvas"
	"github.com/sortie/sortie/client/internal/input"
	"github.com/sortie/sortie/client/internal/settings"
	"github.com/sortie/sortie/client/internal/sound"
	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/client/internal/view"
	"github.com/sortie/sortie/pkg/netsim"
	"github.com/sortie/sortie/pkg/player"
)

// maxElapsed bounds how far one frame moves the animations, after a stall.
const maxElapsed = 100 * time.Millisecond

// Config says what a [Shell] can play, and where it starts.
type Config struct {
	// Games has at least one game.
	Games []view.Game
	Dir   settings.Dir
	// KeyLabel returns what the player's layout prints on a key.
	KeyLabel func(input.Key) string
	Log      *slog.Logger
	Version  string

	// Name replaces the saved name for this run.
	Name string
	// Hub is connected to at once, and must have the key Trust if that is set.
	Hub, Trust string
	// Join is a room of that hub to go to, or 0.
	Join int
	// Single starts a single-player match instead.
	Single bool
	// Line makes the link to a room worse.
	Line netsim.Line
}

// screen is what fills the window.
type screen interface {
	// title names the screen in the window's title.
	title() string
	handle(e input.Event)
	draw(c *canvas.Canvas)
}

// Shell is the client: its connections, and the screen that it shows.
type Shell struct {
	config   Config
	settings settings.Settings
	hub      *player.Hub // nil unless logged in
	seat     *seat       // nil unless in a room

	mixer  *sound.Mixer
	screen screen
	dialog *dialog // over the screen, and takes its input
	toasts []toast
	meter  meter
	held   map[input.Key]bool
	quit   bool

	// now is in seconds since the start, and elapsed is since the last frame.
	now      float64
	elapsed  time.Duration
	prepared *canvas.Canvas

	ctx    context.Context
	cancel context.CancelFunc
	calls  sync.WaitGroup
	// lastInOrder closes once the last call of inOrder has been answered.
	lastInOrder chan struct{}

	mu       sync.Mutex
	finished []func() // what background calls have left for the drawing goroutine
}

// New returns a shell on its first screen. Close it after use.
func New(config Config) *Shell {
	s := &Shell{config: config, held: map[input.Key]bool{}, mixer: sound.NewMixer()}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	s.show(newMenu(s))

	var err error
	if s.settings, err = config.Dir.Load(); err != nil {
		s.warn("Using the default settings, and leaving the file as it is", err)
	}
	s.settings.Name = cmp.Or(config.Name, s.settings.Name, fmt.Sprintf("Pilot %d", 100+rand.IntN(900)))
	s.settings.Hub = cmp.Or(config.Hub, s.settings.Hub)
	switch {
	case config.Single:
		s.playSolo(&config.Games[0], nil)
	case config.Hub != "":
		s.show(newAddress(s))
		s.connect(config.Hub, config.Trust, config.Join)
	}
	return s
}

// Close leaves the room and the hub, and waits for all background work.
func (s *Shell) Close() {
	s.cancel()
	s.calls.Wait()
	s.collect()
	s.leaveRoom()
	s.calls.Wait()
	s.leaveHub()
	s.calls.Wait()
}

// Done reports whether the player has asked to quit.
func (s *Shell) Done() bool { return s.quit }

// Title names what the window shows.
func (s *Shell) Title() string {
	switch {
	case s.dialog != nil:
		return s.dialog.heading
	case s.seat != nil && s.seat.state.Reconnecting:
		return "Reconnecting"
	default:
		return s.screen.title()
	}
}

// FullScreen reports whether the window should fill the display.
func (s *Shell) FullScreen() bool { return s.settings.FullScreen }

// Typing reports whether the screen has a use for typed text.
func (s *Shell) Typing() bool {
	_, typing := s.screen.(interface{ takesText() })
	return typing && s.dialog == nil
}

// Handle acts on one event.
func (s *Shell) Handle(e input.Event) {
	switch e.Kind {
	case input.Press:
		s.held[e.Key] = true
	case input.Release:
		delete(s.held, e.Key)
	case input.FocusLost:
		clear(s.held)
	}
	switch {
	case e.Kind == input.Quit:
		s.quit = true
	case e.Pressed(input.KeyF3):
		s.meter.shown = !s.meter.shown
	case e.Pressed(input.KeyF11):
		on := !s.settings.FullScreen
		s.save(func(saved *settings.Settings) { saved.FullScreen = on })
	case s.dialog != nil:
		s.dialog.handle(e)
	default:
		s.screen.handle(e)
	}
	s.steer() // for each event, so that a tap within one frame is not lost
}

// Update catches up with the clock and the network. now is the time since the start.
func (s *Shell) Update(now time.Duration) {
	s.elapsed = min(time.Duration((now.Seconds()-s.now)*float64(time.Second)), maxElapsed)
	s.now = now.Seconds()
	s.collect()
	s.followRoom()
	s.followHub()
	if live, ok := s.screen.(interface{ update() }); ok {
		live.update()
	}
	s.steer()
	s.meter.update(now, s.seat)
}

// Draw draws one frame.
func (s *Shell) Draw(c *canvas.Canvas) {
	s.screen.draw(c)
	if s.dialog != nil {
		s.dialog.draw(c, s.now)
	}
	s.drawReconnecting(c)
	s.drawToasts(c)
	s.meter.draw(c)
	if c != s.prepared {
		s.prepared = c
		for _, g := range s.config.Games {
			c.Prepare(g.Sprites...)
		}
	}
}

// drawSky draws what is behind every screen but the match.
func (s *Shell) drawSky(c *canvas.Canvas) { art.Space(c, s.now*90) }

// show changes the screen, and closes any dialog over the old one.
func (s *Shell) show(next screen) {
	s.closeDialog()
	s.screen = next
}

// save changes the settings for this run and, if it can, for later ones.
func (s *Shell) save(change func(*settings.Settings)) {
	change(&s.settings)
	if err := s.config.Dir.Update(change); err != nil {
		s.warn("The settings were not saved", err)
	}
}

func (s *Shell) warn(what string, err error) {
	s.config.Log.Warn(what, "cause", err)
	s.toast(what+": "+err.Error(), ui.Warn)
}

// game returns the game of the given name, or nil if this client lacks it.
func (s *Shell) game(name string) *view.Game {
	for i := range s.config.Games {
		if s.config.Games[i].Rules.Info().Name == name {
			return &s.config.Games[i]
		}
	}
	return nil
}
