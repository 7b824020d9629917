// Package bots plays matches with computer players and measures what they
// receive. They use the same library and wire as the desktop client.
package bots

import (
	"context"
	"fmt"
	"io"
	"log"
	"sync"
	"time"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/netsim"
	"github.com/sortie/sortie/pkg/player"
)

const (
	// MaxBots is the most bots in one run.
	MaxBots = 50_000
	// maxDialling is the most logins under way at once, so that a large run does
	// not look like a flood to the hub.
	maxDialling = 16
	// requestTimeout bounds a login, a create or a join.
	requestTimeout = 30 * time.Second
)

// Config says what a run does.
type Config struct {
	// Hub is the hub's address.
	Hub string
	// Games are those that bots can play, and Game is the one to create rooms for.
	Games   []game.Game
	Game    game.Game
	Options game.Options
	// Rooms rooms get Players bots each. If Join is set they go to that room
	// instead, and if Idle is set that many stay in the lobby.
	Rooms, Players, Join, Idle int
	// Duration counts from when every bot has joined or failed to. It and
	// Matches, which is for each room, are 0 for no limit.
	Duration time.Duration
	Matches  int
	Seed     uint64
	// Line is imitated between each bot and its room.
	Line netsim.Line
	// Log is told of each failure as it happens.
	Log *log.Logger
	// Trace, if not nil, gets one line for each snapshot, in one Write:
	// Unix time in microseconds, room, bot, match and step.
	Trace io.Writer
}

// run is what the bots of one run share.
type run struct {
	Config
	// pins last only for this run.
	pins     player.Pins
	dialling chan struct{}

	traceMu sync.Mutex // guards Trace
}

// Run plays until ctx is done or a limit is reached. A bot that fails is logged
// and counted, and the others play on.
func Run(ctx context.Context, config Config) Report {
	r := &run{Config: config, dialling: make(chan struct{}, maxDialling)}
	ctx, stop := context.WithCancel(ctx)
	defer stop()

	crews := r.muster()
	var seated, playing sync.WaitGroup
	for _, c := range crews {
		seated.Add(1)
		playing.Go(func() {
			c.board(ctx)
			seated.Done()
			each(c.bots, func(b *bot) { b.stay(ctx) })
		})
	}
	seated.Wait()
	if r.Duration > 0 {
		defer time.AfterFunc(r.Duration, stop).Stop()
	}
	playing.Wait()
	return summarise(crews)
}

// muster makes the bots, a crew for each room.
func (r *run) muster() []*crew {
	rooms, size := r.Rooms, r.Players
	switch {
	case r.Idle > 0:
		rooms, size = 1, r.Idle
	case r.Join > 0:
		rooms = 1
	}
	crews := make([]*crew, rooms)
	for i := range crews {
		crews[i] = &crew{run: r, name: fmt.Sprintf("Bots %d", i+1)}
		for seat := range size {
			crews[i].bots = append(crews[i].bots, &bot{run: r, index: i*size + seat + 1})
		}
	}
	return crews
}

func (r *run) trace(room int64, bot int, snapshot player.SnapshotInfo) {
	r.traceMu.Lock()
	defer r.traceMu.Unlock()
	if r.Trace == nil {
		return
	}
	if _, err := fmt.Fprintln(r.Trace, snapshot.At.UnixMicro(), room, bot, snapshot.Match, snapshot.Step); err != nil {
		r.Log.Printf("the trace ends here: %v", err)
		r.Trace = nil
	}
}

// each calls do for all the bots at once, and waits.
func each(bots []*bot, do func(*bot)) {
	var all sync.WaitGroup
	for _, b := range bots {
		all.Go(func() { do(b) })
	}
	all.Wait()
}

// summarise adds up what the bots measured, once they have all stopped.
func summarise(crews []*crew) Report {
	var report Report
	var snapshots, records, inRooms int
	creates, gaps := histogram{}, histogram{}
	for _, c := range crews {
		var matches int
		var first time.Time
		for _, b := range c.bots {
			report.Bots++
			if b.joined {
				report.Joined++
			}
			if b.dropped {
				report.Dropped++
			}
			report.Events += b.events.events
			report.EventsLost += b.events.lost
			report.EventsRepeated += b.events.repeated
			report.Rewinds += b.stats.Rewinds
			if seconds := b.stats.Uptime.Seconds(); seconds > 0 {
				inRooms++
				report.Down += float64(b.stats.BytesReceived) / seconds
				report.Up += float64(b.stats.BytesSent) / seconds
			}
			matches = max(matches, b.matches)

			m := &b.snapshots
			m.mu.Lock()
			snapshots, records = snapshots+m.count, records+m.records
			gaps.merge(m.gaps)
			if m.count > 0 && (first.IsZero() || m.first.Before(first)) {
				first = m.first
			}
			m.mu.Unlock()
		}
		report.Matches += matches
		if !c.createdAt.IsZero() && !first.IsZero() {
			creates.add(first.Sub(c.createdAt))
		}
	}
	report.Create, report.SnapshotGap = creates.percentiles(), gaps.percentiles()
	report.Down, report.Up = mean(report.Down, inRooms), mean(report.Up, inRooms)
	report.Entities = mean(float64(records), snapshots)
	return report
}
