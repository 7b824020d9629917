package scene

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/lobby"
)

var whisperColor = canvas.RGB(0xe59bff)

// visit is what lasts for as long as the player is logged in to a hub.
type visit struct {
	login
	// state is the hub's, as of this frame. changes counts the times that it, or
	// the room list, may have changed.
	state   player.HubState
	changes int
	chat    ui.Chat
	lobby   *lobbyScreen
	// left, if set, closes once the last room has been left.
	left chan struct{}
}

func (s *Shell) beginVisit(l login) {
	v := &visit{login: l}
	v.chat = ui.Chat{Title: "LOBBY CHAT", Field: ui.TextField{Placeholder: "Say something, or /help", Limit: lobby.MaxChat}, Send: s.sayInLobby}
	s.hub, s.visit = l.hub, v
	v.lobby = newLobby(s)
	s.showLobby()
	s.readHub()
	v.lobby.update()
}

// readHub catches up with the login and its messages.
func (s *Shell) readHub() {
	v, token := s.visit, s.visit.state.Token
	v.changes++
	if v.state = v.hub.State(); v.state.Token != token {
		s.background(func() func() {
			err := v.keep()
			return func() {
				if err != nil {
					s.Warn("The login was not saved", err)
				}
			}
		})
	}
	for _, message := range v.hub.Messages() {
		s.deliver(message)
	}
}

// deliver shows a message in the lobby's chat. One that is meant for the player
// also follows them to whatever screen they are on.
func (s *Shell) deliver(m lobby.Message) {
	own := m.From == s.visit.state.Name
	line, follows := ui.ChatLine{Text: m.Text, Color: ui.Faint}, false
	switch m.Kind {
	case lobby.KindChat:
		if line, follows = (ui.ChatLine{Name: m.From, Text: m.Text, Color: ui.Accent}), own && s.seat != nil; own {
			line.Color = ui.Good
		}
	case lobby.KindWhisper:
		if line, follows = (ui.ChatLine{Text: isolated(m.From) + " whispers: " + m.Text, Color: whisperColor}), true; own {
			line.Text = "You whisper to " + isolated(m.To) + ": " + m.Text
		}
	case lobby.KindOperator:
		line, follows = ui.ChatLine{Text: "Announcement from " + isolated(cmp.Or(m.From, "the operator")) + ": " + m.Text, Color: ui.Warn}, true
	case lobby.KindNotice:
		s.config.Log.Info("News from the hub", "text", m.Text)
		line, follows = ui.ChatLine{Text: sentence(errors.New(m.Text)), Color: ui.Warn}, true
	case lobby.KindStarted:
		line.Text, line.Color = ui.Capital(m.Text), ui.Muted
	case lobby.KindFinished:
		line.Color = ui.Muted
	}
	inLobby := s.top() == screen(s.visit.lobby)
	if inLobby {
		s.visit.chat.Add(s.desk, line)
	} else {
		s.visit.chat.AddQuietly(line)
	}
	if !follows {
		return
	}
	if line.Name == "" && !own {
		s.desk.Play(ui.SoundChat)
	}
	if s.seat != nil {
		if line.Name != "" {
			line.Text = "(to the lobby) " + line.Text
		}
		s.seat.chat.Add(s.desk, line)
	} else if !inLobby {
		s.toast(line.Text, line.Color)
	}
}

// sayInLobby carries out a line of the lobby's chat.
func (s *Shell) sayInLobby(text string) {
	v := s.visit
	var answer player.Answer
	s.inOrder(func(ctx context.Context) (err error) {
		answer, err = player.Console{Hub: v.hub}.Do(ctx, text)
		return err
	}, func(err error) {
		for _, line := range answer.Lines {
			v.chat.Add(s.desk, ui.ChatLine{Text: line, Color: ui.Muted})
		}
		switch {
		case s.visit != v:
		case err != nil:
			v.chat.Restore(text)
			s.refused(err)
		case answer.Quit:
			s.leaveFor(s.showMenu)
		}
	})
}

// whisperTo returns the start of a line that whispers to a player.
func whisperTo(name string) string {
	if strings.Contains(name, " ") {
		name = `"` + name + `"`
	}
	return "/w " + name + " "
}

// followHub keeps up with the hub, and notices a login that has ended for good.
// A match or a replay needs no hub, so its player is told on leaving it.
func (s *Shell) followHub() {
	s.followNetwork()
	if s.hub != nil && isClosed(s.hub.Changed()) {
		s.readHub()
	}
	if _, replaying := s.screen.(*replayer); replaying || s.seat != nil || s.dialog != nil && s.dialog.busy {
		return
	}
	if s.hosted != nil && isClosed(s.hosted.Done()) {
		s.disconnect()
		s.showHubs()
		s.fail("Your hub has stopped", fmt.Errorf("its log, in %s, may say why", s.hostDir()))
	}
	if s.hub == nil || !isClosed(s.hub.Done()) {
		return
	}
	err, again := s.hub.Err(), s.attemptAt(s.visit.address)
	s.leaveHub()
	s.showHubs()
	if changed, ok := errors.AsType[*player.PinError](err); ok {
		s.askAboutKey(again, changed)
	} else if err != nil {
		s.fail(cmp.Or(endings[lobby.CodeOf(err)], "Disconnected"), err)
	}
}

func (s *Shell) leaveHub() {
	if s.hub != nil {
		s.calls.Go(s.visit.close)
		s.hub, s.visit = nil, nil
	}
}

// disconnect leaves the room and the hub, and stops hosting.
func (s *Shell) disconnect() {
	s.leaveRoom()
	s.leaveHub()
	s.stopHosting()
}

// isClosed reports whether a channel is closed or signalled, and takes the signal.
func isClosed(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}
