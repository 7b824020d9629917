package scene

import (
	"context"
	"path/filepath"

	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/pkg/player"
)

// ownHub stands for the address of the hub that the player hosts. No hub has it.
const ownHub = "(hosted)"

func (s *Shell) hostDir() string { return filepath.Join(string(s.config.Dir), "hub") }

// hostGame starts a hub for the local network, and logs in as its administrator.
func (s *Shell) hostGame() {
	if s.hosted != nil {
		s.connect(s.attemptAt(ownHub))
		return
	}
	options, last := player.HostOptions{DataDir: s.hostDir(), FilesDir: string(s.config.Dir), Name: s.settings.Name + "'s game"}, s.lastHosted
	start := func(ctx context.Context) (*player.Hosted, error) {
		if last != nil {
			<-last.Done() // it has the port and the folder until then
		}
		return player.Host(ctx, options)
	}
	await(s, "Starting a hub", "Opening "+options.Name+" to this network…", start, (*player.Hosted).Close, func(hosted *player.Hosted, err error) {
		if err != nil {
			s.fail("Cannot host", err)
			return
		}
		s.hosted, s.lastHosted = hosted, hosted
		s.connect(s.attemptAt(ownHub))
	})
}

func (s *Shell) stopHosting() {
	if s.hosted != nil {
		s.calls.Go(s.hosted.Close)
		s.hosted = nil
	}
}

// leaveFor disconnects and shows another screen, after asking a host.
func (s *Shell) leaveFor(show func()) {
	leave := func() {
		s.disconnect()
		show()
	}
	if s.hosted == nil {
		leave()
		return
	}
	s.openDialog(&dialog{heading: "Stop hosting?", text: "Your hub and all its matches will end, for every player.", color: ui.Warn},
		answer{"Keep hosting", nil}, answer{"Stop", leave})
}
