package scene

import (
	"io"
	"log/slog"
	"net"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/sortie/sortie/client/internal/canvas"
	"github.com/sortie/sortie/client/internal/input"
	"github.com/sortie/sortie/client/internal/settings"
	"github.com/sortie/sortie/client/internal/view"
	"github.com/sortie/sortie/client/internal/view/shooter"
	"github.com/sortie/sortie/pkg/game"
	rules "github.com/sortie/sortie/pkg/games/shooter"
	"github.com/sortie/sortie/pkg/player"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// client drives a shell as the window's loop does.
type client struct {
	*Shell
	t       *testing.T
	picture *canvas.Canvas
	started time.Time
}

func start(t *testing.T, config Config) *client {
	t.Helper()
	g := shooter.Game()
	g.Sprites = nil // painted as needed, so that no goroutine outlives the test
	config.Games, config.Log = []view.Game{g}, slog.New(slog.DiscardHandler)
	config.KeyLabel = func(input.Key) string { return "K" }
	if config.Dir == "" {
		config.Dir = settings.Dir(t.TempDir())
	}
	c := &client{Shell: New(config), t: t, picture: canvas.New(320, 180), started: time.Now()}
	t.Cleanup(c.Close)
	return c
}

func (c *client) frame() {
	c.Update(time.Since(c.started))
	c.Draw(c.picture)
}

func (c *client) tap(keys ...input.Key) {
	for _, key := range keys {
		c.Handle(input.Event{Kind: input.Press, Key: key})
		c.Handle(input.Event{Kind: input.Release, Key: key})
		c.frame()
	}
}

func (c *client) write(text string) {
	c.t.Helper()
	if !c.Typing() {
		c.t.Fatalf("%q takes no text", c.Title())
	}
	c.Handle(input.Event{Kind: input.Type, Text: text})
}

func (c *client) reach(title string) {
	c.t.Helper()
	for deadline := time.Now().Add(time.Minute); c.Title() != title; time.Sleep(2 * time.Millisecond) {
		if c.frame(); time.Now().After(deadline) {
			c.t.Fatalf("the screen is %q, want %q", c.Title(), title)
		}
	}
}

func (c *client) expectToast(part string) {
	c.t.Helper()
	if !slices.ContainsFunc(c.toasts, func(t toast) bool { return strings.Contains(t.text, part) }) {
		c.t.Errorf("no note says %q: %v", part, c.toasts)
	}
}

func TestOptionsAreSavedAndUsed(t *testing.T) {
	c := start(t, Config{})
	c.tap(input.KeyDown, input.KeyDown, input.KeyEnter)
	c.write("Zoë")
	c.tap(input.KeyDown, input.KeyEnter, input.KeyDown, input.KeyEnter, input.KeyDown, input.KeyEnter, input.KeyEscape)

	c = start(t, Config{Dir: c.config.Dir, Single: true})
	c.reach("Playing")
	if want := (settings.Settings{Name: "Zoë", FullScreen: true, AutoFire: true}); c.settings != want {
		t.Errorf("the next run has %+v, want %+v", c.settings, want)
	}
	if c.buttons() != rules.InputFire || c.seat.me().Name != "Zoë" || !c.FullScreen() {
		t.Errorf("%q plays with buttons %b, and full screen is %v", c.seat.me().Name, c.buttons(), c.FullScreen())
	}
}

func TestBrokenSettingsStopNothingAndAreKept(t *testing.T) {
	const broken = "name = 'Ace'\nfull_screen = perhaps\n"
	dir := settings.Dir(t.TempDir())
	if err := os.WriteFile(dir.Path(), []byte(broken), 0o600); err != nil {
		t.Fatal(err)
	}
	c := start(t, Config{Dir: dir})
	c.expectToast("line 2")
	c.tap(input.KeyF11)
	c.expectToast("not saved")
	c.tap(input.KeyEnter, input.KeyEnter)
	c.reach("Playing")
	if kept, _ := os.ReadFile(dir.Path()); string(kept) != broken || !c.FullScreen() {
		t.Errorf("the file holds %q, and full screen is %v", kept, c.FullScreen())
	}
}

func TestHeldKeysSteerOnlyWhileTheMatchHasThem(t *testing.T) {
	c := start(t, Config{Single: true})
	c.reach("Playing")
	for i, step := range []struct {
		event input.Event
		want  game.Input
	}{
		{input.Event{Kind: input.Press, Key: input.KeyW, Letter: 'z'}, rules.InputUp}, // AZERTY
		{input.Event{Kind: input.Press, Key: input.KeyUp}, rules.InputUp},
		{input.Event{Kind: input.Release, Key: input.KeyW}, rules.InputUp},
		{input.Event{Kind: input.Press, Key: input.KeySpace}, rules.InputUp | rules.InputFire},
		{input.Event{Kind: input.Press, Key: input.KeyEscape}, 0},
		{input.Event{Kind: input.Press, Key: input.KeyEscape}, rules.InputUp | rules.InputFire},
		{input.Event{Kind: input.FocusLost}, 0},
	} {
		if c.Handle(step.event); c.buttons() != step.want {
			t.Errorf("after event %d the buttons are %b, want %b", i, c.buttons(), step.want)
		}
	}
	if c.Typing() {
		t.Error("text input is on in a match, where an input method would take the keys")
	}
}

func TestSingleplayerOptionsResultAndReplay(t *testing.T) {
	c := start(t, Config{})
	c.tap(input.KeyEnter, input.KeyUp)
	c.write("25")
	c.tap(input.KeyEnter)
	c.reach("Playing")
	if got := c.seat.state.Options["swarm"]; got != "25" {
		t.Errorf("swarm is %q, want 25", got)
	}
	if err := c.seat.room.Stop(t.Context()); err != nil {
		t.Fatal(err)
	}
	c.reach("Result: Match ended")
	c.tap(input.KeyEnter)
	c.reach("Playing")
	c.tap(input.KeyEscape, input.KeyRight, input.KeyEnter)
	c.reach("Menu")
}

func TestSilentHubBlocksNoFrameAndCanBeCancelled(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	c := start(t, Config{Hub: listener.Addr().String()})
	conn, err := listener.Accept()
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if c.frame(); c.Title() != "Connecting" {
		t.Fatalf("the screen is %q", c.Title())
	}
	c.tap(input.KeyEscape)
	_, _ = io.Copy(io.Discard, conn) // until the client hangs up
	c.calls.Wait()
	if c.frame(); c.Title() != "Multiplayer" {
		t.Errorf("after cancelling, the screen is %q", c.Title())
	}
}

func TestBadAddressIsExplainedAndNotSaved(t *testing.T) {
	c := start(t, Config{})
	c.tap(input.KeyDown, input.KeyEnter)
	c.write("127.0.0.1:99999")
	c.tap(input.KeyEnter)
	c.expectToast("from 1 to 65535")
	if saved, err := c.config.Dir.Load(); saved.Hub != "" || err != nil || c.Title() != "Multiplayer" {
		t.Errorf("saved %+v, %v, on the screen %q", saved, err, c.Title())
	}
}

func TestRewindIsAnnounced(t *testing.T) {
	c := start(t, Config{})
	c.announce(player.Notice{Kind: player.NoticeRewound})
	c.expectToast("rewound")
}

func TestLinkReadingsAreOfTheLastInterval(t *testing.T) {
	before := player.Stats{Uptime: time.Minute, PacketsSent: 1000, PacketsReceived: 1000, BytesSent: 1e6, BytesReceived: 1e6}
	now := player.Stats{
		Uptime: 62 * time.Second, RTT: 101 * time.Millisecond, Loss: 0.05,
		PacketsSent: 1060, PacketsReceived: 1040, BytesSent: 1e6 + 4000, BytesReceived: 1e6 + 5000,
	}
	var got []string
	for _, r := range linkReadings(before, now) {
		got = append(got, r.value)
	}
	if want := []string{"101 ms", "Good", "5.0%", "2.5 kB/s", "2.0 kB/s", "1,040", "1,060", "90 bytes", "1:02"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
