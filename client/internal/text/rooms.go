package text

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/lobby"
)

// hosted finds one of the hub's games, whatever the case of its name.
func (c *client) hosted(name string) (game.Info, error) {
	var names []string
	for _, info := range c.hub.Games() {
		if strings.EqualFold(info.Name, name) {
			return info, nil
		}
		names = append(names, info.Name)
	}
	return game.Info{}, lobby.Errorf(lobby.CodeNoSuchGame, "there is no game %.30q; this hub has %s", name, strings.Join(names, ", "))
}

func (c *client) listGames(ctx context.Context, r request) (string, error) {
	if err := c.hub.Refresh(ctx); err != nil {
		return "", err
	}
	games := c.hub.Games()
	if len(r.words) > 0 {
		info, err := c.hosted(r.arg(0))
		if err != nil {
			return "", err
		}
		games = []game.Info{info}
	}
	for _, info := range games {
		pace := "real-time"
		if info.TurnBased {
			pace = "turn-based"
		}
		c.say("GAME", "%s %d-%d %s %s", quote(info.Name), info.MinSeats, info.MaxSeats, pace, info.Summary)
	}
	if len(r.words) > 0 {
		for _, option := range games[0].Options {
			values := fmt.Sprintf("%d-%d", option.Min, option.Max)
			if len(option.Choices) > 0 {
				values = strings.Join(option.Choices, "|")
			}
			c.say("OPTION", "%s=%s %s %s", option.Key, quote(option.Default), quote(values), option.Help)
		}
	}
	return strconv.Itoa(len(games)), nil
}

func (c *client) listRooms(ctx context.Context, r request) (string, error) {
	if err := c.hub.Refresh(ctx); err != nil {
		return "", err
	}
	info, err := c.hosted(r.arg(0))
	name := r.arg(1)
	switch {
	case err != nil && len(r.words) == 2:
		return "", err
	case err != nil: // a lone word that names no game is part of a room's name
		name = r.arg(0)
	}
	rooms := c.hub.FindRooms(info.Name, name)
	for _, room := range rooms {
		c.say("ROOM", "%d %s %s %d/%d %s%s%s%s%s", room.Number, quote(room.Game), room.Phase, room.Players, room.Seats, quote(room.Name),
			flag(room.Joinable, "open"), flag(room.Locked, "locked"), flag(room.Spectators > 0, fmt.Sprint("watching=", room.Spectators)),
			c.unusualOptions(room))
	}
	return strconv.Itoa(len(rooms)), nil
}

// unusualOptions writes a room's options that are not its game's defaults.
func (c *client) unusualOptions(room lobby.Room) (text string) {
	info, _ := c.hosted(room.Game) // if the hub no longer has it, all are unusual
	usual, _ := info.Resolve(nil)
	for _, key := range slices.Sorted(maps.Keys(room.Options)) {
		text += flag(room.Options[key] != usual[key], key+"="+quote(room.Options[key]))
	}
	return text
}

func (c *client) create(ctx context.Context, r request) (string, error) {
	info, err := c.hosted(r.arg(0))
	if err != nil {
		return "", err
	}
	create, name := lobby.Create{Game: info.Name, Options: map[string]string{}}, []string{}
	for _, w := range r.words[1:] {
		value := strings.TrimPrefix(w.text, w.key+"=")
		switch key := strings.ToLower(w.key); key {
		case "":
			name = append(name, w.text)
		case "password":
			create.Password = value
		case "private":
			if create.Private = strings.EqualFold(value, "yes"); !create.Private && !strings.EqualFold(value, "no") {
				return "", lobby.Errorf(lobby.CodeBadOption, "private is %.30q, but must be yes or no", value)
			}
		default:
			create.Options[key] = spelling(info, key, value)
		}
	}
	if create.Name = strings.Join(name, " "); len(name) == 0 {
		return "", errUsage
	}
	return c.sit(ctx, func(options player.RoomOptions) (*player.Room, error) { return c.hub.CreateWith(ctx, create, options) })
}

// spelling returns an option's value in the letter case that the game gives it.
func spelling(info game.Info, key, value string) string {
	for _, option := range info.Options {
		if at := slices.IndexFunc(option.Choices, func(choice string) bool { return strings.EqualFold(choice, value) }); option.Key == key &&
			at >= 0 && !slices.Contains(option.Choices, value) {
			return option.Choices[at]
		}
	}
	return value
}

func (c *client) join(ctx context.Context, r request) (string, error) { return c.joinAs(ctx, r, false) }

func (c *client) watch(ctx context.Context, r request) (string, error) { return c.joinAs(ctx, r, true) }

func (c *client) joinAs(ctx context.Context, r request, spectator bool) (string, error) {
	join, err := lobby.ParseJoin(r.arg(0))
	if err != nil {
		return "", lobby.Errorf(lobby.CodeInvalid, "%v", err)
	}
	join.Password, join.Watch = r.arg(1), spectator
	return c.enter(ctx, join)
}

func (c *client) enter(ctx context.Context, join lobby.Join) (string, error) {
	return c.sit(ctx, func(options player.RoomOptions) (*player.Room, error) { return c.hub.JoinWith(ctx, join, options) })
}

func (c *client) quickPlay(ctx context.Context, r request) (string, error) {
	info, err := c.hosted(r.arg(0))
	if err != nil {
		return "", err
	}
	return c.sit(ctx, func(options player.RoomOptions) (*player.Room, error) {
		return c.hub.QuickPlay(ctx, info.Name, options)
	})
}

// sit takes the place that connect gets, and shows the room and any match in it.
func (c *client) sit(ctx context.Context, connect func(player.RoomOptions) (*player.Room, error)) (string, error) {
	s := newSeat()
	room, err := connect(player.RoomOptions{Line: c.Line})
	if err != nil {
		return "", err
	}
	listed := c.hub.State().Room
	s.room, s.state = room, room.State()
	info, _ := c.hosted(s.state.Game) // a game that the hub no longer has is played by DO
	s.turnBased, s.narrator, s.told = info.TurnBased, c.narrators[s.state.Game], s.state.Result
	s.learnNames()
	c.seat = s
	c.saySeats()
	if !s.turnBased && s.state.Seat != game.Spectator {
		c.say("INFO", "%s runs in real time. Here you can chat and run its room, but not steer.", s.state.Game)
	}
	place := fmt.Sprint("seat ", s.state.Seat+1)
	if s.state.Seat == game.Spectator {
		place = "watching"
	}
	c.awaitView(ctx)
	return fmt.Sprintf("%d %s %s%s", listed.Number, quote(s.state.Game), place, flag(listed.Code != "", "code "+listed.Code)), nil
}

func (c *client) listSeats(context.Context, request) (string, error) {
	c.saySeats()
	return fmt.Sprintf("%d/%d %s", len(c.seat.state.Seats), c.seat.state.MaxSeats, c.seat.state.Phase), nil
}

func (c *client) saySeats() {
	s := c.seat
	for _, taken := range s.state.Seats {
		doing := "unready"
		switch {
		case taken.Presence != game.Present:
			doing = "away"
		case s.playing():
			doing = "playing"
		case taken.Ready:
			doing = "ready"
		}
		c.say("SEAT", "%d %s %s%s%s%s", taken.Seat+1, quote(taken.Name), doing,
			flag(taken.Owner, "owner"), flag(taken.Bot, "bot"), flag(taken.Seat == s.state.Seat, "you"))
	}
}

func (c *client) start(ctx context.Context, r request) (string, error) {
	_, err := c.console(ctx, "/start "+r.text)
	if err == nil {
		c.awaitView(ctx)
	}
	return "", err
}
