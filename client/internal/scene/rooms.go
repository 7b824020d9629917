package scene

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/play"
)

var hintCreate = ui.Hint{Does: "Create", Letter: 'c', Keys: []input.Key{input.PadX}}

// roomsPage lists the hub's rooms, as they change.
func (l *lobbyScreen) roomsPage() *page {
	p := newPage(tabRooms, "Join", ui.Column{Title: "NO.", Share: 0.09}, ui.Column{Title: "NAME", Share: 0.35},
		ui.Column{Title: "GAME", Share: 0.17}, ui.Column{Title: "PLAYERS", Share: 0.15}, ui.Column{Title: "STATUS", Share: 0.2})
	p.makeRoomForButtons()
	var (
		rooms    []lobby.Room
		searched string
		changes  int
	)
	search := &ui.TextField{Row: ui.Row{Rect: p.left}, Placeholder: "Find a room by name", Limit: lobby.MaxRoomName}
	filter, chosen := l.gameFilter(p.right, true, func() { p.load() })
	p.filters = []ui.Widget{search, filter}
	p.load = func() {
		searched, changes = search.Text(), l.visit.changes
		rooms = l.hub.FindRooms(chosen(), searched)
		lines := make([]ui.Line, len(rooms))
		for i, room := range rooms {
			lines[i] = ui.Line{Key: room.ID, Cells: []ui.Cell{
				muted(strconv.Itoa(room.Number)), bright(room.Name), muted(l.gameTitle(room.Game)),
				bright(fmt.Sprintf("%d / %d", room.Players, room.Seats)), l.roomStatus(room),
			}}
		}
		p.list.SetLines(lines)
	}
	p.update = func() {
		if changes != l.visit.changes || searched != search.Text() {
			p.load()
		}
		if p.warning = ""; len(rooms) > 0 && l.game(rooms[p.list.Selected()].Game) == nil {
			p.warning = sentence(errNoGame(rooms[p.list.Selected()].Game))
		}
		p.list.Empty, p.list.Advice = "No rooms yet", "Press "+l.desk.Keycap(hintCreate)+" to create the first one."
		if searched != "" || chosen() != "" {
			p.list.Empty, p.list.Advice = "No room matches", "Change the name or the game below to see more."
		}
	}
	p.refresh = func() { l.request(l.hub.Refresh, func() { l.toast("The list is up to date.", ui.Good) }) }
	p.title = func() string { return "Lobby (" + count(len(rooms), "room", "rooms") + ")" }
	p.list.Activate = func(i int) { l.join(lobby.Join{Room: rooms[i].Number}) }
	p.list.More = func(i int) { l.openRoomMenu(rooms[i]) }
	p.list.Locked = func(i int) bool { return rooms[i].Locked && l.game(rooms[i].Game) != nil }

	create := func() { l.withGames(chosen(), l.showRoomSetup) }
	quick := func() { l.withGames(chosen(), l.askQuickPlay) }
	watch := func() {
		if len(rooms) > 0 {
			l.join(lobby.Join{Room: rooms[p.list.Selected()].Number, Watch: true})
		}
	}
	p.enterEmpty = create
	p.buttons = []*ui.Button{{Label: "Create room", Press: create}, {Label: "Quick play", Press: quick}, {Label: "Join by code", Press: l.askJoinCode}}
	p.shortcuts = []shortcut{
		{ui.Hint{Does: "Watch", Letter: 'w'}, watch}, {hintCreate, create}, {ui.Hint{Does: "Quick play", Letter: 'q'}, quick},
		{ui.Hint{Does: "Code", Letter: 'j'}, l.askJoinCode}, {ui.Hint{Does: "Find", Letter: 'f'}, func() { l.form.Focus(search) }},
	}
	return p
}

// withGames gives then the games that both the hub and the client have, and the
// index of the preferred one.
func (s *Shell) withGames(preferred string, then func(games []game.Info, index int)) {
	games := slices.DeleteFunc(s.hub.Games(), func(info game.Info) bool { return s.game(info.Name) == nil })
	if len(games) == 0 {
		s.toast("This client has none of the games that the hub offers.", ui.Warn)
		return
	}
	then(games, max(slices.IndexFunc(games, func(info game.Info) bool { return info.Name == preferred }), 0))
}

func (s *Shell) roomStatus(room lobby.Room) ui.Cell {
	if s.game(room.Game) == nil {
		return ui.Cell{Text: "Unavailable", Color: ui.Faint}
	}
	status := muted(ui.Capital(room.Phase))
	switch play.Phase(room.Phase) {
	case play.Waiting:
		status.Color = ui.Good
	case play.Full:
		status.Color = ui.Bad
	case play.Ready:
		status.Color = ui.Accent
	case play.Playing:
		status.Color = ui.Warn
	}
	return status
}

// chosenOptions lists the options that are not at their defaults.
func (s *Shell) chosenOptions(gameName string, options map[string]string) (chosen []string) {
	for _, info := range s.hub.Games() {
		for _, option := range info.Options {
			if value, set := options[option.Key]; info.Name == gameName && set && value != option.Default {
				chosen = append(chosen, option.Label+": "+value)
			}
		}
	}
	return chosen
}

func (s *Shell) openRoomMenu(room lobby.Room) {
	facts := s.chosenOptions(room.Game, room.Options)
	facts = facts[:min(len(facts), 4)]
	if room.Spectators > 0 {
		facts = append(facts, fmt.Sprint(room.Spectators, " watching"))
	}
	answers := []answer{
		{"Cancel", nil},
		{"Join", func() { s.join(lobby.Join{Room: room.Number}) }},
		{"Watch", func() { s.join(lobby.Join{Room: room.Number, Watch: true}) }},
	}
	if s.visit.state.Admin && play.Phase(room.Phase) == play.Playing {
		answers = append(answers, answer{"Stop the match", func() { s.stopMatch(room.Number) }})
	} else if s.visit.state.Admin {
		answers = append(answers, answer{"Start the match", func() { s.startMatch(room.Number) }})
	}
	s.openDialog(&dialog{heading: fmt.Sprint("Room ", room.Number), text: strings.Join(append([]string{room.Name}, facts...), "\n"), color: ui.Accent, menu: true}, answers...)
}

func (s *Shell) startMatch(room int) {
	hub := s.hub
	s.order("Cannot start the match", func(ctx context.Context) (string, error) {
		return fmt.Sprintf("Started the match in room %d.", room), hub.StartMatch(ctx, room)
	})
}

func (s *Shell) stopMatch(room int) {
	hub := s.hub
	s.order("Cannot stop the match", func(ctx context.Context) (string, error) {
		return fmt.Sprintf("Stopped the match in room %d.", room), hub.StopMatch(ctx, room)
	})
}
