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

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/client/app/sound"
	"github.com/sortie/sortie/client/app/view"
	"github.com/sortie/sortie/client/internal/art"
	"github.com/sortie/sortie/client/internal/hubbook"
	"github.com/sortie/sortie/client/internal/settings"
	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/pkg/netsim"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/lobby"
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
	// Join is a room of that hub to go to, unless it is zero.
	Join lobby.Join
	// LAN lets the client listen for hubs on the local network.
	LAN bool
	// Solo starts a single-player match instead, and Replay plays a replay.
	Solo   *Solo
	Replay *Replay
	// Line makes the link to a room worse.
	Line netsim.Line
}

// screen is what fills the window. It may also have update(), which is called
// before each frame, and takesText() bool.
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
	visit    *visit      // set along with hub
	book     *hubbook.Book
	// hosted is nil unless the player is hosting, and lastHosted may still be stopping.
	hosted, lastHosted *player.Hosted
	// discovery hears hubs for listener.
	discovery *player.Discovery
	listener  *hubPicker

	// controls are those of the seat's game, with the player's own keys.
	controls []view.Control

	desk    *ui.Desk
	screen  screen
	overlay screen  // hides the screen, which goes on beneath it
	dialog  *dialog // over both, and takes their input
	toasts  []toast
	meter   meter
	held    map[input.Key]bool
	// unfocused is set from losing the focus until the next key or click.
	unfocused bool
	quit      bool

	// now is in seconds since the start, and elapsed is since the last frame.
	now     float64
	elapsed time.Duration
	painter painter

	ctx    context.Context
	cancel context.CancelFunc
	calls  sync.WaitGroup
	// Requests to a room keep their order, and so do changes to the settings file.
	requests, saves queue

	mu       sync.Mutex
	finished []func() // what background calls have left for the drawing goroutine
}

// New returns a shell on its first screen. Close it after use.
func New(config Config) *Shell {
	s := &Shell{config: config, held: map[input.Key]bool{}, book: hubbook.Open(config.Dir.BookPath())}
	s.desk = &ui.Desk{Mixer: sound.NewMixer(), Layout: config.KeyLabel}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	s.painter.once = make(chan struct{})
	s.show(newMenu(s))

	var err error
	if s.settings, err = config.Dir.Load(); err != nil {
		s.Warn("Using the default settings, and leaving the file as it is", err)
	}
	s.checkControls()
	s.settings.Name = cmp.Or(config.Name, s.settings.Name, fmt.Sprintf("Pilot %d", 100+rand.IntN(900)))
	s.settings.Hub = cmp.Or(config.Hub, s.settings.Hub)
	switch {
	case config.Replay != nil:
		s.showReplay(config.Replay, func() { s.quit = true })
	case config.Solo != nil:
		s.playSolo(*config.Solo)
	case config.Hub != "":
		s.connectAtStart()
	}
	s.followMusic()
	return s
}

// Close leaves the room and the hub, and waits for all background work.
func (s *Shell) Close() {
	s.cancel()
	s.calls.Wait()
	s.collect()
	s.leaveRoom()
	s.calls.Wait()
	s.disconnect()
	s.stopListening()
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
		return s.top().title()
	}
}

// Settings returns those in force.
func (s *Shell) Settings() settings.Settings { return s.settings }

// Mixer returns the client's sound.
func (s *Shell) Mixer() *sound.Mixer { return s.desk.Mixer }

// Typing reports whether the screen has a use for typed text, and where its cursor is.
func (s *Shell) Typing() (typing bool, caret canvas.Rect) {
	screen, ok := s.top().(interface{ takesText() bool })
	return s.dialog == nil && (s.chatting() || ok && screen.takesText()), s.desk.Caret
}

func (s *Shell) chatting() bool { return s.seat != nil && s.seat.chatting }

// Handle acts on one event.
func (s *Shell) Handle(e input.Event) {
	switch e.Kind {
	case input.Press:
		s.held[e.Key], s.unfocused = true, false
	case input.Click:
		s.unfocused = false
	case input.Release:
		delete(s.held, e.Key)
	case input.FocusLost:
		clear(s.held)
		s.unfocused = true
	}
	e = s.desk.Filter(e)
	if _, inMatch := s.top().(*match); e.Action() == input.Back && (!inMatch || s.dialog != nil) {
		s.desk.Play(ui.SoundBack)
	}
	switch {
	case e.Kind == 0:
	case e.Kind == input.Quit:
		s.quit = true
	case e.Pressed(input.KeyF3):
		s.meter.shown = !s.meter.shown
	case e.Pressed(input.KeyF11):
		on := !s.settings.FullScreen
		s.save(func(saved *settings.Settings) { saved.FullScreen = on })
	case s.dialog != nil:
		s.dialog.handle(s.desk, e)
	case s.chatting():
		s.handleChat(e)
	default:
		s.top().handle(e)
	}
	s.steer() // for each event, so that a tap within one frame is not lost
}

// Update catches up with the clock and the network. now is the time since the start.
func (s *Shell) Update(now time.Duration) {
	s.elapsed = min(time.Duration((now.Seconds()-s.now)*float64(time.Second)), maxElapsed)
	s.now, s.desk.Now = now.Seconds(), now.Seconds()
	s.collect()
	s.followRoom()
	s.followHub()
	if live, ok := s.top().(interface{ update() }); ok {
		live.update()
	}
	s.steer()
	s.followMusic()
	s.meter.update(now, s.seat)
}

// Draw draws one frame.
func (s *Shell) Draw(c *canvas.Canvas) {
	s.desk.Begin()
	s.top().draw(c)
	if s.dialog != nil {
		s.desk.Begin()
		s.dialog.draw(c, s.desk)
	}
	s.desk.Finish(c)
	s.drawReconnecting(c)
	s.drawToasts(c)
	s.meter.draw(c)
	if s.painter.canvas == nil {
		s.Prepare(c)
	}
}

// drawSky draws what is behind every screen but the match.
func (s *Shell) drawSky(c *canvas.Canvas) { art.Space(c, s.now*90) }

// show changes the screen, and closes whatever was over the old one.
func (s *Shell) show(next screen) {
	s.uncover()
	s.screen = next
}

// cover hides the screen behind another, until uncover or show.
func (s *Shell) cover(overlay screen) {
	s.closeDialog()
	s.desk.Reset()
	s.overlay = overlay
}

func (s *Shell) uncover() { s.cover(nil) }

// top returns the screen that the player sees.
func (s *Shell) top() screen {
	if s.overlay != nil {
		return s.overlay
	}
	return s.screen
}

// save changes the settings for this run and, if it can, for later ones. It
// calls change once more on another goroutine, since a disk may be slow.
func (s *Shell) save(change func(*settings.Settings)) {
	change(&s.settings)
	if s.seat != nil {
		s.controls = s.bound(s.seat.game)
	}
	dir := s.config.Dir
	s.enqueue(&s.saves, func() error { return dir.Update(change) }, func(err error) {
		if err != nil {
			s.Warn("The settings were not saved", err)
		}
	})
}

// Warn tells the player, and the log, of a trouble that stops nothing.
func (s *Shell) Warn(what string, err error) {
	s.config.Log.Warn(what, "cause", err)
	s.toast(what+": "+err.Error(), ui.Warn)
}

// game returns the game of the given name, or nil if this client lacks it.
func (s *Shell) game(name string) *view.Game { return findGame(s.config.Games, name) }

func findGame(games []view.Game, name string) *view.Game {
	for i := range games {
		if games[i].Rules.Info().Name == name {
			return &games[i]
		}
	}
	return nil
}
