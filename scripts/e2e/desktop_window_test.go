package e2e

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/sortie/sortie/scripts/internal/rig"
)

// window is a real sortie, alone on a display of its own.
type window struct {
	*rig.Process
	t       *testing.T
	display []string
	id      string
}

// openWindow starts sortie with its settings in configDir. The display is
// small, so that several windows can draw at once on a small machine.
func openWindow(t *testing.T, configDir string, args ...string) *window {
	t.Helper()
	return openWindowOn(t, rig.StartDisplay(t, "640x360"), configDir, args...)
}

// openWindowOn starts sortie with the variables of a display.
func openWindowOn(t *testing.T, display []string, configDir string, args ...string) *window {
	t.Helper()
	return startWindow(t, display, rig.Command(t, "sortie", append(args, "--config-dir", configDir, "--no-lan")...))
}

// startWindow starts any client on a display.
func startWindow(t *testing.T, display []string, cmd *exec.Cmd) *window {
	t.Helper()
	rig.Need(t, "xdotool", "xwd")
	w := &window{t: t, display: display}
	cmd.Env = append(cmd.Env, w.display...)
	w.Process = rig.Start(t, cmd)
	rig.Eventually(t, "sortie's window", func() bool {
		if w.Exited() {
			t.Fatalf("sortie: %v", w.Wait())
		}
		w.id = strings.TrimSpace(rig.Finish(t, w.tool("xdotool", "search", "--name", "^Sortie - ")).Stdout)
		return w.id != ""
	})
	w.xdotool("windowfocus", "--sync", w.id)
	return w
}

func (w *window) tool(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Env = append(os.Environ(), w.display...)
	return cmd
}

func (w *window) xdotool(args ...string) string {
	w.t.Helper()
	return strings.TrimSpace(rig.Must(w.t, w.tool("xdotool", args...)))
}

func (w *window) press(keys ...string) {
	w.t.Helper()
	w.xdotool(append([]string{"key"}, keys...)...)
}

func (w *window) write(text string) {
	w.t.Helper()
	w.xdotool("type", text)
}

// paste puts text on the display's clipboard, and presses Ctrl+V.
func (w *window) paste(text string) {
	w.t.Helper()
	rig.Need(w.t, "xclip")
	owner := w.tool("xclip", "-quiet", "-selection", "clipboard")
	owner.Stdin = strings.NewReader(text)
	rig.Start(w.t, owner)
	rig.Eventually(w.t, "the clipboard to fill", func() bool {
		return rig.Finish(w.t, w.tool("xclip", "-out", "-selection", "clipboard")).Stdout == text
	})
	w.press("ctrl+v")
}

func (w *window) click(x, y int) {
	w.t.Helper()
	w.xdotool("mousemove", strconv.Itoa(x), strconv.Itoa(y), "click", "1")
}

// screen returns the name of the screen that the window's title gives.
func (w *window) screen() string {
	w.t.Helper()
	if w.Exited() {
		w.t.Fatalf("sortie: %v", w.Wait())
	}
	return strings.TrimPrefix(w.xdotool("getwindowname", w.id), "Sortie - ")
}

func (w *window) reach(screen string) {
	w.t.Helper()
	shown := ""
	defer func() {
		if shown != screen {
			w.t.Logf("the window showed %q", shown)
		}
	}()
	rig.Eventually(w.t, "the screen "+strconv.Quote(screen), func() bool {
		shown = w.screen()
		return shown == screen
	})
}

// expectLogged checks the cause that a dialog shows, which also goes to the log.
func (w *window) expectLogged(parts ...string) {
	w.t.Helper()
	for _, part := range parts {
		if !strings.Contains(w.Stderr(), part) {
			w.t.Errorf("the player was not told %q", part)
		}
	}
}

// screenshot returns what the X server has on its screen.
func (w *window) screenshot() *image.RGBA {
	w.t.Helper()
	dump := []byte(rig.Must(w.t, w.tool("xwd", "-root", "-silent")))
	var header struct {
		Size, _, _, _, Width, Height, _, ByteOrder, _, _, _, BitsPerPixel, BytesPerLine uint32
	}
	rig.Check(w.t, binary.Read(bytes.NewReader(dump), binary.BigEndian, &header))
	if header.ByteOrder != 0 || header.BitsPerPixel < 24 {
		w.t.Fatalf("the screen dump has an unexpected format: %+v", header)
	}
	width, height, line, size := int(header.Width), int(header.Height), int(header.BytesPerLine), int(header.BitsPerPixel/8)
	pixels, img := dump[len(dump)-height*line:], image.NewRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			p := pixels[y*line+x*size:]
			img.SetRGBA(x, y, color.RGBA{R: p[2], G: p[1], B: p[0], A: 0xff})
		}
	}
	return img
}

// The paint of the first two seats' ships, which nothing else on the field has
// while nobody fires.
func cyanPaint(c color.RGBA) bool { return c.R < 90 && c.G > 150 && c.B > 190 }

func yellowPaint(c color.RGBA) bool {
	r, g, b := int(c.R), int(c.G), int(c.B)
	return r > 120 && 10*g > 7*r && 10*g < 9*r && 5*b < 2*r
}

// findShip returns the centre of the ship-sized patch with the most of a paint,
// between the scoreboard and a replay's bar.
func findShip(img *image.RGBA, paint func(color.RGBA) bool) (at image.Point, found bool) {
	const leastPixels = 30
	var painted []image.Point
	for y := 40; y < 300; y++ {
		for x := range img.Rect.Dx() {
			if paint(img.RGBAAt(x, y)) {
				painted = append(painted, image.Pt(x, y))
			}
		}
	}
	most := 0
	for _, centre := range painted {
		count, sum := 0, image.Point{}
		for _, p := range painted {
			if p.Sub(centre).In(image.Rect(-20, -18, 20, 18)) {
				count, sum = count+1, sum.Add(p)
			}
		}
		if count > most {
			most, at = count, sum.Div(count)
		}
	}
	return at, most >= leastPixels
}

// see waits until the window shows a ship of that paint at a place that ok accepts.
func (w *window) see(what string, paint func(color.RGBA) bool, ok func(image.Point) bool) {
	w.t.Helper()
	rig.Eventually(w.t, what, func() bool {
		at, found := findShip(w.screenshot(), paint)
		return found && ok(at)
	})
}

func onTheLeft(at image.Point) bool  { return at.X < 160 }
func onTheRight(at image.Point) bool { return at.X > 480 }

// fly holds an arrow key until the watcher sees the pilot's ship arrive.
func fly(pilot, watcher *window, paint func(color.RGBA) bool, key string, arrived func(image.Point) bool) {
	pilot.t.Helper()
	pilot.xdotool("keydown", key)
	watcher.see("the ship to be seen flying "+key, paint, arrived)
	pilot.xdotool("keyup", key)
}
