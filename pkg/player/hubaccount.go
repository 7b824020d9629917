package player

import (
	"context"
	"strings"

	"github.com/sortie/sortie/protocol/lobby"
)

// logIn logs in over a new link, in the first way that options allow.
func (h *Hub) logIn(ctx context.Context, link *hubLink, options HubOptions) (login lobby.Login, err error) {
	h.mu.Lock()
	resume := lobby.Resume{Token: options.Token, RoomID: h.state.Room.ID, Cursor: h.cursor}
	h.mu.Unlock()
	credentials := lobby.Credentials{Name: options.Name, Password: options.Password}
	name, _, _ := strings.Cut(options.Name, "#") // from an earlier login, it may have the hub's number
	guest := func() error { return link.call(ctx, lobby.IDGuest, lobby.Guest{Name: name}, &login) }
	switch {
	case options.SignUp:
		err = link.call(ctx, lobby.IDSignUp, credentials, &login)
	case options.Password != "":
		err = link.call(ctx, lobby.IDLogIn, credentials, &login)
	case options.Token == "":
		err = guest()
	default:
		err = link.call(ctx, lobby.IDResume, resume, &login)
		if code := lobby.CodeOf(err); name != "" && (code == lobby.CodeBadToken || code == lobby.CodeInvalid) {
			err = guest()
		}
	}
	if err == nil && h.secret != "" {
		login.Profile = lobby.Profile{}
		err = link.call(ctx, lobby.IDClaim, lobby.Claim{Secret: h.secret}, &login.Profile)
	}
	return login, err
}

// redialOptions resume the login. A guest whom the hub has forgotten gets a new
// one, but an account never turns into a guest.
func (h *Hub) redialOptions() HubOptions {
	state := h.State()
	if !state.Guest {
		state.Name = ""
	}
	return HubOptions{Name: state.Name, Token: state.Token}
}

// ChangePassword changes the account's password. The login goes on under a new
// Token, which a client that saves one must save again.
func (h *Hub) ChangePassword(ctx context.Context, current, wanted string) error {
	var reply lobby.Token
	if err := h.call(ctx, lobby.IDPassword, lobby.Password{Old: current, New: wanted}, &reply); err != nil {
		return err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.state.Token = reply.Token
	h.signal()
	return nil
}

// LogOut gives up any seat, makes the token useless, and closes the Hub. After
// an error the player is still logged in.
func (h *Hub) LogOut(ctx context.Context) error {
	if err := h.Leave(ctx); err != nil {
		return err
	}
	if err := h.call(ctx, lobby.IDLogOut, nil, nil); err != nil {
		return err
	}
	h.Close()
	h.mu.Lock()
	defer h.mu.Unlock()
	h.state.Token = ""
	return nil
}

func (h *Hub) updateProfile(profile lobby.Profile) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if profile.Revision > h.profile.Revision {
		h.profile = profile
		h.signal()
	}
}
