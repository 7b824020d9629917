package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"strconv"

	"github.com/sortie/sortie/hub/internal/admin"
	"github.com/sortie/sortie/pkg/cli"
)

// maxLogLine is the most bytes printed as one line. A longer one is split.
const maxLogLine = 64 << 10

func roomQuery(number int) url.Values { return url.Values{"room": {strconv.Itoa(number)}} }

type killCommand struct {
	N int `arg:"" help:"The room's number."`
}

func (k killCommand) Run(c *console) error {
	var room admin.Room
	if err := c.call(orderTimeout, admin.RouteKill, roomQuery(k.N), &room); err != nil {
		return err
	}
	return c.show(room, fmt.Sprintf("Killed room %d (%s), which had %s.\n", room.ID, room.Name, plural(room.Players, "player", "players")))
}

type restartCommand struct {
	N   *int `arg:"" optional:"" help:"The room's number."`
	All bool `env:"-" help:"Restart every room, one at a time, and stop at the first failure."`
}

func (r restartCommand) Run(c *console) error {
	if r.All == (r.N != nil) {
		return cli.Usagef("give either a room's number or --all")
	}
	if !r.All {
		var room admin.Room
		if err := c.call(orderTimeout, admin.RouteRestart, roomQuery(*r.N), &room); err != nil {
			return err
		}
		return c.show(room, restarted(room))
	}
	var rooms []admin.Room
	if err := c.call(askTimeout, admin.RouteRooms, nil, &rooms); err != nil {
		return err
	}
	done := []admin.Room{}
	for i, room := range rooms {
		query := roomQuery(room.ID)
		query.Set("uid", room.UID)
		if err := c.call(orderTimeout, admin.RouteRestart, query, &room); errors.Is(err, admin.ErrNoRoom) {
			continue // it has ended since the list was made
		} else if err != nil {
			return fmt.Errorf("%w; stopped with %d restarted and %d not tried", err, len(done), len(rooms)-i-1)
		}
		done = append(done, room)
		fmt.Fprint(os.Stderr, printable(restarted(room)))
	}
	return c.show(done, fmt.Sprintf("Restarted %s.\n", plural(len(done), "room", "rooms")))
}

func restarted(room admin.Room) string {
	return fmt.Sprintf("Room %d now runs roomd %s, as process %d.\n", room.ID, room.Version, room.PID)
}

type moveCommand struct {
	N   int    `arg:"" help:"The room's number."`
	Hub string `arg:"" optional:"" env:"-" help:"A name or an address from 'hubctl hubs'. Default: the least full."`
}

func (m moveCommand) Run(c *console) error {
	query := roomQuery(m.N)
	query.Set("hub", m.Hub)
	var room admin.Room
	if err := c.call(orderTimeout, admin.RouteMove, query, &room); err != nil {
		return err
	}
	return c.show(room, fmt.Sprintf("Room %d is now on %s, port %d.\n", room.ID, room.Hub, room.Port))
}

type logsCommand struct {
	N      int  `arg:"" help:"The room's number."`
	Follow bool `short:"f" env:"-" help:"Keep printing until the room ends."`
}

func (l logsCommand) Run(c *console) error {
	if err := c.connect(); err != nil {
		return err
	}
	query := roomQuery(l.N)
	query.Set("follow", strconv.FormatBool(l.Follow))
	reader, writer := io.Pipe()
	defer func() { _ = reader.Close() }()
	go func() { writer.CloseWithError(c.hub.Stream(c.ctx, admin.RouteLogs, query, writer)) }()
	for lines := bufio.NewReaderSize(reader, maxLogLine); ; {
		line, _, err := lines.ReadLine()
		if errors.Is(err, io.EOF) || c.ctx.Err() != nil {
			return nil
		}
		if err != nil {
			return err
		}
		if c.json {
			err = printJSONLine(map[string]string{"line": string(line)})
		} else {
			_, err = fmt.Println(printable(string(line)))
		}
		if err != nil {
			return err
		}
	}
}

func printJSONLine(value any) error { return json.NewEncoder(os.Stdout).Encode(value) }
