package text

import (
	"context"
	"strconv"
	"time"
)

func (c *client) chat(ctx context.Context, r request) (string, error) {
	switch {
	case c.seat != nil:
		return "", c.seat.room.Say(ctx, r.text)
	case c.hub != nil:
		return "", c.hub.Say(ctx, r.text)
	}
	return "", errNoLogin
}

func (c *client) mute(ctx context.Context, r request) (string, error) {
	if len(r.words) > 0 {
		return "", c.hub.Mute(ctx, r.arg(0), true)
	}
	muted := c.hub.Muted()
	for _, name := range muted {
		c.say("MUTED", "%s", quote(name))
	}
	return strconv.Itoa(len(muted)), nil
}

func (c *client) unmute(ctx context.Context, r request) (string, error) {
	return "", c.hub.Mute(ctx, r.arg(0), false)
}

func (c *client) listPlayers(ctx context.Context, r request) (string, error) {
	list, err := c.hub.Who(ctx, r.arg(0))
	for _, p := range list.Players {
		c.say("PLAYER", "%s %s %d%s%s", quote(p.Name), p.State, p.Room, flag(p.Guest, "guest"), flag(p.Admin, "administrator"))
	}
	return strconv.Itoa(list.Total), err
}

func (c *client) unkick(ctx context.Context, r request) (string, error) {
	return "", c.seat.room.Unkick(ctx, r.arg(0))
}

func (c *client) unban(ctx context.Context, r request) (string, error) {
	return "", c.hub.Unban(ctx, r.arg(0))
}

func (c *client) listBans(ctx context.Context, _ request) (string, error) {
	bans, err := c.hub.Bans(ctx)
	for _, ban := range bans {
		until := "forever"
		if ban.Until != 0 {
			until = moment(ban.Until)
		}
		c.say("BAN", "%s %s %s", quote(ban.Target), until, ban.Reason)
	}
	return strconv.Itoa(len(bans)), err
}

// moment writes Unix milliseconds as one word.
func moment(ms int64) string { return time.UnixMilli(ms).UTC().Format(time.RFC3339) }
