package scene

import (
	"slices"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/pkg/game"
)

// The lobby's tabs. Only an administrator has the last.
const (
	tabRooms = iota
	tabPlayers
	tabRankings
	tabHistory
	tabReplays
	tabAdmin
)

var (
	tabLabels = []string{"Rooms", "Players", "Rankings", "History", "Replays", "Admin"}

	hintRefresh = ui.Hint{Does: "Refresh", Letter: 'r', Keys: []input.Key{input.PadY}}
	hintPages   = ui.Hint{Does: "Pages", Keys: []input.Key{input.PadLB, input.PadRB}}

	pageList    = canvas.Rect{X: ui.Margin, Y: 146, W: 720, H: 444}
	pageButtons = canvas.Rect{X: ui.Margin, Y: 594, W: 720, H: 52}
)

// lobbyScreen shows one page at a time, beside the hub's chat.
type lobbyScreen struct {
	*Shell
	form    ui.Form
	tabs    ui.Tabs
	account ui.Button
	page    *page
	// rooms keeps its filter from one showing to the next.
	rooms *page
}

func newLobby(s *Shell) *lobbyScreen {
	l := &lobbyScreen{Shell: s, form: ui.Form{Grid: true}}
	l.tabs = ui.Tabs{Right: canvas.Width - ui.Margin, Y: 42, Open: l.openTab}
	l.account = ui.Button{Rect: canvas.Rect{X: 1062, Y: 98, W: 128, H: 34}, Label: "Account", Plain: true, Press: s.openAccountMenu}
	l.form.Submit = func() {
		if l.form.Focused() != ui.Widget(&l.page.list) {
			l.form.Focus(&l.page.list)
		} else if l.page.enterEmpty != nil {
			l.page.enterEmpty()
		}
	}
	l.rooms = l.roomsPage()
	return l
}

// showLobby shows the hub's rooms.
func (s *Shell) showLobby() {
	l := s.visit.lobby
	l.openTab(tabRooms)
	l.form.Focus(&l.page.list)
	s.show(l)
}

func (l *lobbyScreen) openTab(tab int) {
	switch tab {
	case tabRooms:
		l.open(l.rooms)
	case tabPlayers:
		l.open(l.playersPage())
	case tabRankings:
		l.open(l.rankingsPage())
	case tabHistory, tabReplays:
		l.open(l.matchesPage(tab, ""))
	case tabAdmin:
		l.open(l.adminPage())
	}
}

func (l *lobbyScreen) open(p *page) {
	l.turnTo(p)
	p.load()
	l.update()
}

// turnTo shows a page as it is.
func (l *lobbyScreen) turnTo(p *page) {
	l.page, l.tabs.Index, l.visit.chat.Rect = p, p.tab, waitingChat
	l.form.SetWidgets(slices.Concat([]ui.Widget{&p.list}, p.filters, ui.Spread(pageButtons, p.buttons...), []ui.Widget{&l.visit.chat, &l.account, &l.tabs})...)
}

func (l *lobbyScreen) update() {
	if l.tabs.Labels = tabLabels; !l.visit.state.Admin {
		if l.tabs.Labels = tabLabels[:tabAdmin]; l.page.tab == tabAdmin {
			l.openTab(tabRooms)
		}
	}
	if l.page.update != nil {
		l.page.update()
	}
}

// gameFilter returns a choice among the hub's games, and what reads its game's name.
// With all, its first value is every game, whose name is "".
func (l *lobbyScreen) gameFilter(place canvas.Rect, all bool, changed func()) (choice *ui.Choice, chosen func() string) {
	games := l.hub.Games()
	if all || len(games) == 0 {
		games = slices.Insert(games, 0, game.Info{Title: "All games"})
	}
	choice = &ui.Choice{Row: ui.Row{Rect: place}, Changed: changed}
	for _, info := range games {
		choice.Values = append(choice.Values, info.Title)
	}
	return choice, func() string { return games[choice.Index].Name }
}

// startChat gives the keys to the chat, and begins its line with text if there is any.
func (l *lobbyScreen) startChat(text string) {
	chat := &l.visit.chat
	if l.form.Focus(chat); text != "" {
		chat.Field.SetText(text)
	}
	if l.desk.Device == input.Gamepad {
		chat.OpenKeyboard(l.desk)
	}
}

func (l *lobbyScreen) back() {
	switch {
	case l.form.Typing():
		l.form.Focus(&l.page.list)
	case l.page.parent != nil:
		l.turnTo(l.page.parent)
	case l.page != l.rooms:
		l.showLobby()
	default:
		l.leaveFor(l.showHubs)
	}
}

