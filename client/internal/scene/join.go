package scene

import (
	"context"
	"errors"
	"fmt"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/play"
)

const cannotJoin = "Cannot join"

// takeSeat enters the room that call gets from the hub.
func (s *Shell) takeSeat(heading, text string, failed func(error), call func(context.Context, *player.Hub, player.RoomOptions) (*player.Room, error)) {
	hub, left, options := s.hub, s.visit.left, player.RoomOptions{Line: s.config.Line}
	take := func(ctx context.Context) (*player.Room, error) {
		if left != nil {
			<-left // or a late goodbye would give up the new seat
		}
		return call(ctx, hub, options)
	}
	await(s, heading, text, take, (*player.Room).Leave, func(room *player.Room, err error) {
		if err != nil {
			failed(err)
			return
		}
		name := room.State().Game
		st := &seat{room: room, game: s.game(name), listed: hub.State().Room}
		if st.game == nil {
			s.seat = st
			s.leaveRoom()
			failed(errNoGame(name))
			return
		}
		s.sit(st)
	})
}

// join takes a seat in one of the hub's rooms, or watches it.
func (s *Shell) join(request lobby.Join) {
	for _, room := range s.hub.Rooms() {
		if room.Number == request.Room && s.game(room.Game) == nil {
			s.fail(cannotJoin, errNoGame(room.Game))
			return
		}
	}
	failed := func(err error) {
		switch code := lobby.CodeOf(err); {
		case code == lobby.CodeBadPassword && request.Password == "":
			s.askRoomPassword(request)
		case (code == lobby.CodeRoomFull || code == lobby.CodeRoomPlaying) && !request.Watch:
			s.config.Log.Error(cannotJoin, "cause", err)
			request.Watch = true
			s.openDialog(&dialog{heading: cannotJoin, text: sentence(err) + " You can watch instead.", color: ui.Warn},
				answer{"Cancel", nil}, answer{"Watch", func() { s.join(request) }})
		default:
			s.fail(cannotJoin, err)
		}
	}
	s.takeSeat("Joining", "Entering "+roomPhrase(request)+"…", failed, func(ctx context.Context, hub *player.Hub, options player.RoomOptions) (*player.Room, error) {
		return hub.JoinWith(ctx, request, options)
	})
}

func roomPhrase(request lobby.Join) string {
	if request.Code != "" {
		return "room " + request.Code
	}
	return fmt.Sprint("room ", request.Room)
}

func errNoGame(name string) error {
	return fmt.Errorf("that room plays %q, which this client does not have", name)
}

func (s *Shell) askRoomPassword(request lobby.Join) {
	sh := s.newPrompt("Room password", ui.Capital(roomPhrase(request))+" is locked.")
	password := sh.addPassword("Password", "Whoever made the room chose it.")
	verb := "Join"
	if request.Watch {
		verb = "Watch"
	}
	sh.ask(&ui.Button{Label: verb, Press: func() {
		if sh.filled(password) {
			request.Password = password.Text()
			sh.form.Focus(password) // so that typing replaces a wrong one
			s.join(request)
		}
	}})
}

func (s *Shell) askJoinCode() {
	sh := s.newPrompt("Join by code", "A private room is in no list. Its players see its code in the waiting room.")
	code := sh.addField("Code", fmt.Sprintf("%d letters in any case, or a listed room's number.", lobby.JoinCodeLength), 2*lobby.JoinCodeLength)
	enter := func(watch bool) func() {
		return func() {
			if !sh.filled(code) {
				return
			}
			request, err := lobby.ParseJoin(code.Text())
			if request.Watch = watch; err == nil {
				s.join(request)
			}
			s.refused(err)
		}
	}
	sh.ask(&ui.Button{Label: "Join", Press: enter(false)}, &ui.Button{Label: "Watch", Press: enter(true)})
}

// drawJoinCode shows a private room's code, beside the waiting room's heading.
func drawJoinCode(c *canvas.Canvas, code string) {
	if code == "" {
		return
	}
	box := canvas.Rect{X: waitingChat.Right() - 240, Y: 42, W: 240, H: 88}
	c.Fill(box, ui.Night) // over the end of a long name
	c.Panel(box, 0, ui.Warn.Fade(0.12), ui.Warn.Fade(0.03), ui.Warn.Fade(0.5))
	c.Text("JOIN CODE", box.MidX(), box.Y+22, ui.Caption.Aligned(canvas.Center))
	style := ui.Strong.Sized(34).In(ui.Warn).Aligned(canvas.Center)
	style.Tracking = 5
	c.Text(c.Fit(code, box.W-16, style), box.MidX()+2, box.Y+56, style)
}

// askQuickPlay offers the games, starting at one of them.
func (s *Shell) askQuickPlay(games []game.Info, index int) {
	sh := s.newPrompt("Quick play", "Join the best open room, or a new one. Its match starts after a countdown.")
	choice := &ui.Choice{Row: ui.Row{Label: "Game", Help: games[index].Summary}, Index: index}
	choice.Changed = func() { choice.Help = games[choice.Index].Summary }
	for _, info := range games {
		choice.Values = append(choice.Values, info.Title)
	}
	sh.add(choice, &choice.Row)
	sh.ask(&ui.Button{Label: "Play", Press: func() {
		name := games[choice.Index].Name
		s.takeSeat("Joining", "Looking for a room…", func(err error) { s.fail(cannotJoin, err) },
			func(ctx context.Context, hub *player.Hub, options player.RoomOptions) (*player.Room, error) {
				return hub.QuickPlay(ctx, name, options)
			})
	}})
}

// seatEnding heads the sentence that says why a player is no longer in their room.
func seatEnding(err error) string {
	if closed, ok := errors.AsType[*player.ClosedError](err); ok {
		switch closed.Reason {
		case play.ReasonKicked, play.ReasonExpired, play.ReasonReplaced, play.ReasonTooSlow:
			return "You have lost your seat"
		}
	}
	return "The room has closed"
}
