package platform

import (
	"errors"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/veandco/go-sdl2/sdl"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/client/internal/platform/virtualpad"
	"github.com/sortie/sortie/client/internal/settings"
)

var leftMainThread bool

func TestMain(m *testing.M) {
	for range 20 {
		time.Sleep(100 * time.Microsecond)
		runtime.GC()
		leftMainThread = leftMainThread || syscall.Gettid() != os.Getpid()
	}
	m.Run()
}

func TestMainGoroutineKeepsTheMainThread(t *testing.T) {
	if leftMainThread {
		t.Error("it ran on another thread, from which SDL must not be called")
	}
}

// openUnseen opens a window that no display shows, beneath which events are injected.
func openUnseen(t *testing.T) *Window {
	t.Helper()
	runtime.LockOSThread()
	t.Setenv("SDL_VIDEODRIVER", "dummy")
	t.Setenv("SDL_FRAMEBUFFER_ACCELERATION", "0")
	t.Setenv("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1")
	w, err := Open("test")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.Close)
	w.Poll(nil)
	return w
}

// inject puts an event in SDL's queue, which reads as many bytes as the largest has.
func inject[E any](t *testing.T, event E) {
	t.Helper()
	padded := &struct {
		event E
		_     [64]byte
	}{event: event}
	if _, err := sdl.PushEvent(any(&padded.event).(sdl.Event)); err != nil {
		t.Fatal(err)
	}
}

func key(kind uint32, key input.Key, repeat uint8) sdl.KeyboardEvent {
	return sdl.KeyboardEvent{Type: kind, Repeat: repeat, Keysym: sdl.Keysym{Scancode: sdl.Scancode(key)}}
}

func typed(text string) (e sdl.TextInputEvent) {
	e.Type = sdl.TEXTINPUT
	copy(e.Text[:], text)
	return e
}

func composed(text string) (e sdl.TextEditingEvent) {
	e.Type = sdl.TEXTEDITING
	copy(e.Text[:], text)
	return e
}

func expect(t *testing.T, w *Window, what string, want ...input.Event) {
	t.Helper()
	got := append(w.Poll(nil), w.Poll(nil)...) // a gamepad is opened in one poll, and read in the next
	got = slices.DeleteFunc(got, func(e input.Event) bool { return e.Repeat && e.Key.Device() == input.Gamepad })
	byKey := func(a, b input.Event) int { return int(a.Key) - int(b.Key) }
	if len(got) > 0 && got[0].Key.Device() == input.Gamepad {
		slices.SortStableFunc(got, byKey)
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s gave %+v, want %+v", what, got, want)
	}
}

func press(key input.Key) input.Event   { return input.Event{Kind: input.Press, Key: key} }
func release(key input.Key) input.Event { return input.Event{Kind: input.Release, Key: key} }
func text(s string) input.Event         { return input.Event{Kind: input.Type, Text: s} }

func TestEachEventOfAPollIsItsOwn(t *testing.T) {
	w := openUnseen(t)
	inject(t, typed("one"))
	inject(t, typed("two"))
	inject(t, key(sdl.KEYDOWN, input.KeyF1, 0))
	inject(t, sdl.WindowEvent{Type: sdl.WINDOWEVENT, Event: sdl.WINDOWEVENT_FOCUS_LOST})
	expect(t, w, "four events", text("one"), text("two"), press(input.KeyF1), input.Event{Kind: input.FocusLost})
}

func TestEnterCommitsACompositionFirst(t *testing.T) {
	w := openUnseen(t)
	w.SetTyping(true, canvas.Rect{})
	enter := key(sdl.KEYDOWN, input.KeyEnter, 0)
	pending := input.Event{Kind: input.Compose, Text: "にほ"}

	inject(t, composed("にほ"))
	inject(t, enter)
	inject(t, typed("日本"))
	expect(t, w, "Enter and then the text", pending, text("日本"))
	inject(t, composed("にほ"))
	expect(t, w, "composing", pending)
	inject(t, typed("日本"))
	inject(t, enter)
	expect(t, w, "the text and then Enter", text("日本"))
	inject(t, enter)
	expect(t, w, "a second Enter", press(input.KeyEnter))
}

func TestTheKeyThatOpensChatIsNotTyped(t *testing.T) {
	w := openUnseen(t)
	inject(t, key(sdl.KEYDOWN, input.KeyT, 0))
	expect(t, w, "the key", press(input.KeyT))
	w.SetTyping(true, canvas.Rect{})
	inject(t, typed("t"))
	inject(t, key(sdl.KEYDOWN, input.KeyT, 1))
	inject(t, typed("t"))
	inject(t, key(sdl.KEYDOWN, input.KeyO, 0))
	inject(t, typed("o"))
	expect(t, w, "holding it, and then another", input.Event{Kind: input.Press, Key: input.KeyT, Repeat: true}, press(input.KeyO), text("o"))
}

