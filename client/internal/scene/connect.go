package scene

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/sortie/sortie/client/internal/settings"
	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/pkg/player"
)

// defaultHub is the address that an empty field stands for.
const defaultHub = "localhost"

// newAddress returns the screen that asks for a hub and a name.
func newAddress(s *Shell) *sheet {
	sh := &sheet{Shell: s, heading: "Multiplayer", detail: "Connect to a hub to see its rooms.", back: s.showMenu}
	address := &ui.TextField{
		Row:         ui.Row{Label: "Hub address", Help: "A host name or an IP address, with :port if it is not 4242."},
		Placeholder: defaultHub, Limit: settings.MaxAddress,
	}
	address.SetText(s.settings.Hub)
	name := s.nameField()
	sh.add(address, &address.Row)
	sh.add(name, &name.Row)
	sh.finish(&ui.Button{Label: "Connect", Press: func() {
		hub := cmp.Or(address.Text(), defaultHub)
		if _, err := player.ParseAddress(hub); err != nil {
			sh.form.Focus(address)
			s.toast(sentence(err), ui.Warn)
			return
		}
		if name.Text() == "" {
			sh.form.Focus(name)
			s.toast("Type a name first.", ui.Warn)
			return
		}
		s.save(func(saved *settings.Settings) { saved.Hub, saved.Name = hub, name.Text() })
		trust := ""
		if sameHub(hub, s.config.Hub) { // a second try must be as strict as the first
			trust = s.config.Trust
		}
		s.connect(hub, trust, 0)
	}}, &ui.Button{Label: "Back", Press: sh.back})
	return sh
}

func sameHub(a, b string) bool {
	a, errA := player.ParseAddress(a)
	b, errB := player.ParseAddress(b)
	return errA == nil && errB == nil && a == b
}

// connect logs in to a hub and shows its lobby, and then joins room if that is not 0.
func (s *Shell) connect(address, trust string, room int) {
	name, pinsPath := s.settings.Name, s.config.Dir.PinsPath()
	dial := func(ctx context.Context) (*player.Hub, error) {
		pins, err := player.OpenPins(pinsPath)
		if err != nil {
			return nil, err
		}
		return player.Dial(ctx, address, player.HubOptions{Name: name, Pins: pins, Trust: trust})
	}
	await(s, "Connecting", "Calling the hub at "+address+"…", dial, (*player.Hub).Close, func(hub *player.Hub, err error) {
		if changed, ok := errors.AsType[*player.PinError](err); ok {
			s.askAboutKey(changed, room)
			return
		}
		if err != nil {
			s.fail("Cannot connect", err)
			return
		}
		if sameHub(address, s.config.Hub) {
			s.config.Trust = "" // it is pinned now
		}
		s.hub = hub
		s.showLobby()
		if room != 0 {
			s.join(room)
		}
	})
}

func (s *Shell) askAboutKey(changed *player.PinError, room int) {
	const heading = "The hub's key has changed"
	s.config.Log.Error(heading, "cause", changed)
	text := fmt.Sprintf("Either the hub at %s was reinstalled, or this is an impostor. Trust the new key only if the hub's operator confirms it.\n\n"+
		"Expected:\n%s\n\nOffered now:\n%s", changed.Addr, changed.Pinned, changed.Offered)
	s.openDialog(&dialog{heading: heading, text: text, color: ui.Warn},
		answer{"Cancel", nil},
		answer{"Trust new key", func() { s.connect(changed.Addr, changed.Offered, room) }})
}

// followHub notices a login that has ended for good. A player in a room needs
// no hub, and is told on leaving it.
func (s *Shell) followHub() {
	if s.hub == nil || s.seat != nil || s.dialog != nil || !isClosed(s.hub.Done()) {
		return
	}
	err := s.hub.Err()
	s.leaveHub()
	s.show(newAddress(s))
	if changed, ok := errors.AsType[*player.PinError](err); ok {
		s.askAboutKey(changed, 0)
	} else if err != nil {
		s.fail("Disconnected", err)
	}
}

func (s *Shell) leaveHub() {
	if s.hub != nil {
		s.calls.Go(s.hub.Close)
		s.hub = nil
	}
}

func isClosed(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}