func (l *lobbyScreen) title() string {
	if !l.visit.state.Online {
		return "Lobby (hub offline)"
	}
	return l.page.title()
}

func (l *lobbyScreen) takesText() bool { return l.form.Typing() }

func (l *lobbyScreen) handle(e input.Event) {
	p := l.page
	pressed := slices.IndexFunc(p.shortcuts, func(s shortcut) bool { return s.Matches(e) })
	switch {
	case e.Action() == input.Back:
		l.back()
	case l.form.Typing() && e.Key.Device() == input.Keyboard:
		l.form.Handle(l.desk, e)
	case pressed >= 0:
		p.shortcuts[pressed].do()
	case hintRefresh.Matches(e) && p.refresh != nil:
		p.refresh()
	case hintRefresh.Matches(e):
		p.load()
	case hintChat.Matches(e):
		l.startChat("")
	case ui.HintMore.Matches(e):
		p.list.OpenMore(l.desk)
	case e.Action() == input.Down && len(p.buttons) == 0 && len(p.filters) == 2 && l.form.Focused() == p.filters[0]:
		l.desk.Play(ui.SoundMove)
		l.form.Focus(p.filters[1]) // Right would change the first one's value
	case e.Pressed(input.PadLB):
		l.tabs.Turn(l.desk, -1)
	case e.Pressed(input.PadRB):
		l.tabs.Turn(l.desk, 1)
	case e.Pressed(e.Key) && e.Key >= input.Key1 && e.Key <= input.Key9:
		l.tabs.Pick(l.desk, int(e.Key-input.Key1))
	default:
		l.form.Handle(l.desk, e)
	}
}

func (l *lobbyScreen) draw(c *canvas.Canvas) {
	l.drawSky(c)
	ui.Heading(c, "Lobby", "")
	if detail, style := l.whereabouts(), ui.Small.Sized(18); l.visit.state.Online {
		if l.page.warning != "" {
			detail, style = l.page.warning, style.In(ui.Warn)
		}
		c.Text(c.Fit(detail, l.account.Rect.X-ui.Margin-20, style), ui.Margin, 114, style)
	} else {
		ui.Spinner(c, ui.Margin+12, 116, 11, l.now, ui.Warn)
		c.Text("The hub is not answering. Trying again…", ui.Margin+36, 116, ui.Body.In(ui.Warn))
	}
	l.form.Draw(c, l.desk)
	if p := l.page; p.note != "" {
		strip := canvas.Rect{X: p.left.X, Y: p.left.Y, W: pageList.W, H: p.left.H}
		c.Fill(strip, ui.Night.Fade(0.85))
		c.Text(c.Fit(p.note, strip.W-32, ui.Small), strip.X+16, strip.MidY(), ui.Small)
	}
	l.desk.Hints(c, l.hints()...)
}

func (l *lobbyScreen) whereabouts() string {
	state, role := l.visit.state, ""
	if state.Admin {
		role = " (administrator)"
	} else if state.Guest {
		role = " (guest)"
	}
	where := shortAddress(state.Addr)
	if l.visit.address == ownHub {
		where = "players on your network find it under Multiplayer"
	}
	return isolated(state.Name) + role + " at " + isolated(state.HubName) + "  ·  " + where
}

func (l *lobbyScreen) hints() (hints []ui.Hint) {
	p := l.page
	switch w := l.form.Focused().(type) {
	case *ui.Chat:
		scroll := ui.Hint{Does: "Scroll", Keys: []input.Key{input.KeyPageUp, input.KeyPageDown, input.RightStickUp}}
		return []ui.Hint{hintSend, hintType, scroll, ui.HintBack("Back")}
	case *ui.TextField:
		return []ui.Hint{hintType, ui.HintBack("Back")}
	case *ui.Button:
		hints = append(hints, ui.HintConfirm("Select"))
	case *ui.List:
		if w.Len() > 0 && p.verb != "" {
			hints = append(hints, ui.HintConfirm(p.verb))
		}
	default:
		hints = append(hints, ui.HintChange)
	}
	if p.list.More != nil && p.list.Len() > 0 {
		hints = append(hints, ui.HintMore)
	}
	for _, s := range p.shortcuts {
		hints = append(hints, s.Hint)
	}
	return append(hints, hintRefresh, hintChat, hintPages, ui.HintBack("Back"))
}