// After the first, a gamepad's place in the list is no longer its id.
func TestGamepadIsUnpluggedAndPluggedInAgain(t *testing.T) {
	w := openUnseen(t)
	for round := range 3 {
		pad, err := virtualpad.Plug()
		if err != nil {
			t.Fatal(err)
		}
		w.Poll(nil)
		w.Poll(nil)
		pad.Press(sdl.CONTROLLER_BUTTON_X)
		pad.Push(sdl.CONTROLLER_AXIS_LEFTY, -32768)
		expect(t, w, "playing, round "+strconv.Itoa(round), press(input.PadX), press(input.StickUp))
		pad.Unplug()
		expect(t, w, "unplugging", release(input.PadX), release(input.StickUp))
	}
}

func TestScalingOfLargeAndOddWindows(t *testing.T) {
	for _, test := range []struct {
		scaling
		window, picture image.Point
		place           image.Rectangle
	}{
		{scaling{settings.Fit, 1080}, image.Pt(3840, 2160), image.Pt(1920, 1080), image.Rect(0, 0, 3840, 2160)},
		{scaling{settings.Fit, 2160}, image.Pt(3840, 2160), image.Pt(3840, 2160), image.Rect(0, 0, 3840, 2160)},
		{scaling{settings.Fit, 1080}, image.Pt(5120, 1440), image.Pt(1920, 1080), image.Rect(1280, 0, 3840, 1440)},
		{scaling{settings.Fit, 1080}, image.Pt(800, 1280), image.Pt(800, 450), image.Rect(0, 415, 800, 865)},
		{scaling{settings.Whole, 540}, image.Pt(2560, 1440), image.Pt(960, 540), image.Rect(320, 180, 2240, 1260)},
		{scaling{settings.Stretch, 1080}, image.Pt(1024, 768), image.Pt(1024, 576), image.Rect(0, 0, 1024, 768)},
	} {
		picture := test.pictureSize(test.window)
		if place := test.scaling.place(picture, test.window); picture != test.picture || place != test.place {
			t.Errorf("%v in %v draws %v at %v, want %v at %v", test.scaling, test.window, picture, place, test.picture, test.place)
		}
	}
}

func TestMouseFollowsTheScaling(t *testing.T) {
	w := openUnseen(t)
	w.window.SetSize(640, 640)
	w.Poll(nil)
	for mode, y := range map[string]float64{settings.Fit: 40, settings.Stretch: 180} {
		w.SetScaling(mode, 1080)
		inject(t, sdl.MouseButtonEvent{Type: sdl.MOUSEBUTTONDOWN, Button: sdl.BUTTON_RIGHT, X: 160, Y: 160})
		expect(t, w, mode, input.Event{Kind: input.Press, Key: input.MouseRight, X: 320, Y: y})
	}
}

func TestNoDisplayIsAnErrorAndNotAnUnseenWindow(t *testing.T) {
	runtime.LockOSThread()
	for _, name := range []string{"DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"} {
		t.Setenv(name, "")
		os.Unsetenv(name)
	}
	t.Setenv("XDG_RUNTIME_DIR", t.TempDir())
	if w, err := Open("test"); err == nil {
		driver, _ := sdl.GetCurrentVideoDriver()
		if w.Close(); driver != "KMSDRM" { // a bare console is a display
			t.Errorf("a window opened on %s", driver)
		}
	} else if !errors.Is(err, ErrNoDisplay) {
		t.Error(err)
	}
}

// A static build has SDL 2.0.12, in which the bindings replace each later call
// with one that does nothing.
func TestNoCallIsNewerThanTheBundledSDL(t *testing.T) {
	dir, err := exec.Command("go", "list", "-f", "{{.Dir}}", "github.com/veandco/go-sdl2/sdl").Output()
	if err != nil {
		t.Fatal(err)
	}
	read := func(pattern string) (all string) {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			if data, err := os.ReadFile(path); err == nil && !strings.HasSuffix(path, "_test.go") {
				all += string(data)
			}
		}
		return all
	}
	var newer []string
	for _, stub := range regexp.MustCompile(`SDL_(\w+) is not supported before SDL 2\.0\.(\d+)`).FindAllStringSubmatch(read(strings.TrimSpace(string(dir))+"/*.go"), -1) {
		if patch, _ := strconv.Atoi(stub[2]); patch > 12 {
			newer = append(newer, stub[1])
		}
	}
	if !slices.Contains(newer, "RenderGeometry") {
		t.Fatalf("the bindings no longer list their stubs this way: %v", newer)
	}
	ours := read("*.go")
	for _, name := range newer {
		// A method's name lacks that of its receiver.
		method := regexp.MustCompile("Render|Window|Texture|GameController|Joystick").ReplaceAllString(name, "")
		if strings.Contains(ours, "."+name+"(") || strings.Contains(ours, "."+method+"(") {
			t.Errorf("%s is newer than SDL 2.0.12", name)
		}
	}
}
