package lobby

import (
	"context"
	"errors"
	"net/netip"
	"strings"
	"time"

	"github.com/sortie/sortie/hub/internal/link"
	"github.com/sortie/sortie/hub/internal/store"
	proto "github.com/sortie/sortie/protocol/lobby"
)

// checkBans refuses a player who is banned. A ban on an address spares the
// accounts of administrators, so that they can always lift it.
func (l *Lobby) checkBans(ctx context.Context, player store.Player, address netip.Addr) error {
	if player.Admin {
		address = netip.Addr{}
	}
	ban, err := l.store.FindBan(ctx, player.ID, proto.FoldName(player.Name), address, time.Now())
	if err == nil {
		return banned(ban)
	}
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	return err
}

func banned(ban store.Ban) *proto.Error {
	return proto.Errorf(proto.CodeBanned, "%s is banned from this hub %s", ban.Target, describeBan(ban).Terms())
}

func describeBan(ban store.Ban) proto.Banned {
	described := proto.Banned{Target: ban.Target, Reason: ban.Reason, By: ban.By}
	if !ban.Until.IsZero() {
		described.Until = ban.Until.UnixMilli()
	}
	return described
}

// parseAddresses reads an address or a range. An IPv6 address stands for its /64.
func parseAddresses(target string) (addresses netip.Prefix, valid bool) {
	if address, err := netip.ParseAddr(target); err == nil {
		return link.AddressGroup(address.Unmap()), true
	}
	addresses, err := netip.ParsePrefix(target)
	if err == nil && addresses.Addr().Is4In6() {
		addresses = netip.PrefixFrom(addresses.Addr().Unmap(), addresses.Bits()-96)
	}
	return addresses.Masked(), addresses.IsValid()
}

// rangeName is read back by parseAddresses as the same range.
func rangeName(addresses netip.Prefix) string {
	if addresses.IsSingleIP() && addresses.Addr().Is4() {
		return addresses.Addr().String()
	}
	return addresses.String()
}

func covers(addresses netip.Prefix, p *presence) bool {
	return addresses.Contains(p.address.Addr().WithZone(""))
}

// Ban keeps out a player or some addresses, and puts out those who are here.
func (l *Lobby) Ban(ctx context.Context, by Moderator, request proto.Ban) (proto.Banned, error) {
	if err := request.Validate(); err != nil {
		return proto.Banned{}, invalid(err)
	}
	ban, err := l.aimBan(ctx, by, request)
	if err != nil {
		return proto.Banned{}, err
	}
	ban.Reason, ban.By = strings.TrimSpace(request.Reason), by.me.name
	if request.Seconds > 0 {
		ban.Until = time.Now().Add(time.Duration(request.Seconds) * time.Second)
	}
	l.log.Info("banning", "target", ban.Target, "by", by.String(), "terms", describeBan(ban).Terms())
	order := Order{Expel: banned(ban), Addresses: ban.Addresses}
	if ban.PlayerID != "" {
		order.PlayerIDs = []string{ban.PlayerID}
	}
	return describeBan(ban), l.enact(ctx, order, func(ctx context.Context) error { return l.store.AddBan(ctx, ban) })
}

// aimBan works out whom a request means.
func (l *Lobby) aimBan(ctx context.Context, by Moderator, request proto.Ban) (store.Ban, error) {
	addresses, isAddress := parseAddresses(strings.TrimSpace(request.Target))
	if !isAddress {
		player, err := l.target(ctx, by, request.Target)
		if err != nil || !request.Address {
			return store.Ban{Target: player.Name, Key: proto.FoldName(player.Name), PlayerID: player.ID}, err
		}
		p := l.logins.anyWithID(player.ID)
		if p.state == stopped {
			return store.Ban{}, proto.Errorf(proto.CodeNoSuchPlayer, "%s is not logged in, so their address is not known", player.Name)
		}
		addresses = link.AddressGroup(p.address.Addr())
	}
	if covers(addresses, &by.me) && !by.me.admin {
		return store.Ban{}, proto.Errorf(proto.CodeForbidden, "a ban on %s would shut you out too", rangeName(addresses))
	}
	return store.Ban{Target: rangeName(addresses), Key: addresses.String(), Addresses: addresses}, nil
}

// Unban lifts the ban on a name, an address or a range.
func (l *Lobby) Unban(ctx context.Context, by Moderator, target string) error {
	key := proto.FoldName(target)
	if addresses, isAddress := parseAddresses(strings.TrimSpace(target)); isAddress {
		key = addresses.String()
	}
	err := l.store.RemoveBan(ctx, key, time.Now())
	if errors.Is(err, store.ErrNotFound) {
		return proto.Errorf(proto.CodeNoSuchBan, "there is no ban on %s", target)
	}
	if err == nil {
		l.log.Info("lifted a ban", "target", target, "by", by.String())
	}
	return err
}

// Bans lists those in force.
func (l *Lobby) Bans(ctx context.Context) ([]proto.Banned, error) {
	stored, err := l.store.Bans(ctx, time.Now())
	bans := make([]proto.Banned, len(stored))
	for i, ban := range stored {
		bans[i] = describeBan(ban)
	}
	return bans, err
}

func (s *session) ban(ctx context.Context, me presence, request proto.Ban) (any, error) {
	return s.lobby.Ban(ctx, Moderator{me}, request)
}

func (s *session) unban(ctx context.Context, me presence, request proto.Unban) (any, error) {
	return nil, s.lobby.Unban(ctx, Moderator{me}, request.Target)
}

func (s *session) bans(ctx context.Context, _ presence, _ none) (any, error) {
	bans, err := s.lobby.Bans(ctx)
	return proto.Bans{Bans: bans}, err
}
