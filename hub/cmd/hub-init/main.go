// Hub-init is the first process of Sortie's container image. A container's
// processes all end with its first, so this one stays while hubd is replaced
// beneath it, and the rooms play on.
package main

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"
	"time"

	"github.com/sortie/sortie/hub/internal/dburl"
	"github.com/sortie/sortie/pkg/cli"
)

const minWatchdog = time.Second

var program = cli.Program{
	Name: "hub-init",
	Summary: "Runs hubd in a container, and restarts it when it crashes or is stuck, so that its rooms play on. " +
		"SIGTERM and Ctrl-C save and stop the rooms, and SIGHUP reloads the configuration.",
	Examples: []string{
		"hub-init run hubd --max-rooms 8",
		"hub-init chown 65532 /var/lib/sortie",
	},
}

type commandLine struct {
	Run   runCommand   `cmd:"" help:"Run hubd until it is told to stop."`
	Chown chownCommand `cmd:"" help:"Give a new volume to the hub's user, and close it to others. This needs root."`
}

func main() {
	var args commandLine
	err := program.Parse(&args).Run()
	if status, ok := errors.AsType[statusError](err); ok {
		os.Exit(int(status)) // hubd has said why
	}
	program.Exit(err)
}

// statusError is the exit status of a hubd that failed.
type statusError int

func (s statusError) Error() string { return fmt.Sprint("exit status ", int(s)) }

type runCommand struct {
	Watchdog time.Duration `default:"30s" help:"Restart a hub that is stuck for this long. It gets three times as long to start, and to stop."`
	Command  []string      `arg:"" passthrough:"" help:"hubd, and its arguments."`
}

func (c runCommand) Run() error {
	if c.Watchdog < minWatchdog {
		return cli.Usagef("--watchdog must be at least %v", minWatchdog)
	}
	command := make([]string, len(c.Command))
	for i, word := range c.Command {
		command[i] = strings.Clone(word) // The original is about to be blotted.
	}
	dburl.HideArguments()
	return keep(command, c.Watchdog)
}

type chownCommand struct {
	User uint32 `arg:"" help:"The number of the user, and of the group."`
	Dir  string `arg:"" help:"The directory. What it holds keeps its owner."`
}

func (c chownCommand) Run() error {
	info, err := os.Stat(c.Dir)
	switch {
	case err != nil:
		return err
	case !info.IsDir():
		return fmt.Errorf("%s is not a directory", c.Dir)
	case info.Sys().(*syscall.Stat_t).Uid == c.User:
		return nil
	}
	// In this order, CAP_CHOWN is all that root needs.
	if err := os.Chmod(c.Dir, 0o700); err != nil {
		return err
	}
	return os.Chown(c.Dir, int(c.User), int(c.User))
}
