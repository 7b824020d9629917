package scene

import (
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/client/app/viewtest"
	"github.com/sortie/sortie/client/internal/settings"
)

func TestOptionsAreSavedAndUsedWithAnyOneDevice(t *testing.T) {
	byKeys := func(down, left, right, confirm, back input.Key, name func(c *client)) func(*client) {
		return func(c *client) {
			c.tap(down, down, confirm)
			name(c)
			c.tap(down, left, down, right, down, confirm, down, right, down, left, down, confirm, down, confirm, down, confirm, back)
		}
	}
	for device, change := range map[string]func(*client){
		"keyboard": byKeys(input.KeyDown, input.KeyLeft, input.KeyRight, input.KeyEnter, input.KeyEscape, func(c *client) { c.write("q") }),
		"gamepad": byKeys(input.StickDown, input.PadLeft, input.PadRight, input.PadA, input.PadB, func(c *client) {
			c.tap(input.PadA, input.PadA)
			c.look("keyboard")
			c.tap(input.PadStart)
		}),
		"mouse": func(c *client) {
			c.click(&c.screen.(*menu).form, "Options")
			sh := c.overlay.(*sheet)
			clickRow := func(row int, x float64) { c.clickAt(x, sh.rows[row].Rect.MidY()) }
			clickRow(0, 980)    // the keyboard's icon
			c.clickAt(288, 412) // q
			c.clickAt(950, 586) // Done
			for row, x := range []float64{789, 866, 700, 900, 600, 700, 700, 700} {
				clickRow(row+1, x)
			}
			c.look("options")
			c.click(&sh.form, "Done")
		},
	} {
		c := start(t, Config{})
		change(c)
		c.reach("Menu")
		c = startSolo(t, c.savedDir())
		want := settings.Settings{Name: "q", MusicVolume: 65, EffectsVolume: 85, FullScreen: true, Scaling: settings.Whole, Resolution: 720, AutoFire: true}
		if !reflect.DeepEqual(c.Settings(), want) {
			t.Fatalf("by %s, the next run has %+v, want %+v", device, c.Settings(), want)
		}
		c.until("automatic fire to reach the room", func() bool { return c.probe().buttons == buttonFire })
		if frame := c.probe().frame; frame.Shake || frame.Flashes || frame.Players[0].Name != "q" {
			t.Errorf("the view is given %+v", frame)
		}
	}
}

func TestVolumesReachTheMixer(t *testing.T) {
	c := start(t, Config{})
	level := func() float64 {
		samples := make([]float32, 40000)
		c.Mixer().Read(samples)
		peak, _ := viewtest.Levels(samples[len(samples)/2:])
		return peak
	}
	music := level()
	c.save(func(s *settings.Settings) { s.MusicVolume = 0 })
	c.frame()
	silence := level()
	c.tap(input.KeyUp, input.KeyUp, input.KeyEnter)
	if effects := level(); music < 0.02 || silence != 0 || effects == 0 {
		t.Errorf("the music was at %v, then off at %v, and the menu's sounds at %v", music, silence, effects)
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
	if kept, _ := os.ReadFile(dir.Path()); string(kept) != broken || !c.Settings().FullScreen {
		t.Errorf("the file holds %q, and the settings are %+v", kept, c.Settings())
	}
}

func TestMisspeltControlIsNamed(t *testing.T) {
	dir := settings.Dir(t.TempDir())
	if err := os.WriteFile(dir.Path(), []byte("[keys.other]\njump = []\n[keys.duel]\nmove_up = []\nfier = ['x']\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	c := start(t, Config{Dir: dir})
	if c.expectToast(`line 5: duel has no control "fier"; it has move_up, fire`); len(c.toasts) != 1 {
		t.Errorf("the notes are %v", c.toasts)
	}
}

func TestRebindingInAPausedMatch(t *testing.T) {
	c := startSolo(t, "")
	c.tap(input.KeyEscape, input.KeyDown, input.KeyEnter, input.KeyUp, input.KeyEnter)
	c.reach("Controls")
	r := c.overlay.(*rebinder)
	expect := func(up, fire []input.Key) {
		t.Helper()
		if got := start(t, Config{Dir: c.savedDir()}).bound(c.seat.game); !slices.Equal(got[0].Keys, up) || !slices.Equal(got[1].Keys, fire) {
			t.Fatalf("the next run has %v and %v, want %v and %v", got[0].Keys, got[1].Keys, up, fire)
		}
	}
	c.click(&r.form, "W")
	c.look("rebind")
	c.tap(input.KeyF3, input.KeyF3, input.PadY, input.KeySpace) // only the last can go there
	c.expectToast(`taken from "Fire"`)
	expect([]input.Key{input.KeySpace, input.KeyUp, input.StickUp}, []input.Key{input.PadA})

	c.tap(input.PadDown, input.PadLeft, input.PadA, input.PadB) // round the edge, to Fire's second button
	c.tap(input.PadLeft, input.PadA, input.PadBack)             // clears its first
	c.tap(input.PadA, input.PadStart)                           // cancels
	c.look("controls")
	expect([]input.Key{input.KeySpace, input.KeyUp, input.StickUp}, []input.Key{input.PadB})

	c.tap(input.KeyEscape, input.KeyEscape)
	c.reach("Paused")
	c.tap(input.KeyEscape)
	c.Handle(input.Event{Kind: input.Press, Key: input.KeySpace})
	c.Handle(input.Event{Kind: input.Press, Key: input.PadB})
	c.until("the new keys to reach the room", func() bool { return c.probe().buttons == buttonUp|buttonFire })

	c.showControls()
	c.click(&c.overlay.(*rebinder).form, "Usual keys")
	expect(c.seat.game.Controls[0].Keys, c.seat.game.Controls[1].Keys)
}
