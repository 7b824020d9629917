package main

import (
	"cmp"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/sortie/sortie/hub/internal/admin"
	"github.com/sortie/sortie/pkg/cli"
	"github.com/sortie/sortie/protocol/lobby"
)

type sayCommand struct {
	Text []string `arg:"" help:"What to say."`
}

func (s sayCommand) Run(c *console) error {
	var reply struct{}
	if err := c.call(askTimeout, admin.RouteSay, url.Values{"text": {strings.Join(s.Text, " ")}}, &reply); err != nil {
		return err
	}
	return c.show(reply, "")
}

type kickCommand struct {
	Name   string `arg:"" help:"The player's name."`
	Reason string `env:"-" placeholder:"TEXT" help:"What the player is told."`
}

func (k kickCommand) Run(c *console) error {
	var kicked admin.Kicked
	if err := c.call(orderTimeout, admin.RouteKick, url.Values{"name": {k.Name}, "reason": {k.Reason}}, &kicked); err != nil {
		return err
	}
	return c.show(kicked, fmt.Sprintf("Kicked %s.\n", kicked.Name))
}

type banCommand struct {
	Target  string `arg:"" help:"A player's name, an IP address, or a range such as 192.0.2.0/24."`
	Address bool   `env:"-" help:"Ban the address that the player is logged in from."`
	For     string `env:"-" default:"forever" placeholder:"D" help:"How long, such as 30m, 12h, 7d or 2w. Default: forever."`
	Reason  string `env:"-" placeholder:"TEXT" help:"What the player is told."`
}

func (b banCommand) Run(c *console) error {
	seconds, err := lobby.ParseTerm(b.For)
	if err != nil {
		return cli.Usagef("--for: %w", err)
	}
	var ban admin.Ban
	query := url.Values{"target": {b.Target}, "address": {strconv.FormatBool(b.Address)}, "reason": {b.Reason}, "seconds": {strconv.Itoa(seconds)}}
	if err := c.call(orderTimeout, admin.RouteBan, query, &ban); err != nil {
		return err
	}
	return c.show(ban, fmt.Sprintf("Banned %s. The ban ends: %s.\n", ban.Target, banEnd(ban)))
}

func banEnd(ban admin.Ban) string {
	if ban.Until == nil {
		return "never"
	}
	return ban.Until.Local().Format(time.DateTime) // The operator's own time.
}

type unbanCommand struct {
	Target string `arg:"" help:"The name, address or range, as 'hubctl bans' has it."`
}

func (u unbanCommand) Run(c *console) error {
	var reply struct{}
	if err := c.call(orderTimeout, admin.RouteUnban, url.Values{"target": {u.Target}}, &reply); err != nil {
		return err
	}
	return c.show(reply, fmt.Sprintf("%s is no longer banned.\n", u.Target))
}

type bansCommand struct{}

func (bansCommand) Run(c *console) error {
	var bans []admin.Ban
	if err := c.call(askTimeout, admin.RouteBans, nil, &bans); err != nil {
		return err
	}
	var t table
	t.add("TARGET", "ENDS", "BY", "REASON")
	for _, ban := range bans {
		t.add(ban.Target, banEnd(ban), cmp.Or(ban.By, "operator"), ban.Reason)
	}
	return c.show(bans, t.String())
}
