// Command sortie-bot plays matches with computer players, on a hub or offline.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/sortie/sortie/client/internal/bots"
	"github.com/sortie/sortie/pkg/cli"
	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/games/banqi"
	"github.com/sortie/sortie/pkg/games/maze"
	"github.com/sortie/sortie/pkg/games/shooter"
	"github.com/sortie/sortie/pkg/netsim"
	"github.com/sortie/sortie/pkg/player"
)

// games are those that bots can play.
var games = []game.Game{shooter.Game{}, maze.Game{}, banqi.Game{}}

const (
	defaultDuration = 30 * time.Second
	defaultPlayers  = 4
	// defaultOfflineLimit ends an endless match, on the game's own clock.
	defaultOfflineLimit = 30 * time.Minute
)

var program = cli.Program{
	Name:    "sortie-bot",
	Summary: "Plays matches with computer players, and reports what they measured. Ctrl-C ends the run and prints the report.",
	Examples: []string{
		"sortie-bot --hub localhost --rooms 2 --players 4 --duration 1m",
		"sortie-bot --hub localhost --join 1 --players 3 --matches 1",
		"sortie-bot --hub localhost --option swarm=100 --rtt 100ms --jitter 10ms --loss 0.05 --json",
		"sortie-bot --hub localhost --idle 500",
		"sortie-bot --hub localhost --game banqi --matches 1",
		"sortie-bot --offline --seed 7 --json",
		"sortie-bot --offline --option stage=mine.toml",
	},
}

type flags struct {
	Hub      string         `placeholder:"ADDR" help:"The hub to play on: host, host:port, [v6]:port or an IPv6 address."`
	Game     string         `default:"shooter" help:"The game to play: shooter, maze or banqi."`
	Rooms    int            `default:"1" help:"The number of rooms to create."`
	Players  *int           `placeholder:"4" help:"The number of bots in each room. The default is 4, or as many as the game seats if that is fewer."`
	Option   []string       `placeholder:"KEY=VALUE" sep:"none" help:"One of the game's options. Repeat it for more. Offline, an option such as stage may name a file."`
	Duration *time.Duration `placeholder:"30s" help:"How long to play, once all have joined. With --matches there is no limit unless this is given. Offline it is time on the game's clock, 30m unless given."`
	Matches  int            `placeholder:"N" help:"Stop when each room has finished this many matches."`
	Join     int            `placeholder:"N" help:"Join room N instead of creating rooms."`
	Idle     int            `placeholder:"N" help:"Hold N logged-in lobby connections instead of playing."`
	RTT      time.Duration  `name:"rtt" placeholder:"100ms" help:"Add this much round-trip time between each bot and its room."`
	Jitter   time.Duration  `placeholder:"10ms" help:"Vary each datagram's delay by up to this much."`
	Loss     float64        `placeholder:"0.05" help:"Lose this share of datagrams each way."`
	Trace    string         `placeholder:"FILE" help:"Write a line for each snapshot: Unix time in microseconds, room, bot, match and step."`
	Offline  bool           `help:"Play one match at full speed, with no hub."`
	Seed     uint64         `placeholder:"S" help:"The seed of the bots' choices, and of an offline match."`
	JSON     bool           `name:"json" help:"Print the report as one JSON object."`
}

func main() {
	var f flags
	program.Parse(&f)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second signal ends the process at once.
	program.Exit(f.run(ctx))
}

func (f *flags) run(ctx context.Context) error {
	config, err := f.config()
	if err != nil {
		return cli.Usagef("%v", err)
	}
	if f.Offline {
		return f.runOffline(ctx, config)
	}
	if f.Trace != "" {
		file, err := os.Create(f.Trace)
		if err != nil {
			return fmt.Errorf("cannot write the trace: %w", err)
		}
		defer file.Close()
		config.Trace = file
	}
	report := bots.Run(ctx, config)
	return errors.Join(f.print(report), report.Err())
}

func (f *flags) runOffline(ctx context.Context, config bots.Config) error {
	match := bots.Offline{Game: config.Game, Options: config.Options, Players: config.Players, Seed: f.Seed, Limit: config.Duration}
	if err := match.ReadFiles(); err != nil {
		return cli.Usagef("%v", err)
	}
	if err := match.Check(); err != nil {
		return cli.Usagef("%v", err)
	}
	report, err := match.Play(ctx)
	if err != nil {
		return err
	}
	return f.print(report)
}

func (f *flags) print(report fmt.Stringer) error {
	if f.JSON {
		return json.NewEncoder(os.Stdout).Encode(report)
	}
	_, err := fmt.Println(report)
	return err
}

// config checks the flags, and fills in the defaults that depend on others.
func (f *flags) config() (bots.Config, error) {
	g, err := bots.Find(games, f.Game)
	if err != nil {
		return bots.Config{}, err
	}
	c := bots.Config{
		Hub: f.Hub, Games: games, Game: g, Options: game.Options{},
		Rooms: f.Rooms, Players: min(defaultPlayers, g.Info().MaxSeats), Join: f.Join, Idle: f.Idle,
		Matches: f.Matches, Seed: f.Seed,
		Line: netsim.Line{RTT: f.RTT, Jitter: f.Jitter, Loss: f.Loss},
		Log:  log.New(os.Stderr, program.Name+": ", 0),
	}
	if f.Players != nil {
		c.Players = *f.Players
	}
	switch {
	case f.Duration != nil:
		c.Duration = *f.Duration
	case f.Offline:
		c.Duration = defaultOfflineLimit
	case f.Matches == 0:
		c.Duration = defaultDuration
	}
	for _, option := range f.Option {
		key, value, found := strings.Cut(option, "=")
		if !found || key == "" {
			return c, fmt.Errorf("--option %q must have the form KEY=VALUE", option)
		}
		c.Options[key] = value
	}
	return c, f.check(c)
}

func (f *flags) check(c bots.Config) error {
	switch {
	case c.Players < 1 || c.Players > game.MaxSeats:
		return fmt.Errorf("--players must be from 1 to %d", game.MaxSeats)
	case c.Rooms < 1 || c.Rooms > bots.MaxBots/c.Players:
		return fmt.Errorf("--rooms must be from 1 to %d", bots.MaxBots/c.Players)
	case c.Idle < 0 || c.Idle > bots.MaxBots:
		return fmt.Errorf("--idle must be from 1 to %d", bots.MaxBots)
	case c.Join < 0 || c.Matches < 0:
		return errors.New("--join and --matches must not be negative")
	case f.Duration != nil && c.Duration <= 0:
		return errors.New("--duration must be more than zero")
	case c.Join > 0 && (c.Rooms > 1 || len(c.Options) > 0):
		return errors.New("--join takes a room as it is, so it cannot go with --rooms or --option")
	case c.Idle > 0 && (c.Join > 0 || c.Rooms > 1 || c.Matches > 0):
		return errors.New("--idle stays in the lobby, so it cannot go with --join, --rooms or --matches")
	case f.Offline && (c.Join > 0 || c.Idle > 0 || c.Rooms > 1 || c.Matches > 1 || c.Line != netsim.Line{} || f.Trace != ""):
		return errors.New("--offline plays one match with no network, so it cannot go with " +
			"--join, --idle, --rooms, --matches, --rtt, --jitter, --loss or --trace")
	case f.Offline:
		return nil
	case c.Hub == "":
		return errors.New("give a hub with --hub ADDR, or play without one with --offline")
	}
	if _, err := player.ParseAddress(c.Hub); err != nil {
		return err
	}
	return c.Line.Validate()
}
