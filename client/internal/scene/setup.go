package scene

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/lobby"
)

// setup is the form that picks a game and the options that the game declares.
type setup struct {
	sheet
	// name is nil in single-player.
	name   *ui.TextField
	games  []game.Info
	choice ui.Choice
	// values reads each option's widget, by the option's key.
	values map[string]func() string
	// more, if set, adds rows after the game's options.
	more  func(game.Info)
	start ui.Button
}

func newSetup(base sheet, name *ui.TextField, games []game.Info, verb string, start func(game.Info, game.Options)) *setup {
	su := &setup{sheet: base, name: name, games: games}
	su.choice = ui.Choice{Row: ui.Row{Label: "Game"}, Changed: func() {
		su.build()
		su.form.Focus(&su.choice)
	}}
	for _, info := range games {
		su.choice.Values = append(su.choice.Values, info.Title)
	}
	su.start = ui.Button{Label: verb, Press: func() {
		options := game.Options{}
		for key, value := range su.values {
			options[key] = value()
		}
		start(games[su.choice.Index], options)
	}}
	su.build()
	return su
}

// build makes the rows for the chosen game.
func (su *setup) build() {
	info := su.games[su.choice.Index]
	su.form, su.rows, su.top, su.values = ui.Form{}, nil, 0, map[string]func() string{}
	if su.name != nil {
		su.add(su.name, &su.name.Row)
	}
	su.choice.Help = info.Summary
	su.add(&su.choice, &su.choice.Row)
	for _, option := range info.Options {
		row := ui.Row{Label: option.Label, Help: option.Help}
		if len(option.Choices) > 0 {
			choice := &ui.Choice{Row: row, Values: option.Choices, Index: max(slices.Index(option.Choices, option.Default), 0)}
			su.values[option.Key] = func() string { return choice.Values[choice.Index] }
			su.add(choice, &choice.Row)
			continue
		}
		number := &ui.Number{Row: row, Min: option.Min, Max: option.Max, Value: game.Options{option.Key: option.Default}.Int(option.Key)}
		su.values[option.Key] = func() string { return strconv.Itoa(number.Value) }
		su.add(number, &number.Row)
	}
	if su.more != nil {
		su.more(info)
	}
	su.finish(&su.start, &ui.Button{Label: "Back", Press: su.back})
}

// showRoomSetup offers the games for a new room, starting at one of them.
func (s *Shell) showRoomSetup(games []game.Info, index int) {
	usual, private := s.visit.state.Name+"'s room", false
	name := &ui.TextField{Row: ui.Row{Label: "Room name", Help: "Shown in the lobby."}, Placeholder: usual, Limit: lobby.MaxRoomName}
	password := &ui.TextField{Row: ui.Row{Label: "Password", Help: "Asked of all who join or watch."}, Placeholder: "None", Limit: lobby.MaxPassword, Secret: true}
	hidden := &ui.Toggle{
		Row: ui.Row{Label: "Private", Help: "Keep the room off the list. Friends join by a code that you give them."},
		Get: func() bool { return private }, Set: func(on bool) { private = on },
	}
	base := sheet{Shell: s, heading: "New room", detail: "You will own the room, and start its matches.", back: s.showLobby}
	su := newSetup(base, name, games, "Create", func(info game.Info, chosen game.Options) {
		request := lobby.Create{Name: cmp.Or(name.Text(), usual), Game: info.Name, Options: chosen, Password: password.Text(), Private: private}
		s.takeSeat("Creating", "Opening "+request.Name+"…", func(err error) { s.fail("Cannot create the room", err) },
			func(ctx context.Context, hub *player.Hub, options player.RoomOptions) (*player.Room, error) {
				return hub.CreateWith(ctx, request, options)
			})
	})
	su.choice.Index, su.more = index, func(game.Info) {
		su.add(hidden, &hidden.Row)
		su.add(password, &password.Row)
	}
	su.build()
	s.show(su)
}
