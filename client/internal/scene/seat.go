package scene

import (
	"context"
	"fmt"
	"time"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/view"
	"github.com/sortie/sortie/client/internal/ui"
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
	// solo is nil on a hub.
	solo *Solo
	// listed is the room's line in the lobby.
	listed lobby.Room
	// state is the room's, as of this frame.
	state player.RoomState
	// played is the number of the last match that was on the screen.
	played int
	// owed is set from a match's start until its result has been shown.
	owed   bool
	paused bool

	chat     ui.Chat
	chatForm ui.Form
	// chatting says that the chat is open over a match or its result.
	chatting bool
}

// at returns who has a seat.
func (st *seat) at(seat int) (who player.SeatState, taken bool) {
	for _, who := range st.state.Seats {
		if who.Seat == seat {
			return who, true
		}
	}
	return player.SeatState{}, false
}

// me returns the player's own line of the roster, which for a spectator is empty.
func (st *seat) me() player.SeatState {
	me, _ := st.at(st.state.Seat)
	return me
}

func (st *seat) watching() bool { return st.state.Seat == game.Spectator }

func (st *seat) countReady() (ready int) {
	for _, who := range st.state.Seats {
		if who.Ready {
			ready++
		}
	}
	return ready
}

func (st *seat) countdown() string {
	return fmt.Sprintf("STARTING IN %.0f", st.state.StartsIn.Seconds())
}

// sit enters a room, as a player or a spectator.
func (s *Shell) sit(st *seat) {
	st.state = st.room.State()
	s.seat, s.controls = st, s.bound(st.game)
	s.newChat(st)
	if st.solo == nil {
		s.show(newWaiting(s))
		return
	}
	// The room has started its match, though its roster may not say so yet.
	st.played, st.owed = 1, true
	s.show(newMatch(s))
}

// followRoom shows the screen that the room's phase calls for.
func (s *Shell) followRoom() {
	st := s.seat
	if st == nil {
		return
	}
	if isClosed(st.room.Done()) && !s.outstays() {
		if s.exitRoom(); st.room.Err() != nil { // there is none after /leave
			s.fail(seatEnding(st.room.Err()), st.room.Err())
		}
		return
	}
	counted := st.state.StartsIn
	if st.state = st.room.State(); st.state.StartsIn != counted && st.state.StartsIn > 0 && st.state.StartsIn <= 5*time.Second {
		s.desk.Play(ui.SoundCount)
	}
	if err := checkSeats(st.game, st.state.MaxSeats); err != nil {
		s.exitRoom()
		s.fail("Cannot play in this room", err)
		return
	}
	current, inMatch := s.screen.(*match)
	if st.state.Phase == play.Playing {
		if !inMatch || st.played != st.state.Match || current.ended != 0 {
			// Someone who was typing in the waiting room goes on doing so.
			waiting, wasWaiting := s.screen.(*waiting)
			st.chatting = st.chatting || wasWaiting && waiting.form.Typing() && st.chat.Field.Text() != ""
			current = newMatch(s)
			s.show(current)
		}
		st.played, st.owed = st.state.Match, true
	}
	for _, notice := range st.room.Notices() {
		if notice.Kind == player.NoticeEvent && current != nil {
			current.view.Event(notice.Event)
		} else if st.solo == nil {
			s.announce(notice)
		}
	}
	switch result := st.state.Result; {
	case st.state.Phase == play.Playing || !inMatch:
	case st.owed && result != nil && result.Match == st.played:
		if result.Stopped {
			st.owed = false
			s.show(newResult(s, *result, view.Report{}))
		} else if !current.linger() {
			st.owed = false
			s.show(newResult(s, *result, reportOf(current.view)))
		}
	case st.solo == nil:
		st.chatting = false
		s.show(newWaiting(s))
	}
}

// outstays reports whether a spectator has yet to finish with the result of a room
// that has closed, as one does when its players leave at the end.
func (s *Shell) outstays() bool {
	st, state := s.seat, s.seat.room.State()
	_, inMatch := s.screen.(*match)
	_, inResult := s.screen.(*result)
	ended := state.Phase != play.Playing && state.Result != nil && state.Result.Match == st.played
	return st.watching() && len(state.Seats) == 0 && ended && (inResult || inMatch && st.owed)
}

// checkSeats refuses a room or a replay with seats that a game's view has no place for.
func checkSeats(g *view.Game, seats int) error {
	if info := g.Rules.Info(); seats > info.MaxSeats {
		return fmt.Errorf("it has %d seats, and this client's %s has only %d: a newer client may play it", seats, info.Name, info.MaxSeats)
	}
	return nil
}

// steer gives the room the buttons held now, and pauses single-player behind a menu.
func (s *Shell) steer() {
	st := s.seat
	if st == nil {
		return
	}
	var buttons game.Input
	current, inMatch := s.screen.(*match)
	if inMatch {
		buttons = current.buttons()
	}
	st.room.SetInput(buttons)
	if paused := st.solo != nil && inMatch && (s.dialog != nil || s.overlay != nil); paused != st.paused {
		st.paused = paused
		st.room.Pause(paused)
	}
}

// exitRoom leaves the room for the lobby, or for the menu in single-player.
func (s *Shell) exitRoom() {
	solo := s.seat.solo != nil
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
	left := make(chan struct{})
	s.visit.left = left
	s.calls.Go(func() {
		defer close(left)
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
