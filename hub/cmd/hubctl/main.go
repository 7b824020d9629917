// Hubctl shows and controls a running Sortie hub.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/sortie/sortie/hub/internal/admin"
	"github.com/sortie/sortie/hub/internal/datadir"
	"github.com/sortie/sortie/hub/internal/dburl"
	"github.com/sortie/sortie/pkg/cli"
	"github.com/sortie/sortie/protocol/wire"
)

// How long the hub has to answer a question, and to carry out an order.
const (
	askTimeout   = 15 * time.Second
	orderTimeout = 2 * time.Minute
)

var program = cli.Program{
	Name:    "hubctl",
	Summary: "Shows and controls a running Sortie hub. A command returns after its effect has happened.",
	Examples: []string{
		"hubctl status",
		"hubctl rooms --json",
		"hubctl room logs 3 --follow",
		"hubctl room restart --all    # move every match onto the roomd now on disk",
		"hubctl room move 3 node-2",
		"hubctl drain --timeout 30m   # stop when the last match has ended or moved",
		"hubctl ban Mallory --for 7d --reason 'spam in the lobby'",
		"hubctl account admin Ann",
		"hubctl backup hub.tar.gz",
		"hubctl copy-store postgres://sortie@db.example.org/sortie",
		"source <(hubctl completion bash)",
	},
}

type commandLine struct {
	DataDir string `placeholder:"DIR" help:"The hub's data directory. Default: the user's hub, then the service's."`
	JSON    bool   `help:"Print JSON."`

	Status  statusCommand  `cmd:"" help:"Show the hub's health."`
	Rooms   roomsCommand   `cmd:"" help:"List the rooms."`
	Hubs    hubsCommand    `cmd:"" help:"List the hubs of the cluster."`
	Players playersCommand `cmd:"" help:"List the players."`
	Results resultsCommand `cmd:"" help:"List the latest finished matches."`
	Top     topCommand     `cmd:"" help:"Watch each room's CPU, memory and tick time."`
	Room    struct {
		Kill    killCommand    `cmd:"" help:"End a room for good."`
		Restart restartCommand `cmd:"" help:"Move a room's match to a new process, of the roomd now on disk."`
		Move    moveCommand    `cmd:"" help:"Carry a room, with its match, to another hub of the cluster."`
		Logs    logsCommand    `cmd:"" help:"Print a room's log."`
	} `cmd:"" help:"Act on a room."`
	Say     sayCommand   `cmd:"" help:"Make an announcement to every player."`
	Kick    kickCommand  `cmd:"" help:"End a player's login and seat. They may come back."`
	Ban     banCommand   `cmd:"" help:"Kick a player or an address, and keep them out."`
	Unban   unbanCommand `cmd:"" help:"Lift a ban."`
	Bans    bansCommand  `cmd:"" help:"List the bans in force."`
	Account struct {
		List          accountsCommand `cmd:"" help:"List the accounts."`
		ResetPassword resetCommand    `cmd:"" help:"Give an account a random password, print that, and end its login."`
		Admin         adminCommand    `cmd:"" help:"Make an account an administrator."`
		Delete        deleteCommand   `cmd:"" help:"Delete an account and its rankings, and free its name."`
	} `cmd:"" help:"Act on accounts."`
	Drain      drainCommand      `cmd:"" help:"Move every room to another hub, or with none wait for the last match to end, and then stop."`
	Shutdown   shutdownCommand   `cmd:"" help:"Stop the hub and its rooms. Matches resume at the next start."`
	Backup     backupCommand     `cmd:"" help:"Save the database and the hub's key, for 'hubd restore'."`
	CopyStore  copyStoreCommand  `cmd:"" help:"Copy the hub's data to an empty PostgreSQL database."`
	Completion completionCommand `cmd:"" help:"Print the completion script for bash, zsh or fish."`
	Complete   completeCommand   `cmd:"" hidden:"" passthrough:""`
}

// console is what every command works with.
type console struct {
	// ctx ends at Ctrl-C.
	ctx  context.Context
	dirs []string
	json bool
	hub  *admin.Client
}

func main() {
	var args commandLine
	reveal := func(text string) string { return text }
	if slices.Contains(os.Args, "copy-store") { // Other commands' text must stay as it is.
		reveal = dburl.HideArguments()
	}
	command := program.Parse(&args)
	args.CopyStore.URL = reveal(args.CopyStore.URL)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	c := &console{ctx: ctx, dirs: []string{datadir.Service}, json: args.JSON}
	if args.DataDir != "" {
		c.dirs = []string{args.DataDir}
	} else if user := datadir.User(); user != "" {
		c.dirs = []string{user, datadir.Service}
	}
	err := command.Run(c)
	if errors.Is(err, context.Canceled) || err != nil && errors.Is(err, context.Cause(ctx)) {
		err = errors.New("interrupted")
	}
	stop()
	program.Exit(err)
}

func (c *console) connect() (err error) {
	if c.hub == nil {
		c.hub, err = admin.Find(c.ctx, c.dirs...)
	}
	return err
}

// call makes one request. A timeout of 0 is none.
func (c *console) call(timeout time.Duration, route string, query url.Values, reply any) error {
	if err := c.connect(); err != nil {
		return err
	}
	ctx := c.ctx
	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, timeout, fmt.Errorf("%v passed; is it stopped?", timeout))
		defer cancel()
	}
	return c.hub.Call(ctx, route, query, reply)
}

// show prints value as JSON if that was asked for, and otherwise text.
func (c *console) show(value any, text string) error {
	if c.json {
		encoder := json.NewEncoder(os.Stdout)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(value)
	}
	_, err := os.Stdout.WriteString(printable(text))
	return err
}

// printable keeps newlines, turns tabs to spaces, and passes no other control code.
func printable(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\t", "    "), "\n")
	for i, line := range lines {
		lines[i] = wire.Printable(line)
	}
	return strings.Join(lines, "\n")
}

func plural(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", many)
}
