package scene

import (
	"cmp"
	"context"
	"time"

	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/protocol/lobby"
)

// maxBanTarget is the longest name or range of addresses, in characters.
const maxBanTarget = 64

var banTerms = []struct {
	words  string
	length time.Duration
}{
	{"10 minutes", 10 * time.Minute}, {"1 hour", time.Hour}, {"1 day", 24 * time.Hour},
	{"1 week", 7 * 24 * time.Hour}, {"30 days", 30 * 24 * time.Hour}, {"For ever", 0},
}

// adminPage lists the bans, above an administrator's other orders.
func (l *lobbyScreen) adminPage() *page {
	p := newPage(tabAdmin, "Lift the ban", ui.Column{Title: "BANNED", Share: 0.27}, ui.Column{Title: "UNTIL", Share: 0.22},
		ui.Column{Title: "REASON", Share: 0.33}, ui.Column{Title: "BY", Share: 0.18})
	p.makeRoomForButtons()
	var bans []lobby.Banned
	p.load = func() {
		fetch(l.Shell, p, l.hub.Bans, func(list []lobby.Banned) {
			bans = list
			lines := make([]ui.Line, len(bans))
			for i, ban := range bans {
				until := "For ever"
				if ban.Until != 0 {
					until = ui.Capital(when(time.UnixMilli(ban.Until)))
				}
				lines[i] = ui.Line{Key: ban.Target, Cells: []ui.Cell{bright(ban.Target), muted(until), bright(ban.Reason), muted(cmp.Or(ban.By, "Operator"))}}
			}
			p.list.SetLines(lines)
			p.list.Empty, p.list.Advice = "Nobody is banned", ""
		})
	}
	p.title = func() string { return "Admin (" + count(len(bans), "ban", "bans") + ")" }
	p.note = "To kick or ban somebody who is here, choose them under Players."
	p.list.Activate = func(i int) { l.askUnban(bans[i]) }
	p.buttons = []*ui.Button{
		{Label: "Announce", Press: l.askAnnouncement}, {Label: "New ban", Press: func() { l.askBan("") }}, {Label: "Start or stop", Press: l.askMatchOrder},
	}
	return p
}

func (s *Shell) askUnban(ban lobby.Banned) {
	hub := s.hub
	s.openDialog(&dialog{heading: "Lift the ban?", text: isolated(ban.Target) + " is banned " + ban.Terms(), color: ui.Warn},
		answer{"Cancel", nil}, answer{"Lift", func() {
			s.order("Cannot lift the ban", func(ctx context.Context) (string, error) {
				return isolated(ban.Target) + " is no longer banned.", hub.Unban(ctx, ban.Target)
			})
		}})
}

func (s *Shell) askKick(name string) {
	hub, sh := s.hub, s.newPrompt("Kick", isolated(name)+" will lose their login and their seat, and may come back.")
	reason := sh.addField("Reason", "The player is shown it. It may be empty.", lobby.MaxChat)
	sh.ask(&ui.Button{Label: "Kick", Press: func() {
		why := reason.Text()
		s.order("Cannot kick", func(ctx context.Context) (string, error) {
			return "Kicked " + isolated(name) + ".", hub.Kick(ctx, name, why)
		})
	}})
}

func (s *Shell) askBan(name string) {
	hub, sh := s.hub, s.newPrompt("Ban", "A ban ends a player's login and seat, and keeps them out.")
	target := sh.addField("Who", "A player's name, an IP address, or a range such as 192.0.2.0/24.", maxBanTarget)
	target.SetText(name)
	reason := sh.addField("Reason", "The player is shown it, with the ban's end. It may be empty.", lobby.MaxChat)
	term := &ui.Choice{Row: ui.Row{Label: "For"}, Index: 2}
	for _, t := range banTerms {
		term.Values = append(term.Values, t.words)
	}
	sh.add(term, &term.Row)
	byAddress := false
	toggle := &ui.Toggle{
		Row: ui.Row{Label: "Their address", Help: "This stops a new name too, and everybody else at that address."},
		Get: func() bool { return byAddress }, Set: func(on bool) { byAddress = on },
	}
	sh.add(toggle, &toggle.Row)
	sh.ask(&ui.Button{Label: "Ban", Press: func() {
		if !sh.filled(target) {
			return
		}
		ban := lobby.Ban{Target: target.Text(), Reason: reason.Text(), Address: byAddress, Seconds: int(banTerms[term.Index].length.Seconds())}
		s.order("Cannot ban", func(ctx context.Context) (string, error) {
			banned, err := hub.Ban(ctx, ban)
			return "Banned " + isolated(banned.Target) + " " + banned.Terms(), err
		})
	}})
	if name != "" {
		sh.form.Focus(reason)
	}
}

func (s *Shell) askAnnouncement() {
	hub, sh := s.hub, s.newPrompt("Announce", "Everybody sees it, in the lobby or in a match, past any mute.")
	message := sh.addField("Message", "", lobby.MaxChat)
	sh.ask(&ui.Button{Label: "Announce", Press: func() {
		if text := message.Text(); sh.filled(message) {
			s.order("Cannot announce", func(ctx context.Context) (string, error) { return "Announced.", hub.Announce(ctx, text) })
		}
	}})
}

// askMatchOrder reaches any room by its number, as the list cannot a private one.
func (s *Shell) askMatchOrder() {
	sh := s.newPrompt("Start or stop a match", "A start waits for nobody to be ready. A stopped match has no result.")
	room := &ui.Number{Row: ui.Row{Label: "Room number", Help: "Players shows who is in which room, private ones included."}, Min: 1, Max: lobby.MaxRooms, Value: 1}
	sh.add(room, &room.Row)
	sh.ask(&ui.Button{Label: "Start", Press: func() { s.startMatch(room.Value) }}, &ui.Button{Label: "Stop", Press: func() { s.stopMatch(room.Value) }})
}
