package scene

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/sortie/sortie/client/internal/canvas"
	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/client/internal/view"
	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/play"
)

// leaveTimeout bounds telling the hub that the player has left a room.
const leaveTimeout = 2 * time.Second

// seat is the player's place in a room, on a hub or in this process.
type seat struct {
	room *player.Room
	game *view.Game
	solo bool
	// listed is the room's line in the lobby.
	listed lobby.Room
	// state is the room's, as of this frame.
	state player.RoomState
	// played is the number of the last match that was on the screen.
	played int
	// owed is set from a match's start until its result has been shown.
	owed bool
}

// me returns the player's own line of the roster.
func (st *seat) me() player.SeatState {
	for _, other := range st.state.Seats {
		if other.Seat == st.state.Seat {
			return other
		}
	}
	return player.SeatState{}
}

// emblem returns a seat's colour, and its picture or nil.
func (st *seat) emblem(seat int) (*canvas.Sprite, canvas.Color) {
	if st.game.Emblem == nil {
		return nil, ui.Accent
	}
	return st.game.Emblem(seat)
}

// takeSeat enters the room that call gets from the hub.
func (s *Shell) takeSeat(heading, text, failed string, call func(context.Context) (*player.Room, error)) {
	await(s, heading, text, call, (*player.Room).Leave, func(room *player.Room, err error) {
		if err != nil {
			s.fail(failed, err)
			return
		}
		name := room.State().Game
		s.seat = &seat{room: room, game: s.game(name), listed: s.hub.State().Room, state: room.State()}
		if s.seat.game == nil {
			s.leaveRoom()
			s.fail(failed, errNoGame(name))
			return
		}
		s.show(newWaiting(s))
	})
}

// playSolo starts a match in this process.
func (s *Shell) playSolo(g *view.Game, options game.Options) {
	name := s.settings.Name
	start := func(ctx context.Context) (*player.Room, error) {
		room, err := player.Solo(g.Rules, name, options)
		if err != nil {
			return nil, err
		}
		if err := room.Start(ctx); err != nil {
			room.Leave()
			return nil, err
		}
		return room, nil
	}
	await(s, "Launching", "Starting the match…", start, (*player.Room).Leave, func(room *player.Room, err error) {
		if err != nil {
			s.fail("Cannot start the match", err)
			return
		}
		s.seat = &seat{room: room, game: g, solo: true, state: room.State()}
		s.show(newMatch(s))
	})
}

// followRoom shows the screen that the room's phase calls for.
func (s *Shell) followRoom() {
	st := s.seat
	if st == nil {
		return
	}
	if isClosed(st.room.Done()) {
		s.exitRoom()
		s.fail("The room has closed", cmp.Or(st.room.Err(), errors.New("it gave no reason")))
		return
	}
	st.state = st.room.State()
	current, inMatch := s.screen.(*match)
	switch result := st.state.Result; {
	case st.state.Phase == play.Playing:
		if !inMatch || st.played != st.state.Match {
			current = newMatch(s)
			s.show(current)
		}
		st.played, st.owed = st.state.Match, true
	case st.owed && result != nil && result.Match == st.played:
		st.owed = false
		s.show(newResult(s, *result))
	case inMatch && !st.solo:
		s.show(newWaiting(s))
	}
	for _, notice := range st.room.Notices() {
		if notice.Kind == player.NoticeEvent && current != nil {
			current.view.Event(notice.Event)
		} else if !st.solo {
			s.announce(notice)
		}
	}
}

func (s *Shell) announce(notice player.Notice) {
	switch notice.Kind {
	case player.NoticeChat:
		s.toast(notice.Name+": "+notice.Text, ui.Accent)
	case player.NoticeJoined:
		s.toast(notice.Name+" joined.", ui.Good)
	case player.NoticeLeft:
		s.toast(notice.Name+" left.", ui.Muted)
	case player.NoticeAway:
		s.toast(notice.Name+" lost their connection. Their seat is held.", ui.Warn)
	case player.NoticeBack:
		s.toast(notice.Name+" is back.", ui.Good)
	case player.NoticeRewound:
		const text = "The room was restored from an earlier moment, so the match has been rewound."
		s.config.Log.Warn(text)
		s.toast(text, ui.Warn)
	}
}

// steer gives the room the buttons held now: none, unless the match has the keys.
func (s *Shell) steer() {
	if s.seat == nil {
		return
	}
	s.seat.room.SetInput(s.buttons())
}

func (s *Shell) buttons() (buttons game.Input) {
	if _, inMatch := s.screen.(*match); !inMatch || s.dialog != nil {
		return 0
	}
	for _, control := range s.seat.game.Controls {
		held := control.Automatic && s.settings.AutoFire
		for _, key := range control.Keys {
			held = held || s.held[key]
		}
		if held {
			buttons |= control.Input
		}
	}
	return buttons
}

// exitRoom leaves the room for the lobby, or for the menu in single-player.
func (s *Shell) exitRoom() {
	solo := s.seat.solo
	s.leaveRoom()
	if solo {
		s.showMenu()
	} else {
		s.showLobby()
	}
}

func (s *Shell) leaveRoom() {
	if s.seat == nil {
		return
	}
	room, hub := s.seat.room, s.hub
	s.seat = nil
	if hub == nil {
		s.calls.Go(room.Leave)
		return
	}
	s.calls.Go(func() {
		ctx, cancel := context.WithTimeout(context.Background(), leaveTimeout)
		defer cancel()
		_ = hub.Leave(ctx) // the room has had its own goodbye, and frees the seat without the hub
	})
}

func (s *Shell) drawReconnecting(c *canvas.Canvas) {
	if s.seat == nil || !s.seat.state.Reconnecting || s.dialog != nil {
		return
	}
	box := canvas.Rect{X: 410, Y: 250, W: 460, H: 100}
	ui.Panel(c, box, ui.Warn)
	ui.Spinner(c, box.X+56, box.MidY(), 20, s.now, ui.Warn)
	c.Text("Reconnecting…", box.X+104, box.Y+36, ui.Title.Sized(26).In(ui.Warn))
	c.Text("The room is not answering. Trying again.", box.X+104, box.Y+68, ui.Small)
}
