package main

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sortie/sortie/hub/internal/admin"
	"github.com/sortie/sortie/pkg/cli"
)

type statusCommand struct{}

func (statusCommand) Run(c *console) error {
	var status admin.Status
	if err := c.call(askTimeout, admin.RouteStatus, nil, &status); err != nil {
		return err
	}
	var t table
	t.add("Health", health(status))
	for _, problem := range status.Problems {
		t.add("Problem", problem)
	}
	t.add("Version", status.Version)
	t.add("Uptime", time.Duration(status.UptimeS)*time.Second)
	t.add("Rooms", status.Rooms)
	t.add("Players", status.Players)
	t.add("Listening", status.Listen)
	t.add("Key", status.Fingerprint)
	t.add("Data", status.DataDir)
	t.add("PID", status.PID)
	return c.show(status, t.String())
}

func health(status admin.Status) string {
	text := "healthy"
	if !status.Healthy {
		text = plural(len(status.Problems), "problem", "problems")
	}
	if status.Draining {
		text += ", draining"
	}
	return text
}

// hubColumn is where a cluster's room table names the hub: before the pid.
const hubColumn = 6

type roomsCommand struct{}

func (roomsCommand) Run(c *console) error {
	var rooms []admin.Room
	if err := c.call(askTimeout, admin.RouteRooms, nil, &rooms); err != nil {
		return err
	}
	var t table
	// Only a cluster gives rooms epochs.
	clustered := slices.ContainsFunc(rooms, func(r admin.Room) bool { return r.Epoch > 0 })
	add := func(hub string, cells ...any) {
		if clustered {
			cells = slices.Insert(cells, hubColumn, any(hub))
		}
		t.add(cells...)
	}
	add("HUB", "ID", "NAME", "GAME", "PHASE", "PLAYERS", "STEP", "PID", "PORT", "RESTARTS", "LAST EXIT")
	for _, r := range rooms {
		add(r.Hub, r.ID, r.Name, r.Game, phase(r), fmt.Sprintf("%d/%d", r.Players, r.Seats), r.Step, r.PID, r.Port, r.Restarts, r.LastExit)
	}
	return c.show(rooms, t.String())
}

func phase(room admin.Room) string {
	switch {
	case room.Paused:
		return "paused"
	case room.PID == 0:
		return "restoring"
	default:
		return room.Phase
	}
}

type hubsCommand struct{}

func (hubsCommand) Run(c *console) error {
	var hubs []admin.Hub
	if err := c.call(askTimeout, admin.RouteHubs, nil, &hubs); err != nil {
		return err
	}
	var t table
	t.add("NAME", "STATE", "ROOMS", "ADDRESS", "PLAYERS DIAL", "VERSION")
	for _, h := range hubs {
		if h.Self {
			h.Name += " (this)"
		}
		t.add(h.Name, h.State, fmt.Sprintf("%d/%d", h.Rooms, h.MaxRooms), h.Address, h.Public, h.Version)
	}
	return c.show(hubs, t.String())
}

type playersCommand struct{}

func (playersCommand) Run(c *console) error {
	var players []admin.Player
	if err := c.call(askTimeout, admin.RoutePlayers, nil, &players); err != nil {
		return err
	}
	var t table
	t.add("NAME", "STATE", "ROOM", "RTT", "LOSS", "ADDRESS")
	for _, p := range players {
		if p.Room == 0 {
			t.add(p.Name, p.State, "", "", "", p.Address)
		} else {
			t.add(p.Name, p.State, p.Room, fmt.Sprintf("%.1f ms", p.RTTMS), fmt.Sprintf("%.1f%%", 100*p.Loss), p.Address)
		}
	}
	return c.show(players, t.String())
}

type resultsCommand struct {
	Limit int `default:"20" env:"-" help:"The most matches to list."`
}

func (r resultsCommand) Run(c *console) error {
	if r.Limit < 1 || r.Limit > admin.MaxResults {
		return cli.Usagef("--limit must be from 1 to %d", admin.MaxResults)
	}
	var results []admin.Result
	if err := c.call(askTimeout, admin.RouteResults, url.Values{"limit": {strconv.Itoa(r.Limit)}}, &results); err != nil {
		return err
	}
	var t table
	t.add("ENDED", "GAME", "LENGTH", "PLAYERS")
	for _, result := range results {
		var seats []string
		for _, seat := range result.Seats {
			seats = append(seats, fmt.Sprintf("%s (%s, %d)", seat.Name, seat.Outcome, seat.Score))
		}
		ended := result.Ended.Local().Format(time.DateTime) // The operator's own time.
		t.add(ended, result.Game, time.Duration(result.DurationS)*time.Second, strings.Join(seats, ", "))
	}
	return c.show(results, t.String())
}
