package bots

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sortie/sortie/pkg/game"
)

// crew is the bots that share one room, or that all stay in the lobby.
type crew struct {
	run  *run
	name string
	bots []*bot
	// createdAt is when the crew asked for its room, if it did.
	createdAt time.Time
}

// board logs the bots in and seats them. None plays until all have tried, so a
// match does not start without them.
func (c *crew) board(ctx context.Context) {
	each(c.bots, func(b *bot) { b.login(ctx) })
	online := slices.DeleteFunc(slices.Clone(c.bots), func(b *bot) bool { return b.hub == nil })
	switch r := c.run; {
	case len(online) == 0:
	case r.Idle > 0:
		for _, b := range online {
			b.joined = true
		}
	case r.Join > 0:
		g, err := r.gameOfRoom(online[0])
		if err != nil {
			r.Log.Printf("cannot join room %d: %v", r.Join, err)
			return
		}
		each(online, func(b *bot) { b.join(ctx, r.Join, g) })
	default:
		c.createdAt = time.Now()
		if number, created := online[0].create(ctx, c.name); created {
			each(online[1:], func(b *bot) { b.join(ctx, number, r.Game) })
		}
	}
}

// gameOfRoom returns the game of the room to be joined. If the hub lists no such
// room any game will do, for the hub will refuse the join and say why.
func (r *run) gameOfRoom(b *bot) (game.Game, error) {
	for _, room := range b.hub.Rooms() {
		if room.Number == r.Join {
			return Find(r.Games, room.Game)
		}
	}
	return r.Game, nil
}

// Find returns the game with the given name.
func Find(games []game.Game, name string) (game.Game, error) {
	var names []string
	for _, g := range games {
		if g.Info().Name == name {
			return g, nil
		}
		names = append(names, g.Info().Name)
	}
	return nil, fmt.Errorf("bots cannot play %q; they play %s", name, strings.Join(names, ", "))
}
