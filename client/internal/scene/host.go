package scene

import (
	"context"
	"errors"

	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/client/app/sound"
	"github.com/sortie/sortie/client/app/view"
	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/player"
)

// host is what one view may ask of the client.
type host struct {
	shell *Shell
	// room is nil in a replay.
	room *player.Room
	held game.Input
}

func (h *host) Play(effect sound.Effect)    { h.shell.desk.Play(effect) }
func (h *host) SetMusic(music *sound.Music) { h.shell.desk.Mixer.SetMusic(music) }
func (h *host) Hold(buttons game.Input)     { h.held = buttons }

func (h *host) Bound(key input.Key) game.Input { return view.Bound(h.shell.controls, key) }

func (h *host) Command(text string, answered func(error)) {
	if answered == nil {
		answered = h.shell.refused
	}
	h.shell.inOrder(func(ctx context.Context) error {
		if h.room == nil {
			return errors.New("a replay takes no commands")
		}
		return h.room.Command(ctx, text)
	}, answered)
}

// newFrame returns a frame with the player's choices filled in.
func (s *Shell) newFrame() view.Frame {
	return view.Frame{Shake: s.settings.ScreenShake, Flashes: s.settings.Flashes, Device: s.desk.Device}
}

// reportOf returns what a view adds to the results.
func reportOf(v view.View) view.Report {
	if reporter, ok := v.(view.Reporter); ok {
		return reporter.Report()
	}
	return view.Report{}
}
