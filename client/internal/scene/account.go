package scene

import (
	"context"

	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/protocol/lobby"
)

func (s *Shell) showLogIn(a attempt) *sheet {
	sh := s.newPrompt("Log in", "To your account on "+hubPhrase(a.address)+".")
	name := sh.addField("Account", "Each hub has its own accounts.", lobby.MaxPlayerName)
	name.SetText(a.name)
	password := sh.addPassword("Password", "You stay logged in on this computer until you log out.")
	sh.ask(&ui.Button{Label: "Log in", Press: func() {
		if sh.filled(name, password) {
			a.name, a.password, a.signUp = name.Text(), password.Text(), false
			sh.form.Focus(password) // so that typing replaces a wrong one
			s.connect(a)
		}
	}}, &ui.Button{Label: "Sign up", Press: func() {
		a.name = name.Text()
		s.showSignUp(a)
	}})
	return sh
}

func (s *Shell) showSignUp(a attempt) {
	sh := s.newPrompt("Sign up", "An account on "+hubPhrase(a.address)+" keeps your name and your results.")
	name := sh.addField("Account", "Other players see it. Any script will do.", lobby.MaxPlayerName)
	name.SetText(a.name)
	password, again, matched := sh.addNewPassword("Password")
	sh.ask(&ui.Button{Label: "Sign up", Press: func() {
		if sh.filled(name, password, again) && matched() {
			a.name, a.password, a.signUp = name.Text(), password.Text(), true
			s.connect(a)
		}
	}})
}

func (s *Shell) openAccountMenu() {
	v := s.visit
	menu := &dialog{heading: "Account", text: "You are logged in as " + isolated(v.state.Name) + ".", color: ui.Accent, menu: true}
	if !v.state.Guest {
		s.openDialog(menu, answer{"Cancel", nil}, answer{"Change password", s.showPasswordChange}, answer{"Log out", s.logOut})
		return
	}
	menu.text = "You are a guest. An account keeps your name for you, and works on any computer."
	a := s.attemptAt(v.address)
	s.openDialog(menu, answer{"Cancel", nil}, answer{"Log in", func() { s.showLogIn(a) }}, answer{"Sign up", func() { s.showSignUp(a) }})
}

func (s *Shell) showPasswordChange() {
	hub := s.hub
	sh := s.newPrompt("Change password", "For the account "+isolated(s.visit.state.Name)+".")
	current := sh.addPassword("Current password", "If you have forgotten it, the hub's operator can reset it.")
	wanted, again, matched := sh.addNewPassword("New password")
	sh.ask(&ui.Button{Label: "Change", Press: func() {
		if !sh.filled(current, wanted, again) || !matched() {
			return
		}
		from, to := current.Text(), wanted.Text()
		s.order("Cannot change the password", func(ctx context.Context) (string, error) {
			return "The password is changed.", hub.ChangePassword(ctx, from, to)
		})
	}})
}

// logOut ends the login, which followHub then notices.
func (s *Shell) logOut() {
	l := s.visit.login
	s.order("Cannot log out", func(ctx context.Context) (string, error) {
		token := l.hub.State().Token
		if err := l.hub.LogOut(ctx); err != nil {
			return "", err
		}
		_ = l.book.DropToken(l.address, token) // if it stays, the hub refuses it
		return "You are logged out.", nil
	})
}
