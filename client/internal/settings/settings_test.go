package settings

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sortie/sortie/client/app/input"
)

func holding(t *testing.T, text string) Dir {
	t.Helper()
	dir := Dir(t.TempDir())
	if err := os.WriteFile(dir.Path(), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestUpdatesAccumulate(t *testing.T) {
	dir := Dir(filepath.Join(t.TempDir(), "not", "made", "yet"))
	for _, change := range []func(*Settings){
		func(s *Settings) { s.Name = `Zoë "한" 'x'` },
		func(s *Settings) { s.AutoFire, s.ScreenShake = true, false },
		func(s *Settings) { s.Bind("shooter", "Move up", []input.Key{input.KeyI, 135, input.PadY}) },
		func(s *Settings) { s.Bind("shooter", "Fire", nil) },
	} {
		if err := dir.Update(change); err != nil {
			t.Fatal(err)
		}
	}
	got, err := dir.Load()
	if got.Name != `Zoë "한" 'x'` || !got.AutoFire || got.ScreenShake || !got.Flashes || err != nil {
		t.Errorf("loaded %+v, %v", got, err)
	}
	usual := []input.Key{input.KeySpace}
	for control, want := range map[string][]input.Key{"Move up": {input.KeyI, 135, input.PadY}, "Fire": nil, "Pod": usual} {
		if keys := got.Binding("shooter", control, usual); !slices.Equal(keys, want) {
			t.Errorf("%s has the keys %v, want %v", control, keys, want)
		}
	}
}

func TestFilesFromOtherEditors(t *testing.T) {
	for _, text := range []string{
		"name = 'Ace'\nauto_fire = true\n",
		"\ufeffname = 'Ace'\r\nauto_fire = true\r\n",
		"name = 'Ace'\nauto_fire = true",
		"\xff\xfe" + strings.Join(strings.Split("name = 'Ace'\nauto_fire = true", ""), "\x00") + "\x00", // UTF-16
	} {
		got, err := holding(t, text).Load()
		want := Defaults()
		if want.Name, want.AutoFire = "Ace", true; !reflect.DeepEqual(got, want) || err != nil {
			t.Errorf("%q gave %+v, %v", text, got, err)
		}
	}
}

func TestBrokenFileIsExplainedAndKept(t *testing.T) {
	for text, cause := range map[string]string{
		"name = 'Ace'\nauto_fire = maybe\n":                           "line 2",
		"name = 'Ace'\n\nauto_fire = 'yes'\n":                         `line 3: "auto_fire" must be true or false`,
		"\r\nmusic_volume = 101\r\n":                                  "line 2: music_volume is 101, but must be from 0 to 100",
		"\n\nscaling = 'big'":                                         `line 3: scaling is "big", but must be one of fit, whole, stretch`,
		"[keys.maze]\nfire = ['w']\n[keys.shooter]\nfire = ['spcae']": `line 4: there is no key "spcae"`,
		"\nkeys = {shooter = {fire = ['escape']}}":                    `line 2: the client keeps the key "escape"`,
		"[keys.shooter]\nfire = 'w'":                                  "must be a list of keys",
		"name = 'Ace'\nautofire = true\n":                             `line 2: there is no setting "autofire"`,
		`name = "\u001b[2J"`:                                          "control code",
		"#" + strings.Repeat("x", maxFileBytes):                       "larger than",
	} {
		dir := holding(t, text)
		got, err := dir.Load()
		if err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), dir.Path()) {
			t.Errorf("got %v, want the file's name and %q", err, cause)
		}
		if !reflect.DeepEqual(got, Defaults()) {
			t.Errorf("%s: got %+v, want the defaults", cause, got)
		}
		err = dir.Update(func(s *Settings) { s.FullScreen = true })
		if kept, _ := os.ReadFile(dir.Path()); err == nil || string(kept) != text {
			t.Errorf("%s: saving returned %v, and left %.40q", cause, err, kept)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte("name = 'Ace'\nresolution = 720\n[keys.shooter]\nfire = ['space', 'pad_a']\n"))
	f.Fuzz(func(t *testing.T, text []byte) {
		if _, err := parse(text); err != nil && strings.HasPrefix(err.Error(), "line 0") {
			t.Errorf("the error has no line: %v", err)
		}
	})
}
