package main

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"time"

	"github.com/sortie/sortie/hub/internal/admin"
	"github.com/sortie/sortie/pkg/cli"
)

type drainCommand struct {
	Timeout time.Duration `xor:"how" env:"-" placeholder:"D" help:"Stop after this long, such as 30m, even if matches remain. They resume at the next start."`
	Cancel  bool          `xor:"how" env:"-" help:"Call off a drain."`
}

func (d drainCommand) Run(c *console) error {
	if d.Timeout < 0 {
		return cli.Usagef("--timeout must not be negative")
	}
	if d.Cancel {
		var reply struct{}
		if err := c.call(orderTimeout, admin.RouteUndrain, nil, &reply); err != nil {
			return err
		}
		return c.show(reply, "The hub is open to new rooms and matches.\n")
	}
	if err := c.connect(); err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, "Draining: the hub will stop when its last match has ended or moved away.")
	err := stopHub(c, 0, admin.RouteDrain, url.Values{"timeout": {d.Timeout.String()}})
	if err != nil && c.ctx.Err() != nil {
		return errors.New("interrupted, but the drain goes on: call it off with 'hubctl drain --cancel'")
	}
	return err
}

type shutdownCommand struct{}

func (shutdownCommand) Run(c *console) error {
	return stopHub(c, orderTimeout, admin.RouteShutdown, nil)
}

func stopHub(c *console, timeout time.Duration, route string, query url.Values) error {
	var stopped admin.Stopped
	if err := c.call(timeout, route, query, &stopped); err != nil {
		return err
	}
	text := "The hub and its rooms have stopped."
	if stopped.Matches > 0 && stopped.Cluster {
		text += fmt.Sprintf(" %s will resume on another hub, or at the next start.", plural(stopped.Matches, "match", "matches"))
	} else if stopped.Matches > 0 {
		text += fmt.Sprintf(" %s will resume at the next start.", plural(stopped.Matches, "match", "matches"))
	}
	return c.show(stopped, text+"\n")
}
