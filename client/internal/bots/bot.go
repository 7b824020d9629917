package bots

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/play"
	"github.com/sortie/sortie/protocol/wire"
)

const (
	// retryInterval is the wait before asking a room again for what it refused.
	retryInterval = time.Second
	// leaveTimeout bounds telling the hub of a bot's leaving.
	leaveTimeout = 2 * time.Second
)

// bot is one guest. Its hub connection and its room each ride out a restart by
// themselves, so a bot is dropped only when one of them gives up.
type bot struct {
	run *run
	// index counts from 1 through the whole run.
	index int
	hub   *player.Hub
	room  *player.Room
	// number is the room's, which the network goroutine reads.
	number atomic.Int64

	// reported is the last refusal that was logged.
	reported string

	joined, dropped bool
	matches         int
	snapshots       snapshotMeter
	events          eventMeter
	stats           player.Stats
}

// complain logs a failure. Its text may have come from a peer.
func (b *bot) complain(what string, err error) {
	b.run.Log.Printf("bot %d %s: %s", b.index, what, wire.Printable(err.Error()))
}

func (b *bot) login(ctx context.Context) {
	b.run.dialling <- struct{}{}
	defer func() { <-b.run.dialling }()
	if ctx.Err() != nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	hub, err := player.Dial(ctx, b.run.Hub, player.HubOptions{Name: fmt.Sprintf("Bot %d", b.index), Pins: &b.run.pins})
	if err != nil {
		b.complain("could not log in", err)
		return
	}
	b.hub = hub
}

func (b *bot) roomOptions(g game.Game) player.RoomOptions {
	return player.RoomOptions{
		Line: b.run.Line,
		Bot:  g.NewBot(botSeed(b.run.Seed, b.index)),
		Observer: player.Observer{Snapshot: func(snapshot player.SnapshotInfo) {
			b.snapshots.observe(snapshot)
			b.run.trace(b.number.Load(), b.index, snapshot)
		}},
	}
}

// create opens a room, and returns its number.
func (b *bot) create(ctx context.Context, name string) (int, bool) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	room, err := b.hub.Create(ctx, name, b.run.Game.Info().Name, b.run.Options, b.roomOptions(b.run.Game))
	if err != nil {
		b.complain("could not create a room", err)
		return 0, false
	}
	number := b.hub.State().Room.Number
	b.number.Store(int64(number))
	b.room, b.joined = room, true
	return number, true
}

func (b *bot) join(ctx context.Context, number int, g game.Game) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	b.number.Store(int64(number))
	room, err := b.hub.Join(ctx, number, b.roomOptions(g))
	if err != nil {
		b.complain(fmt.Sprintf("could not join room %d", number), err)
		return
	}
	b.room, b.joined = room, true
}

// stay keeps the bot where it is until it is done there, and then logs it out.
func (b *bot) stay(ctx context.Context) {
	if b.hub == nil {
		return
	}
	defer b.hub.Close()
	switch {
	case b.room != nil:
		b.play(ctx)
		b.stats = b.room.Stats()
		b.events.observe(b.room.Notices())
		if err := b.room.Err(); err != nil {
			b.dropped = true
			b.complain(fmt.Sprintf("was dropped from room %d", b.number.Load()), err)
		}
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), leaveTimeout)
		defer cancel()
		_ = b.hub.Leave(ctx) // The room has been told, and frees the seat without the hub.
	case b.joined:
		select {
		case <-ctx.Done():
		case <-b.hub.Done():
			b.dropped = true
			b.complain("was dropped by the hub", b.hub.Err())
		}
	}
}

// play takes part in match after match. The room's connection runs the policy.
func (b *bot) play(ctx context.Context) {
	counted, refusal := lastResult(b.room.State()), ""
	for {
		b.events.observe(b.room.Notices())
		state := b.room.State()
		if finished := lastResult(state); finished > counted {
			counted = finished
			if b.matches++; b.matches == b.run.Matches {
				return
			}
		}
		var retry <-chan time.Time
		if err := b.prepare(ctx, state); err != nil {
			retry = time.After(retryInterval)
			// One refusal may be a race with another player. Two alike are news.
			if err.Error() == refusal {
				b.reportOnce(err)
			}
			refusal = err.Error()
		}
		select {
		case <-b.room.Changed():
		case <-retry:
		case <-b.room.Done():
			return
		case <-ctx.Done():
			return
		}
	}
}

func (b *bot) reportOnce(refusal error) {
	if refusal.Error() != b.reported {
		b.reported = refusal.Error()
		b.complain(fmt.Sprintf("is waiting in room %d", b.number.Load()), refusal)
	}
}

// lastResult returns the number of the last match that finished, or -1.
func lastResult(state player.RoomState) int {
	if state.Result == nil {
		return -1
	}
	return state.Result.Match
}

// prepare does the bot's part toward the next match: the owner starts it once
// everyone else is ready, and any other bot says that it is.
func (b *bot) prepare(ctx context.Context, state player.RoomState) error {
	mine := slices.IndexFunc(state.Seats, func(s player.SeatState) bool { return s.Seat == state.Seat })
	if state.Phase == play.Playing || mine < 0 {
		return nil
	}
	unready := func(s player.SeatState) bool { return !s.Ready && !s.Owner }
	switch me := state.Seats[mine]; {
	case unready(me):
		return b.room.SetReady(ctx, true)
	case me.Owner && len(state.Seats) >= state.MinSeats && !slices.ContainsFunc(state.Seats, unready):
		return b.room.Start(ctx)
	}
	return nil
}
