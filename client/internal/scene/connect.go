package scene

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/sortie/sortie/client/internal/hubbook"
	"github.com/sortie/sortie/client/internal/settings"
	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/lobby"
)

// attempt is one try at logging in.
type attempt struct {
	// address has been through [player.ParseAddress], or is ownHub.
	address string
	// trust is a key that the hub must have.
	trust string
	// join is a room to go on to, unless it is zero.
	join lobby.Join
	// With no password, the account saved for the hub logs in, or else a guest.
	name, password string
	signUp         bool
	// guest passes over the saved account.
	guest bool
}

// attemptAt returns the usual way in to a hub.
func (s *Shell) attemptAt(address string) attempt {
	a := attempt{address: address, name: s.settings.Name}
	if given, _ := player.ParseAddress(s.config.Hub); given == address { // a second try must be as strict as the first
		a.trust = s.config.Trust
	}
	return a
}

// connectAtStart goes where the command line says.
func (s *Shell) connectAtStart() {
	s.showHubs()
	address, err := player.ParseAddress(s.config.Hub)
	if err != nil {
		s.fail("Cannot connect", err)
		return
	}
	a := s.attemptAt(address)
	a.join = s.config.Join
	s.connect(a)
}

// login is a connection to a hub, and where its token is kept.
type login struct {
	hub     *player.Hub
	book    *hubbook.Book
	address string
	// guest is nil for an account.
	guest *hubbook.Guest
}

// keep saves the token that the login has now.
func (l login) keep() error {
	state := l.hub.State()
	if state.Token == "" {
		return nil
	}
	err := l.book.Update(l.address, func(hub *hubbook.Hub) {
		if hub.Name, hub.Used = state.HubName, time.Now(); l.guest == nil {
			hub.Account, hub.Token = state.Name, state.Token
		}
	})
	if l.guest != nil {
		err = cmp.Or(l.guest.Keep(state.Token), err)
	}
	return err
}

func (l login) close() {
	if l.guest != nil {
		l.guest.Release()
	}
	l.hub.Close()
}

// dialer returns what logs in, for another goroutine to call. That puts the name
// of a saved account in a.
func (s *Shell) dialer(a *attempt) func(context.Context) (login, error) {
	book, hosted, pinsPath, forced := s.book, s.hosted, s.config.Dir.PinsPath(), lobby.FoldName(s.config.Name)
	return func(ctx context.Context) (l login, err error) {
		l = login{book: book, address: a.address}
		options := player.HubOptions{Name: a.name, Password: a.password, SignUp: a.signUp, Trust: a.trust}
		switch saved := book.Hub(a.address); {
		case a.password != "":
		case saved.Token != "" && !a.guest && (forced == "" || forced == lobby.FoldName(saved.Account)):
			a.name, options.Name, options.Token = saved.Account, "", saved.Token
		default:
			l.guest = book.TakeGuest(a.address, a.name)
			options.Token = l.guest.Token
		}
		if a.address == ownHub && hosted != nil {
			l.hub, err = hosted.Dial(ctx, options)
		} else if options.Pins, err = player.OpenPins(pinsPath); err == nil {
			l.hub, err = player.Dial(ctx, a.address, options)
		}
		if lobby.CodeOf(err) == lobby.CodeBadToken {
			_ = book.DropToken(a.address, options.Token) // if it stays, it is refused again
		} else if err == nil && a.password != "" {
			book.TakeGuest(a.address, a.name).Drop()
		}
		if err != nil && l.guest != nil {
			l.guest.Release()
		}
		return l, err
	}
}

// connect logs in to a hub, in place of any other login, and shows its lobby.
func (s *Shell) connect(a attempt) {
	tried := a
	await(s, "Connecting", "Calling "+hubPhrase(a.address)+"…", s.dialer(&tried), login.close, func(l login, err error) {
		if err != nil {
			s.cannotConnect(tried, err)
			return
		}
		if a.trust == s.config.Trust {
			s.config.Trust = "" // it is pinned now
		}
		if a.address != ownHub {
			// A name that was made up is saved too, or the next run would be another guest.
			name, address := s.settings.Name, shortAddress(a.address)
			s.save(func(saved *settings.Settings) {
				if saved.Hub = address; s.config.Name == "" {
					saved.Name = name
				}
			})
		}
		s.leaveHub()
		s.beginVisit(l)
		if join := cmp.Or(a.join, lobby.Join{Room: l.hub.State().HeldRoom}); join != (lobby.Join{}) {
			s.join(join)
		}
	})
}

func (s *Shell) cannotConnect(a attempt, err error) {
	code := lobby.CodeOf(err)
	changed, keyChanged := errors.AsType[*player.PinError](err)
	switch {
	case keyChanged:
		s.askAboutKey(a, changed)
	case a.password == "" && (code == lobby.CodeBadToken || code == lobby.CodeNameTaken || code == lobby.CodeNoGuests):
		s.config.Log.Warn("The hub wants a password", "cause", err)
		s.showLogIn(a).detail = sentence(err)
	case a.signUp && code != "":
		s.fail(cmp.Or(endings[code], "Cannot sign up"), err)
	case a.password != "" && code != "":
		s.fail(cmp.Or(endings[code], "Cannot log in"), err)
	default:
		s.fail(cmp.Or(endings[code], "Cannot connect"), err)
	}
}

// endings heads the sentences with which a hub ends or refuses a login.
var endings = map[lobby.Code]string{
	lobby.CodeBanned:   "You are banned",
	lobby.CodeKicked:   "You were kicked",
	lobby.CodeReplaced: "Logged in elsewhere",
	lobby.CodeRevoked:  "Your login has ended",
	lobby.CodeBadToken: "Your login has ended",
	lobby.CodeVersion:  "The versions differ",
	lobby.CodeClosed:   "The host has left",
}

func (s *Shell) askAboutKey(a attempt, changed *player.PinError) {
	const heading = "The hub's key has changed"
	s.config.Log.Error(heading, "cause", changed)
	text := fmt.Sprintf("Either the hub at %s was reinstalled, or this is an impostor. Trust the new key only if the hub's operator confirms it.\n\n"+
		"Expected:\n%s\n\nOffered now:\n%s", changed.Addr, changed.Pinned, changed.Offered)
	a.trust = changed.Offered
	s.openDialog(&dialog{heading: heading, text: text, color: ui.Warn}, answer{"Cancel", nil}, answer{"Trust new key", func() {
		s.config.Trust = ""
		s.connect(a)
	}})
}

// hubPhrase names a hub within a sentence.
func hubPhrase(address string) string {
	if address == ownHub {
		return "your own hub"
	}
	return "the hub at " + shortAddress(address)
}
