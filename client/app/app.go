// Package app is the desktop client: a command line, a window, menus and a
// lobby around the games that it is given.
//
// A game's part is a [view.Game]. Its view draws with package canvas, plays
// package sound's effects, and names keys from package input. Package viewtest
// runs it with no window. docs/making-a-game.md builds a whole game.
package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/sortie/sortie/client/app/view"
	"github.com/sortie/sortie/client/internal/scene"
	"github.com/sortie/sortie/client/internal/settings"
	"github.com/sortie/sortie/pkg/cli"
	"github.com/sortie/sortie/pkg/netsim"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/pkg/replay"
	"github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/wire"
)

// Game is one game's rules, controls and picture.
type Game = view.Game

// program is the help of the stock client. Main fits it to the one that runs.
var program = cli.Program{
	Summary: "Play Sortie, alone or on a hub. With no flags it opens the menu.",
	Examples: []string{
		"sortie --single",
		"sortie --single --game maze --bots 3",
		"sortie --single --stage mine.toml",
		"sortie --hub play.example.org --name Ace",
		"sortie --hub play.example.org --join 3",
		"sortie --hub localhost --rtt 100ms --jitter 10ms --loss 0.05",
		"sortie replay match.replay",
		"sortie check-stage mine.toml",
		"sortie doctor play.example.org",
		"sortie text --hub play.example.org",
	},
}

type commandLine struct {
	ConfigDir string `placeholder:"DIR" help:"Keep settings and known hubs here (default: sortie in the user's configuration folder)."`
	Trust     string `placeholder:"FINGERPRINT" help:"Require the hub to have this key, and remember it."`

	Hub    string        `placeholder:"ADDR" help:"Go straight to this hub's lobby."`
	Name   string        `help:"Play under this name."`
	Join   *string       `placeholder:"N|CODE" help:"Go straight to room N, or to a private room by its code, on --hub or else on the hub used last."`
	NoLAN  bool          `name:"no-lan" help:"Do not listen for hubs on the local network."`
	RTT    time.Duration `name:"rtt" placeholder:"100ms" help:"Add this round-trip time to the link to a room."`
	Jitter time.Duration `placeholder:"10ms" help:"Vary each packet's delay by this much."`
	Loss   float64       `placeholder:"0.05" help:"Drop this share of packets, each way."`

	Solo soloFlags `embed:""`

	Play   struct{} `cmd:"" default:"1" help:"Open the game's window (the default)."`
	Replay struct {
		File string `arg:"" help:"A replay that a hub recorded."`
	} `cmd:"" help:"Play a replay, with pause, speed and seek."`
	CheckStage struct {
		File string `arg:"" help:"The stage file."`
	} `cmd:"" help:"Say whether a stage file can be played, and where it is wrong if not."`
	PrintStage struct {
		Name string `arg:"" help:"The name of a built-in stage."`
	} `cmd:"" help:"Print the file of a built-in stage, to copy and change."`
	Doctor struct {
		Addr string `arg:"" help:"The hub: host, host:port, [IPv6]:port or an IPv6 address."`
	} `cmd:"" help:"Say whether a hub's TCP and UDP ports answer, and what to open if not."`
	Text textFlags `cmd:"" help:"Play in a terminal or from a script, one command a line. HELP lists them."`
}

// Main runs the client with the process's arguments, and ends the process. Call
// it from main. The first game is the one that --single plays. A game that is
// declared wrongly ends the process at once, with the cause.
func Main(first Game, more ...Game) {
	games := append([]Game{first}, more...)
	named := cli.Program{Name: strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe"), Summary: program.Summary}
	if err := checkGames(games); err != nil {
		named.Exit(err)
	}
	if os.Getenv(startedByHub) != "" {
		named.Exit(errors.New("this is a client; a hub needs the program that calls host.Main"))
	}
	named.Examples = examples(named.Name, games)
	var line commandLine
	command := named.Parse(&line).Command()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := line.run(ctx, command, games)
	stop()
	named.Exit(err)
}

func (line *commandLine) run(ctx context.Context, command string, games []Game) error {
	chosen, err := line.Solo.chosen(games)
	if err != nil {
		return err
	}
	switch command {
	case "check-stage <file>":
		if err = checkStage(chosen, line.CheckStage.File); err == nil {
			fmt.Println(wire.Printable(line.CheckStage.File) + ": ok")
		}
		return err
	case "print-stage <name>":
		return printStage(os.Stdout, chosen, line.PrintStage.Name)
	}
	dir := settings.Dir(line.ConfigDir)
	if dir == "" {
		if dir, err = settings.DefaultDir(); err != nil {
			return err
		}
	}
	if strings.HasPrefix(command, "doctor") {
		return doctor(ctx, os.Stdout, line.Doctor.Addr, line.Trust, dir)
	}
	if command == "text" {
		return line.runText(ctx, dir, games)
	}
	config, err := line.config(dir)
	if err != nil {
		return err
	}
	if command == "replay <file>" {
		config.Replay, err = openReplay(line.Replay.File, games)
	} else if line.Solo.wanted() {
		config.Solo, err = line.Solo.solo(chosen)
	}
	if err != nil {
		return err
	}
	config.Games, config.Version, config.Log = games, cli.Version(), slog.New(slog.NewTextHandler(os.Stderr, nil))
	return play(ctx, config)
}

func openReplay(path string, games []Game) (*scene.Replay, error) {
	data, err := scene.ReadFile(path, replay.MaxSize)
	if err != nil {
		return nil, err
	}
	opened, err := scene.OpenReplay(data, games)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return opened, nil
}

// config checks the flags, before any window opens.
func (line *commandLine) config(dir settings.Dir) (scene.Config, error) {
	config := scene.Config{
		Dir: dir, Name: strings.TrimSpace(line.Name), Hub: line.Hub, Trust: line.Trust, LAN: !line.NoLAN,
		Line: netsim.Line{RTT: line.RTT, Jitter: line.Jitter, Loss: line.Loss},
	}
	if err := config.Line.Validate(); err != nil {
		return config, cli.Usagef("--rtt, --jitter or --loss: %v", err)
	}
	if err := (lobby.Guest{Name: config.Name}).Validate(); err != nil && line.Name != "" {
		return config, cli.Usagef("--name: %v", err)
	}
	if line.Join != nil {
		var err error
		if config.Join, err = lobby.ParseJoin(*line.Join); err != nil {
			return config, cli.Usagef("--join: %v", err)
		}
		if line.Solo.wanted() {
			return config, cli.Usagef("--single and --join cannot be used together")
		}
	}
	if line.Join != nil || line.Trust != "" {
		saved, _ := dir.Load() // the window reports a broken file
		if config.Hub = cmp.Or(config.Hub, saved.Hub); config.Hub == "" {
			return config, cli.Usagef("--join and --trust need --hub, since no hub is remembered")
		}
	}
	if _, err := player.ParseAddress(config.Hub); err != nil && config.Hub != "" {
		return config, cli.Usagef("--hub: %v", err)
	}
	return config, nil
}
