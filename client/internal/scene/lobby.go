package scene

import (
	"context"
	"fmt"
	"strconv"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/play"
)

var (
	hintCreate  = ui.Hint{Does: "Create", Letter: 'c', Keys: []input.Key{input.PadX}}
	hintRefresh = ui.Hint{Does: "Refresh", Letter: 'r', Keys: []input.Key{input.PadY}}
)

// roomList is the lobby: a hub's rooms.
type roomList struct {
	*Shell
	state player.HubState
	rooms []lobby.Room
	table ui.Table
	form  ui.Form
}

func (s *Shell) showLobby() {
	l := &roomList{Shell: s}
	l.table = ui.Table{
		Rect: canvas.Rect{X: ui.Margin, Y: 148, W: canvas.Width - 2*ui.Margin, H: 426},
		Columns: []ui.Column{
			{Title: "ROOM", Share: 0.08}, {Title: "NAME", Share: 0.42}, {Title: "GAME", Share: 0.2},
			{Title: "PLAYERS", Share: 0.13}, {Title: "STATUS", Share: 0.17},
		},
		Activate: func(i int) { s.join(l.rooms[i].Number) },
	}
	l.form.Widgets = append([]ui.Widget{&l.table}, ui.Spread(canvas.Rect{X: ui.Margin, Y: 594, W: 690, H: 48},
		&ui.Button{Label: "Create room", Press: l.create},
		&ui.Button{Label: "Refresh", Press: l.refresh},
		&ui.Button{Label: "Back", Press: l.back})...)
	l.form.Submit = l.create // Enter on an empty table
	l.read()
	s.show(l)
}

func (l *roomList) create() {
	if setup := newRoomSetup(l.Shell); setup != nil {
		l.show(setup)
	} else {
		l.toast("This client has none of the games that the hub offers.", ui.Warn)
	}
}

func (l *roomList) refresh() {
	l.request(l.hub.Refresh, func() { l.toast("The list is up to date.", ui.Good) })
}

func (l *roomList) back() {
	l.leaveHub()
	l.show(newAddress(l.Shell))
}

func (l *roomList) update() {
	select {
	case <-l.hub.Changed():
		l.read()
	default:
	}
}

func (l *roomList) read() {
	l.state, l.rooms = l.hub.State(), l.hub.Rooms()
	lines := make([]ui.Line, len(l.rooms))
	for i, room := range l.rooms {
		gameTitle, status := room.Game, roomStatus(room)
		if g := l.game(room.Game); g != nil {
			gameTitle = g.Rules.Info().Title
		} else {
			status = ui.Cell{Text: "Unavailable", Color: ui.Faint}
		}
		lines[i] = ui.Line{Key: room.ID, Cells: []ui.Cell{
			{Text: strconv.Itoa(room.Number), Color: ui.Muted},
			{Text: room.Name, Color: ui.Ink},
			{Text: gameTitle, Color: ui.Muted},
			{Text: fmt.Sprintf("%d / %d", room.Players, room.Seats), Color: ui.Ink},
			status,
		}}
	}
	l.table.SetLines(lines)
}

func roomStatus(room lobby.Room) ui.Cell {
	switch play.Phase(room.Phase) {
	case play.Empty:
		return ui.Cell{Text: "Empty", Color: ui.Muted}
	case play.Waiting:
		return ui.Cell{Text: "Waiting", Color: ui.Good}
	case play.Full:
		return ui.Cell{Text: "Full", Color: ui.Bad}
	case play.Ready:
		return ui.Cell{Text: "Ready", Color: ui.Accent}
	case play.Playing:
		return ui.Cell{Text: "Playing", Color: ui.Warn}
	default:
		return ui.Cell{Text: room.Phase, Color: ui.Muted}
	}
}

func (l *roomList) title() string {
	switch {
	case !l.state.Online:
		return "Lobby (hub offline)"
	case len(l.rooms) == 1:
		return "Lobby (1 room)"
	default:
		return fmt.Sprintf("Lobby (%d rooms)", len(l.rooms))
	}
}

func (l *roomList) handle(e input.Event) {
	switch {
	case e.Action() == input.Back:
		l.back()
	case hintCreate.Matches(e):
		l.create()
	case hintRefresh.Matches(e):
		l.refresh()
	default:
		l.form.Handle(l.desk, e)
	}
}

func (l *roomList) draw(c *canvas.Canvas) {
	l.drawSky(c)
	ui.Heading(c, "Lobby", l.state.Name+" at "+l.state.Addr)
	l.form.Draw(c, l.desk)
	if len(l.rooms) == 0 {
		middle := l.table.Rect
		c.Text("No rooms yet", middle.MidX(), middle.MidY(), ui.Strong.Sized(26).Aligned(canvas.Center))
		c.Text("Press "+l.desk.Keycap(hintCreate)+" to create the first one.", middle.MidX(), middle.MidY()+36, ui.Small.Sized(18).Aligned(canvas.Center))
	} else if room := l.rooms[l.table.Selected()]; l.game(room.Game) == nil {
		ui.Paragraph(c, sentence(errNoGame(room.Game)), 804, 606, 386, ui.Small.In(ui.Warn))
	}
	if !l.state.Online {
		const right = canvas.Width - ui.Margin
		width := c.Text("The hub is not answering. Trying again…", right, 64, ui.Body.In(ui.Warn).Aligned(canvas.Right))
		ui.Spinner(c, right-width-26, 64, 12, l.now, ui.Warn)
	}
	l.desk.Hints(c, ui.HintConfirm("Join"), hintCreate, hintRefresh, ui.HintBack("Back"))
}

// join takes a seat in one of the hub's rooms.
func (s *Shell) join(number int) {
	const failed = "Cannot join"
	hub, options := s.hub, player.RoomOptions{Line: s.config.Line}
	for _, room := range hub.Rooms() {
		if room.Number == number && s.game(room.Game) == nil {
			s.fail(failed, errNoGame(room.Game))
			return
		}
	}
	s.takeSeat("Joining", fmt.Sprintf("Taking a seat in room %d…", number), failed, func(ctx context.Context) (*player.Room, error) {
		return hub.Join(ctx, number, options)
	})
}

func errNoGame(name string) error {
	return fmt.Errorf("that room plays %q, which this client does not have", name)
}
