package player

import (
	"context"

	"github.com/sortie/sortie/protocol/lobby"
)

// Announce lets an administrator speak to all who are logged in, past any mute.
func (h *Hub) Announce(ctx context.Context, text string) error {
	return h.call(ctx, lobby.IDAnnounce, lobby.Say{Text: text}, nil)
}

// StartMatch lets an administrator start any room's match, ready or not.
func (h *Hub) StartMatch(ctx context.Context, room int) error {
	return h.call(ctx, lobby.IDStart, lobby.Control{Room: room}, nil)
}

// StopMatch lets an administrator end any room's match, with no result.
func (h *Hub) StopMatch(ctx context.Context, room int) error {
	return h.call(ctx, lobby.IDStop, lobby.Control{Room: room}, nil)
}

// Kick lets an administrator end a player's login and seat.
func (h *Hub) Kick(ctx context.Context, name, reason string) error {
	return h.call(ctx, lobby.IDKick, lobby.Kick{Name: name, Reason: reason}, nil)
}

// Ban lets an administrator kick a player or an address, and keep them out.
func (h *Hub) Ban(ctx context.Context, ban lobby.Ban) (banned lobby.Banned, err error) {
	err = h.call(ctx, lobby.IDBan, ban, &banned)
	return banned, err
}

// Unban lets an administrator lift the ban with that Target.
func (h *Hub) Unban(ctx context.Context, target string) error {
	return h.call(ctx, lobby.IDUnban, lobby.Unban{Target: target}, nil)
}

// Bans lets an administrator list the bans in force.
func (h *Hub) Bans(ctx context.Context) ([]lobby.Banned, error) {
	var reply lobby.Bans
	err := h.call(ctx, lobby.IDBans, nil, &reply)
	return reply.Bans, err
}
