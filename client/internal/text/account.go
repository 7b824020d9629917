package text

import (
	"context"
	"errors"

	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/lobby"
)

func (c *client) logInAsGuest(ctx context.Context, r request) (string, error) {
	return c.dial(ctx, player.HubOptions{Name: r.arg(0)})
}

func (c *client) logIn(ctx context.Context, r request) (string, error) {
	if r.arg(1) == "" { // which would be a guest's login
		return "", errUsage
	}
	return c.dial(ctx, player.HubOptions{Name: r.arg(0), Password: r.arg(1)})
}

func (c *client) signUp(ctx context.Context, r request) (string, error) {
	return c.dial(ctx, player.HubOptions{Name: r.arg(0), Password: r.arg(1), SignUp: true})
}

// dial logs in, and takes up any seat that is held for the player.
func (c *client) dial(ctx context.Context, options player.HubOptions) (string, error) {
	if c.hub != nil {
		return "", lobby.Errorf(lobby.CodeWrongState, "you are logged in as %s: LOGOUT first", c.hub.State().Name)
	}
	options.Pins, options.Trust = c.Pins, c.Trust
	guest := c.Book.TakeGuest(c.Hub, options.Name)
	if options.Password == "" && !options.SignUp {
		options.Token = guest.Token
	}
	hub, err := player.Dial(ctx, c.Hub, options)
	if c.unreachable = nil; err != nil {
		if guest.Release(); lobby.CodeOf(err) == "" && !errors.Is(err, context.Canceled) {
			c.unreachable = err
		}
		return "", err
	}
	c.disconnect() // from a room that outlasted an earlier login
	c.hub, c.hubDown = hub, false
	state := hub.State()
	if !state.Guest {
		guest.Drop()
	} else if c.guest, err = guest, guest.Keep(state.Token); err != nil {
		c.say("INFO", "If this program is killed, you will not get your seat back: %v", err)
	}
	if state.HeldRoom != 0 {
		c.say("HELD", "%d", state.HeldRoom)
		if _, err := c.enter(ctx, lobby.Join{Room: state.HeldRoom}); err != nil {
			c.say("CLOSED", "room %s %v", codeOf(err), err)
		}
	}
	return quote(state.Name) + flag(state.Guest, "guest") + flag(state.Admin, "administrator"), nil
}

func (c *client) releaseGuest() {
	if c.guest != nil {
		c.guest.Release()
	}
	c.guest = nil
}

func (c *client) changePassword(ctx context.Context, r request) (string, error) {
	return "", c.hub.ChangePassword(ctx, r.arg(0), r.arg(1))
}

func (c *client) logOut(ctx context.Context, _ request) (string, error) {
	err := c.hub.LogOut(ctx)
	if err == nil {
		c.disconnect()
	}
	return "", err
}
