package scene

import (
	"crypto/rand"
	"fmt"
	"log/slog"
	"net"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/client/app/view"
	"github.com/sortie/sortie/client/app/viewtest"
	"github.com/sortie/sortie/client/internal/settings"
	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/pkg/netcode"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/pkg/room"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// client drives a shell as the window's loop does.
type client struct {
	*Shell
	t       *testing.T
	picture *canvas.Canvas
	started time.Time
}

// start starts a client, which has the duel unless config lists other games.
func start(t *testing.T, config Config) *client {
	t.Helper()
	if config.Games == nil {
		config.Games = []view.Game{duelGame(4)}
	}
	config.Log, config.KeyLabel = slog.New(slog.DiscardHandler), func(key input.Key) string { return strings.ToUpper(key.String()) }
	if config.Dir == "" {
		config.Dir = settings.Dir(t.TempDir())
	}
	c := &client{Shell: New(config), t: t, picture: canvas.New(320, 180), started: time.Now()}
	t.Cleanup(c.Close)
	return c
}

// startSolo starts a client in a single-player duel.
func startSolo(t *testing.T, dir settings.Dir) *client {
	t.Helper()
	c := start(t, Config{Dir: dir, Solo: new(NewSolo(new(duelGame(4))))})
	c.reach("Playing")
	c.until("the first view", func() bool { return c.probe().step > 0 })
	return c
}

func (c *client) frame() {
	c.Update(time.Since(c.started))
	c.Draw(c.picture)
}

// skip moves the client's clock on, but not a room's.
func (c *client) skip(d time.Duration) {
	c.started = c.started.Add(-d)
	c.frame()
}

// look draws the screen at full size, if screenshots are wanted.
func (c *client) look(name string) {
	if os.Getenv("SORTIE_SCREENSHOTS") != "" {
		picture := canvas.New(canvas.Width, canvas.Height)
		c.Draw(picture)
		viewtest.Screenshot(c.t, picture, name)
	}
}

func (c *client) tap(keys ...input.Key) {
	for _, key := range keys {
		press := input.Event{Kind: input.Press, Key: key}
		if key >= input.KeyA && key <= input.KeyZ {
			press.Letter = 'a' + rune(key-input.KeyA)
		}
		c.Handle(press)
		c.Handle(input.Event{Kind: input.Release, Key: key})
		c.frame()
	}
}

func (c *client) clickAt(x, y float64) {
	c.Handle(input.Event{Kind: input.Point, X: x, Y: y})
	c.Handle(input.Event{Kind: input.Click, Key: input.MouseLeft, X: x, Y: y})
	c.Handle(input.Event{Kind: input.Release, Key: input.MouseLeft, X: x, Y: y})
	c.frame()
}

// click clicks the form's first button that has a label.
func (c *client) click(form *ui.Form, label string) {
	c.t.Helper()
	c.frame()
	for _, w := range form.Widgets {
		if button, ok := w.(*ui.Button); ok && button.Label == label {
			c.clickAt(button.Rect.MidX(), button.Rect.MidY())
			return
		}
	}
	c.t.Fatalf("%q has no button %q", c.Title(), label)
}

func (c *client) write(text string) {
	c.t.Helper()
	if typing, _ := c.Typing(); !typing {
		c.t.Fatalf("%q takes no text", c.Title())
	}
	c.Handle(input.Event{Kind: input.Type, Text: text})
}

func (c *client) until(what string, done func() bool) {
	c.t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(3 * time.Millisecond) {
		if c.frame(); time.Now().After(deadline) {
			c.t.Fatalf("waited in vain for %s, on the screen %q with the notes %v", what, c.Title(), c.toasts)
		}
	}
}

func (c *client) reach(title string) {
	c.t.Helper()
	c.until(fmt.Sprintf("the screen %q", title), func() bool { return c.Title() == title })
}

func (c *client) expectToast(part string) {
	c.t.Helper()
	c.until(fmt.Sprintf("a note of %q", part), func() bool {
		return slices.ContainsFunc(c.toasts, func(t toast) bool { return strings.Contains(t.text, part) })
	})
}

// probe returns the view of the match or replay on the screen.
func (c *client) probe() *probe {
	if r, ok := c.screen.(*replayer); ok {
		return r.view.(*probe)
	}
	return c.screen.(*match).view.(*probe)
}

// arena is a room of the duel on a loopback socket, with no hub.
type arena struct {
	t       *testing.T
	game    view.Game
	socket  *net.UDPConn
	started time.Time

	mu       sync.Mutex
	room     *room.Room
	replay   []byte
	recorded bool
}

func openArena(t *testing.T, seats int) *arena {
	t.Helper()
	socket, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	a := &arena{t: t, game: duelGame(seats), socket: socket, started: time.Now()}
	if a.room, err = room.New(room.Config{ID: "arena", Game: a.game.Rules, Rand: rand.Reader}, a, 0); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { socket.Close() })
	go func() {
		buffer := make([]byte, netcode.MaxDatagram)
		for socket.SetReadDeadline(time.Now().Add(10*time.Millisecond)) == nil {
			n, from, err := socket.ReadFromUDPAddrPort(buffer)
			a.mu.Lock()
			if err == nil {
				a.room.Receive(time.Since(a.started), netcode.Path{Remote: from}, buffer[:n])
			}
			a.room.Tick(time.Since(a.started))
			a.mu.Unlock()
		}
	}()
	return a
}

func (a *arena) Journal([]byte)       {}
func (a *arena) Finished(room.Result) {}
func (a *arena) Send(to netcode.Path, datagram []byte) {
	_, _ = a.socket.WriteToUDPAddrPort(datagram, to.Remote)
}

func (a *arena) Record(_ string, data []byte, last bool) {
	a.replay, a.recorded = append(a.replay, data...), last
}

// enter starts a client in the arena. admit is the room's Admit or Watch.
func (a *arena) enter(name string, admit func(time.Duration, room.Player) (room.Admission, error)) *client {
	a.t.Helper()
	a.mu.Lock()
	admission, err := admit(time.Since(a.started), room.Player{ID: name, Name: name})
	a.mu.Unlock()
	if err != nil {
		a.t.Fatal(err)
	}
	joined, err := player.Connect(a.t.Context(), player.Ticket{Addr: a.socket.LocalAddr().String(), Link: admission.Link, Key: admission.Key}, player.RoomOptions{})
	if err != nil {
		a.t.Fatal(err)
	}
	c := start(a.t, Config{})
	c.sit(&seat{room: joined, game: &a.game})
	return c
}

// admitAbsent holds a seat for a player who never connects.
func (a *arena) admitAbsent(name string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if _, err := a.room.Admit(time.Since(a.started), room.Player{ID: name, Name: name}); err != nil {
		a.t.Fatal(err)
	}
}

// savedDir returns the client's folder, once it holds the settings in force.
func (c *client) savedDir() settings.Dir {
	if c.saves != nil {
		<-c.saves
	}
	return c.config.Dir
}
