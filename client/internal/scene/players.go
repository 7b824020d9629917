package scene

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/protocol/lobby"
)

// The list of players is asked for this often, and this long after the last letter
// of a search, in seconds.
const playersInterval, searchDelay = 5, 0.3

// playersPage lists who is online.
func (l *lobbyScreen) playersPage() *page {
	p := newPage(tabPlayers, "Whisper, mute…", ui.Column{Title: "NAME", Share: 0.4}, ui.Column{Title: "ROLE", Share: 0.25}, ui.Column{Title: "DOING", Share: 0.35})
	var (
		online   lobby.Players
		searched string
		due      float64
	)
	hub, search := l.hub, &ui.TextField{Row: ui.Row{Rect: p.left}, Placeholder: "Find a player by name", Limit: lobby.MaxPlayerName}
	p.filters = []ui.Widget{search}
	p.shortcuts = []shortcut{{ui.Hint{Does: "Find", Letter: 'f'}, func() { l.form.Focus(search) }}}
	p.load = func() {
		text := search.Text()
		due = l.now + playersInterval
		fetch(l.Shell, p, func(ctx context.Context) (lobby.Players, error) { return hub.Who(ctx, text) }, func(players lobby.Players) {
			online = players
			lines := make([]ui.Line, len(online.Players))
			for i, who := range online.Players {
				lines[i] = l.playerLine(who)
			}
			p.list.SetLines(lines)
			p.list.Empty, p.list.Advice = "Nobody here has such a name", ""
			if p.list.Columns[0].Title = fmt.Sprint(ui.Thousands(int64(online.Total)), " ONLINE"); online.Total > len(lines) {
				p.list.Columns[0].Title += fmt.Sprintf(", %d SHOWN", len(lines))
			}
		})
	}
	p.update = func() {
		if searched != search.Text() {
			searched, due = search.Text(), l.now+searchDelay
		} else if l.now > due {
			p.load()
		}
	}
	p.title = func() string { return fmt.Sprintf("Players (%d online)", online.Total) }
	p.list.Activate = func(i int) { l.openPlayerMenu(online.Players[i]) }
	return p
}

func (s *Shell) hasMuted(name string) bool {
	return slices.ContainsFunc(s.hub.Muted(), func(muted string) bool { return lobby.FoldName(muted) == lobby.FoldName(name) })
}

func (s *Shell) playerLine(who lobby.Player) ui.Line {
	name, role, doing := bright(who.Name), muted("Member"), muted(ui.Capital(who.State))
	if who.Name == s.visit.state.Name {
		name.Color = ui.Good
	}
	switch {
	case s.hasMuted(who.Name):
		role = ui.Cell{Text: "Muted", Color: ui.Bad}
	case who.Admin:
		role = ui.Cell{Text: "Administrator", Color: ui.Accent}
	case who.Guest:
		role.Text = "Guest"
	}
	switch {
	case who.State == "away":
		doing = ui.Cell{Text: "Reconnecting", Color: ui.Warn}
	case who.Room != 0:
		doing = bright(fmt.Sprint(doing.Text, " in room ", who.Room))
	case who.State == "browsing":
		doing.Text = "In the lobby"
	}
	return ui.Line{Key: who.Name, Cells: []ui.Cell{name, role, doing}}
}

func (l *lobbyScreen) openPlayerMenu(who lobby.Player) {
	hub, other := l.hub, who.Name != l.visit.state.Name
	answers := []answer{{"Cancel", nil}}
	if other {
		label, mute := "Mute", !l.hasMuted(who.Name)
		if !mute {
			label = "Unmute"
		}
		answers = append(answers, answer{"Whisper", func() { l.startChat(whisperTo(who.Name)) }}, answer{label, func() {
			l.order("Cannot "+strings.ToLower(label), func(ctx context.Context) (string, error) {
				return label + "d " + isolated(who.Name) + ".", hub.Mute(ctx, who.Name, mute)
			})
		}})
	}
	answers = append(answers, answer{"Match history", func() { l.open(l.matchesPage(tabHistory, who.Name)) }})
	if who.Room != 0 {
		answers = append(answers, answer{fmt.Sprint("Join room ", who.Room), func() { l.join(lobby.Join{Room: who.Room}) }})
	}
	if l.visit.state.Admin && other {
		answers = append(answers, answer{"Kick", func() { l.askKick(who.Name) }}, answer{"Ban", func() { l.askBan(who.Name) }})
	}
	l.openDialog(&dialog{heading: "Player", text: who.Name, color: ui.Accent, menu: true}, answers...)
}
