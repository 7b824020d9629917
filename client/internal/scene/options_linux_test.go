package scene

import (
	"os"
	"syscall"
	"testing"

	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/client/internal/settings"
)

func TestASlowDiskHoldsUpNoFrame(t *testing.T) {
	c := start(t, Config{})
	path := c.config.Dir.Path()
	if err := syscall.Mkfifo(path, 0o600); err != nil { // whose reader waits for a writer
		t.Fatal(err)
	}
	c.tap(input.KeyF11)
	c.save(func(s *settings.Settings) { s.MusicVolume = 10 })
	c.save(func(s *settings.Settings) { s.MusicVolume = 20 })
	c.frame()
	if err := os.WriteFile(path, []byte("name = 'Ace'\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	c.Close()
	if saved, err := c.config.Dir.Load(); err != nil || saved.Name != "Ace" || !saved.FullScreen || saved.MusicVolume != 20 {
		t.Errorf("the file holds %+v, %v", saved, err)
	}
}
