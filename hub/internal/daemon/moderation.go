package daemon

import (
	"net/http"
	"strconv"
	"time"

	"github.com/sortie/sortie/hub/internal/admin"
	"github.com/sortie/sortie/hub/internal/lobby"
	"github.com/sortie/sortie/hub/internal/store"
	proto "github.com/sortie/sortie/protocol/lobby"
)

// operator is who gives the orders that come over the admin socket.
var operator lobby.Moderator

func (h *hub) say(r *http.Request) (struct{}, error) {
	return struct{}{}, h.lobby.Announce(operator, r.FormValue("text"))
}

func (h *hub) kick(r *http.Request) (admin.Kicked, error) {
	name, err := h.lobby.Kick(r.Context(), operator, proto.Kick{Name: r.FormValue("name"), Reason: r.FormValue("reason")})
	return admin.Kicked{Name: name}, err
}

func (h *hub) ban(r *http.Request) (admin.Ban, error) {
	length, err := strconv.Atoi(r.FormValue("seconds"))
	if err != nil {
		return admin.Ban{}, err
	}
	ban, err := h.lobby.Ban(r.Context(), operator, proto.Ban{
		Target: r.FormValue("target"), Address: r.FormValue("address") == "true", Reason: r.FormValue("reason"), Seconds: length,
	})
	return describeBan(ban), err
}

func (h *hub) unban(r *http.Request) (struct{}, error) {
	return struct{}{}, h.lobby.Unban(r.Context(), operator, r.FormValue("target"))
}

func (h *hub) listBans(r *http.Request) ([]admin.Ban, error) {
	inForce, err := h.lobby.Bans(r.Context())
	bans := []admin.Ban{}
	for _, ban := range inForce {
		bans = append(bans, describeBan(ban))
	}
	return bans, err
}

func describeBan(ban proto.Banned) admin.Ban {
	described := admin.Ban{Target: ban.Target, Reason: ban.Reason, By: ban.By}
	if ban.Until != 0 {
		described.Until = new(time.UnixMilli(ban.Until).UTC())
	}
	return described
}

func (h *hub) listAccounts(r *http.Request) ([]admin.Account, error) {
	players, err := h.store.Accounts(r.Context())
	accounts := []admin.Account{}
	for _, player := range players {
		accounts = append(accounts, describeAccount(player))
	}
	return accounts, err
}

func (h *hub) resetPassword(r *http.Request) (admin.Account, error) {
	player, password, err := h.lobby.ResetPassword(r.Context(), r.FormValue("name"))
	account := describeAccount(player)
	account.Password = password
	return account, err
}

func (h *hub) setAdmin(r *http.Request) (admin.Account, error) {
	player, err := h.lobby.SetAdmin(r.Context(), r.FormValue("name"), r.FormValue("admin") == "true")
	return describeAccount(player), err
}

func (h *hub) deleteAccount(r *http.Request) (admin.Account, error) {
	player, err := h.lobby.DeleteAccount(r.Context(), r.FormValue("name"))
	return describeAccount(player), err
}

func describeAccount(player store.Player) admin.Account {
	return admin.Account{Name: player.Name, ID: player.ID, Admin: player.Admin, Created: player.Created.UTC()}
}
