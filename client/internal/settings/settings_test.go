package settings

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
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
	} {
		if err := dir.Update(change); err != nil {
			t.Fatal(err)
		}
	}
	got, err := dir.Load()
	if want := (Settings{Name: `Zoë "한" 'x'`, AutoFire: true}); got != want || err != nil {
		t.Errorf("loaded %+v, %v; want %+v", got, err, want)
	}
}

func TestFilesFromOtherEditors(t *testing.T) {
	for _, text := range []string{
		"name = 'Ace'\nauto_fire = true\n",
		"\ufeffname = 'Ace'\r\nauto_fire = true\r\n",
		"name = 'Ace'\nauto_fire = true",
	} {
		got, err := holding(t, text).Load()
		if want := (Settings{Name: "Ace", AutoFire: true, ScreenShake: true}); got != want || err != nil {
			t.Errorf("%q gave %+v, %v", text, got, err)
		}
	}
}

func TestBrokenFileIsExplainedAndKept(t *testing.T) {
	for text, cause := range map[string]string{
		"name = 'Ace'\nauto_fire = maybe\n":     "line 2",
		"name = 'Ace'\n\nauto_fire = 'yes'\n":   "line 3",
		"name = 'Ace'\nautofire = true\n":       `line 2: there is no setting "autofire"`,
		`name = "\u001b[2J"`:                    "control code",
		"#" + strings.Repeat("x", maxFileBytes): "larger than",
	} {
		dir := holding(t, text)
		got, err := dir.Load()
		if err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), dir.Path()) {
			t.Errorf("got %v, want the file's name and %q", err, cause)
		}
		if got != defaults() {
			t.Errorf("%s: got %+v, want the defaults", cause, got)
		}
		err = dir.Update(func(s *Settings) { s.FullScreen = true })
		if kept, _ := os.ReadFile(dir.Path()); err == nil || string(kept) != text {
			t.Errorf("%s: saving returned %v, and left %.40q", cause, err, kept)
		}
	}
}
