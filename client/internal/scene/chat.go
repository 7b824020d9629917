package scene

import (
	"context"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/play"
)

var (
	hintChat = ui.Hint{Does: "Chat", Letter: 't', Keys: []input.Key{input.PadBack}}
	hintSend = ui.Hint{Does: "Send", Keys: []input.Key{input.KeyEnter}}
	hintType = ui.Hint{Does: "Type", Keys: []input.Key{input.PadA}}
	// floatingChat is the chat's place over a match or its result.
	floatingChat = canvas.Rect{X: 14, Y: 370, W: 440, H: 290}
)

// newChat makes the chat of a room, which lasts from one screen to the next.
func (s *Shell) newChat(st *seat) {
	st.chat = ui.Chat{Title: "ROOM CHAT", Field: ui.TextField{Placeholder: "Say something, or /help", Limit: play.MaxChat}, Send: func(text string) {
		if st.chatting = false; text == "" {
			return
		}
		var answer player.Answer
		console := player.Console{Hub: s.hub, Room: st.room}
		s.inOrder(func(ctx context.Context) (err error) {
			answer, err = console.Do(ctx, text)
			return err
		}, func(err error) {
			s.answered(st, text, answer, err)
		})
	}}
	st.chatForm.SetWidgets(&st.chat)
}

// answered acts on what a line of the room's chat came to.
func (s *Shell) answered(st *seat, text string, answer player.Answer, err error) {
	for _, line := range answer.Lines {
		st.chat.Add(s.desk, ui.ChatLine{Text: line, Color: ui.Muted})
	}
	switch {
	case err != nil:
		st.chat.Restore(text)
		s.refused(err)
	case answer.Quit:
		if s.seat == st && s.hosted != nil {
			s.exitRoom() // a host who thinks better of it stays in the lobby
		}
		s.leaveFor(s.showMenu)
	case answer.Left && s.seat == st:
		s.exitRoom()
	}
}

// openChat gives the keys to the floating chat.
func (s *Shell) openChat() {
	if s.seat.solo != nil {
		return
	}
	if s.seat.chatting = true; s.desk.Device == input.Gamepad {
		s.seat.chat.OpenKeyboard(s.desk)
	}
}

func (s *Shell) handleChat(e input.Event) {
	if e.Action() == input.Back || e.Kind == input.Click && !floatingChat.Contains(e.X, e.Y) {
		s.seat.chatting = false
		return
	}
	s.seat.chatForm.Handle(s.desk, e)
}

// drawChat draws the floating chat: all of it while open, and else its newest lines.
func (s *Shell) drawChat(c *canvas.Canvas) {
	st := s.seat
	if st.chat.Rect = floatingChat; !st.chatting {
		st.chat.DrawRecent(c, s.desk)
		return
	}
	s.desk.Begin()
	st.chatForm.Draw(c, s.desk)
	s.desk.Hints(c, hintSend, hintType, ui.HintBack("Close"))
}

// announce tells the player of something that happened in the room.
func (s *Shell) announce(notice player.Notice) {
	st := s.seat
	note := func(text string, color canvas.Color) {
		st.chat.Add(s.desk, ui.ChatLine{Text: isolated(notice.Name) + text, Color: color})
	}
	switch notice.Kind {
	case player.NoticeChat:
		if s.hub.Hides(notice) {
			return
		}
		line := ui.ChatLine{Name: notice.Name, Text: notice.Text, Color: ui.Muted}
		for _, who := range st.state.Seats {
			if who.Name == notice.Name {
				_, line.Color = emblem(st.game, who.Seat)
			}
		}
		st.chat.Add(s.desk, line)
	case player.NoticeJoined:
		note(" joined.", ui.Good)
		s.desk.Play(ui.SoundArrive)
	case player.NoticeLeft:
		note(" left.", ui.Muted)
	case player.NoticeAway:
		note(" is reconnecting. Their seat is held.", ui.Warn)
	case player.NoticeBack:
		note(" is back.", ui.Good)
	case player.NoticeRewound:
		const text = "The room was restored from an earlier moment, so the match has been rewound."
		s.config.Log.Warn(text)
		s.toast(text, ui.Warn)
	}
}

// isolated keeps a name that is written from right to left from turning the
// sentence around it.
func isolated(name string) string { return "\u200e" + name + "\u200e" }
