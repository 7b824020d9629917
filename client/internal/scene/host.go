package scene

import (
	"context"
	"errors"

	"github.com/sortie/sortie/client/internal/sound"
	"github.com/sortie/sortie/pkg/game"
)

// host is what one view may ask of the client.
type host struct {
	shell *Shell
	held  game.Input
}

func (h *host) Play(effect sound.Effect)    { h.shell.mixer.Play(effect) }
func (h *host) SetMusic(music *sound.Music) { h.shell.mixer.SetMusic(music) }
func (h *host) Hold(buttons game.Input)     { h.held = buttons }

func (h *host) Command(text string, answered func(error)) {
	s, st := h.shell, h.shell.seat
	if answered == nil {
		answered = s.refused
	}
	s.inOrder(func(ctx context.Context) error {
		if st == nil {
			return errors.New("a replay takes no commands")
		}
		return st.room.Command(ctx, text)
	}, answered)
}
