package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/client/app/view"
	"github.com/sortie/sortie/client/internal/hubbook"
	"github.com/sortie/sortie/client/internal/settings"
	"github.com/sortie/sortie/client/internal/view/maze"
	"github.com/sortie/sortie/client/internal/view/shooter"
)

var write = flag.String("write", "", "add the client's folder to this set of fixtures; see scripts/fixtures")

// choose changes every setting from its default.
func choose(s *settings.Settings) {
	s.Name, s.Hub, s.MusicVolume, s.EffectsVolume = "Zoë", "play.example.org", 15, 35
	s.FullScreen, s.Scaling, s.Resolution = true, settings.Whole, 540
	s.ScreenShake, s.Flashes, s.AutoFire = false, false, true
}

// rebound lists the controls that have other keys: the first has KeyA and PadUp, and so on.
var rebound = []struct {
	game     view.Game
	controls []string
}{
	{shooter.Game(), []string{"Move up", "Move left", "Move down", "Move right", "Fire", "Rapid fire", "Pod"}},
	{maze.Game(), []string{"Forward", "Back", "Turn left", "Turn right", "Fire"}},
}

func keysOf(control int) []input.Key {
	return []input.Key{input.KeyA + input.Key(control), input.PadUp + input.Key(control)}
}

// everyKey is a game with a control for each key, named after its number.
const everyKey = "every_key"

var remembered = []hubbook.Hub{
	{Address: "[2001:db8::7]:4300", Name: "The attic", Saved: true, Used: time.Unix(1_700_000_000, 0).UTC()},
	{Address: "play.example.org:4242", Name: "Zoë's hub", Used: time.Unix(1_800_000_000, 0).UTC(), Account: "Ann", Token: "an account's token"},
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeFolder(t *testing.T, dir settings.Dir) {
	check(t, dir.Update(func(s *settings.Settings) {
		choose(s)
		for _, each := range rebound {
			for i, control := range each.controls {
				s.Bind(each.game.Rules.Info().Name, control, keysOf(i))
			}
		}
		for key := input.KeyA; key <= input.PadRT; key++ {
			if unnamed := key.String() == fmt.Sprint("key_", int(key)); !key.Reserved() && (!unnamed || key == 100) {
				s.Bind(everyKey, fmt.Sprint(int(key)), []input.Key{key})
			}
		}
	}))
	book := hubbook.Open(dir.BookPath())
	for _, hub := range remembered {
		check(t, book.Update(hub.Address, func(kept *hubbook.Hub) { *kept = hub }))
	}
	guest := book.TakeGuest(remembered[0].Address, "Zoë")
	check(t, guest.Keep("a guest's token"))
	guest.Release()
}

func TestFixtures(t *testing.T) {
	folders, _ := filepath.Glob("../../../scripts/fixtures/testdata/*/client") // the pattern is well formed
	if *write != "" {
		folders = []string{filepath.Join(*write, "client")}
		writeFolder(t, settings.Dir(folders[0]))
	}
	if len(folders) == 0 {
		t.Fatal("no set has a client's folder")
	}
	for _, folder := range folders {
		t.Run(filepath.Base(filepath.Dir(folder)), func(t *testing.T) {
			dir := settings.Dir(t.TempDir())
			check(t, os.CopyFS(string(dir), os.DirFS(folder)))
			checkSettings(t, dir)
			book := hubbook.Open(dir.BookPath())
			if hubs := book.Hubs(); !reflect.DeepEqual(hubs, remembered) || book.Hub(remembered[1].Address).Token == "" {
				t.Errorf("the hubs are %+v", hubs)
			}
			if token := book.TakeGuest(remembered[0].Address, "Zoë").Token; token != "a guest's token" {
				t.Errorf("the guest's token is %q", token)
			}
			if _, err := os.Stat(dir.PinsPath()); err != nil { // scripts/fixtures tries its pin on a hub
				t.Error(err)
			}
		})
	}
}

func checkSettings(t *testing.T, dir settings.Dir) {
	got, err := dir.Load()
	check(t, err)
	want := settings.Defaults()
	if choose(&want); len(got.Keys[everyKey]) < 100 {
		t.Errorf("only %d keys are bound", len(got.Keys[everyKey]))
	}
	if want.Keys = got.Keys; !reflect.DeepEqual(got, want) {
		t.Errorf("the settings are %+v, want %+v", got, want)
	}
	for _, each := range rebound {
		for i, name := range each.controls {
			exists := slices.ContainsFunc(each.game.Controls, func(control view.Control) bool { return control.Name == name })
			if keys := got.Binding(each.game.Rules.Info().Name, name, nil); !exists || !slices.Equal(keys, keysOf(i)) {
				t.Errorf("the control %q (exists: %v) has the keys %v", name, exists, keys)
			}
		}
	}
	for number := range got.Keys[everyKey] {
		if keys := got.Binding(everyKey, number, nil); len(keys) != 1 || fmt.Sprint(int(keys[0])) != number {
			t.Errorf("the name of key %s now means %d", number, keys)
		}
	}
}
