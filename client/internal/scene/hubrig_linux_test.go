package scene

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/client/app/view"
	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/client/internal/view/banqi"
	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/games/shooter"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/lobby"
)

// buildServers returns a folder that has hubd and roomd.
func buildServers(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	cmd := exec.Command("go", "build", "-ldflags=-w", "-o", dir, "./hub/cmd/hubd", "./roomd/cmd/roomd")
	cmd.Dir = "../../.."
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return dir
}

// realHub is a hubd on loopback, which ends with its rooms when the test does.
type realHub struct {
	lobby.Hosting
	t   *testing.T
	dir string
}

func startHub(t *testing.T, bin string) *realHub {
	t.Helper()
	h := &realHub{t: t, dir: t.TempDir()}
	ports := fmt.Sprint("--room-port-base=", 30000+rand.IntN(2500)) // It skips any that are busy.
	cmd := exec.Command(filepath.Join(bin, "hubd"), "--hosted", "--listen=127.0.0.1:0", ports, "--data-dir="+h.dir, "--hub-name=Night shift")
	var log strings.Builder
	cmd.Env, cmd.Stderr = []string{"HOME=" + h.dir}, &log
	leash, err := cmd.StdinPipe()
	h.must(err)
	output, err := cmd.StdoutPipe()
	h.must(err)
	h.must(cmd.Start())
	t.Cleanup(func() {
		leash.Close()
		if err := cmd.Wait(); err != nil || t.Failed() {
			t.Errorf("hubd: %v\n%s", err, &log)
		}
	})
	h.must(json.NewDecoder(output).Decode(&h.Hosting))
	return h
}

func (h *realHub) must(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}

// dial logs in a player who has no screen.
func (h *realHub) dial(options player.HubOptions) *player.Hub {
	h.t.Helper()
	hub, err := player.Dial(h.t.Context(), h.Addr, options)
	h.must(err)
	h.t.Cleanup(hub.Close)
	return hub
}

// open has a new player with no screen make a room.
func (h *realHub) open(owner string, request lobby.Create) (*player.Hub, *player.Room) {
	h.t.Helper()
	hub := h.dial(player.HubOptions{Name: owner})
	room, err := hub.CreateWith(h.t.Context(), request, player.RoomOptions{})
	h.must(err)
	return hub, room
}

// blank is a view that shows nothing.
type blank struct{}

func (blank) Event(game.Event)                 {}
func (blank) Draw(*canvas.Canvas, *view.Frame) {}

// start starts a client that has two of the hub's games.
func (h *realHub) start(config Config) *client {
	h.t.Helper()
	config.Games = []view.Game{{Rules: shooter.Game{}, NewView: func(view.Host) view.View { return blank{} }}, banqi.Game()}
	return start(h.t, config)
}

// enter starts a client, and waits for its lobby.
func (h *realHub) enter(config Config) *client {
	h.t.Helper()
	config.Hub = h.Addr
	c := h.start(config)
	c.until("the lobby", func() bool { return c.visit != nil && c.dialog == nil })
	return c
}

func (h *realHub) writeFile(name, text string) {
	h.t.Helper()
	path := filepath.Join(h.dir, name)
	h.must(os.MkdirAll(filepath.Dir(path), 0o700))
	h.must(os.WriteFile(path, []byte(text), 0o600))
}

// fill types into one field after another, and presses Enter.
func (c *client) fill(texts ...string) {
	c.t.Helper()
	for i, text := range texts {
		if i > 0 {
			c.tap(input.KeyTab)
		}
		c.write(text)
	}
	c.tap(input.KeyEnter)
}

// choose clicks one of a dialog's answers.
func (c *client) choose(label string) {
	c.t.Helper()
	if c.dialog == nil {
		c.t.Fatalf("there is no dialog to answer %q over %q", label, c.Title())
	}
	c.click(&c.dialog.form, label)
}

// told waits for a dialog, and checks its words.
func (c *client) told(heading string, parts ...string) {
	c.t.Helper()
	c.reach(heading)
	for _, part := range parts {
		if !strings.Contains(c.dialog.text, part) {
			c.t.Errorf("%q says %q, and not %q", heading, c.dialog.text, part)
		}
	}
}

func (c *client) lobbyForm() *ui.Form { return &c.visit.lobby.form }

// clickLine clicks one of the lobby's lines, or else the dots at its end.
func (c *client) clickLine(index int, dots bool) {
	x := pageList.MidX()
	if dots {
		x = pageList.Right() - 40
	}
	c.clickAt(x, pageList.Y+69+46*float64(index))
}

func chatHas(chat *ui.Chat, text string) bool {
	return slices.ContainsFunc(chat.Lines(), func(line ui.ChatLine) bool {
		return strings.Contains(strings.ReplaceAll(line.Name+": "+line.Text, "\u200e", ""), text)
	})
}

func (c *client) expectLine(chat *ui.Chat, text string) {
	c.t.Helper()
	c.until("the line "+text, func() bool { return chatHas(chat, text) })
}
