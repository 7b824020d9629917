package main

import (
	"bytes"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/sortie/sortie/hub/internal/admin"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/play"
)

func TestSignUpOutlastsAKill(t *testing.T) {
	t.Parallel()
	h := startHub(t)
	first := h.signUp("Zoë")
	_ = h.stop(syscall.SIGKILL)
	first.Close()
	h.start()
	state := h.enter(player.HubOptions{Name: " ZOE\u0308", Password: password}).State()
	if state.Name != "Zoë" || state.Guest {
		t.Errorf("logged in as %+v", state)
	}
	for _, file := range append(must(filepath.Glob(h.dir+"/hub.db*")), h.home+"/log") {
		if data := must(os.ReadFile(file)); bytes.Contains(data, []byte(password)) || bytes.Contains(data, []byte(state.Token)) {
			t.Errorf("a secret is in %s", file)
		}
	}
}

func TestNames(t *testing.T) {
	t.Parallel()
	h := startHub(t)
	guest, twin := h.dial("Ann"), h.dial("ANN")
	if name := twin.State().Name; name != "ANN#2" {
		t.Errorf("the second guest is %s", name)
	}
	h.signUp("Ａｎｎ")
	eventually(t, "the guest gives way to the account", func() bool { return guest.State().Name == "Ann#3" })
	h.refuses(player.HubOptions{Name: "ann"}, lobby.CodeNameTaken)
	h.refuses(player.HubOptions{Name: "aNN ", Password: password, SignUp: true}, lobby.CodeNameTaken)
	h.refuses(player.HubOptions{Name: "A\u200bnn"}, lobby.CodeInvalid, "invisible")
	h.refuses(player.HubOptions{Name: "Bob", Password: "short", SignUp: true}, lobby.CodeInvalid, "at least 6")

	// A guest does not get the name back while its account is logged out.
	bob := h.dial("Bob")
	bob.Close()
	h.signUp("Bob").Close()
	if name := h.enter(player.HubOptions{Token: bob.State().Token}).State().Name; name != "Bob#2" {
		t.Errorf("the guest came back as %s", name)
	}

	h.configure("guests = false\nsignups = false")
	h.signal(syscall.SIGHUP)
	eventually(t, "guests are refused", func() bool { return lobby.CodeOf(failure(h.try(player.HubOptions{Name: "Cy"}))) == lobby.CodeNoGuests })
	h.refuses(player.HubOptions{Token: twin.State().Token}, lobby.CodeNoGuests)
	h.refuses(player.HubOptions{Name: "Cy", Password: password, SignUp: true}, lobby.CodeNoSignUps)
	h.enter(player.HubOptions{Name: "Bob", Password: password})
}

func TestWrongPasswordsAreLimitedAndSayNothing(t *testing.T) {
	t.Parallel()
	h := startHub(t, "--max-login-failures=1")
	token := h.signUp("Ann").State().Token
	for _, name := range []string{"Ann", "Nobody"} {
		h.refuses(player.HubOptions{Name: name, Password: "guess"}, lobby.CodeBadLogin, "the name or the password is wrong")
		h.refuses(player.HubOptions{Name: name, Password: password}, lobby.CodeRateLimited, "wait a minute")
	}
	h.enter(player.HubOptions{Token: token}) // guesses do not lock out whoever is logged in
}

func TestTokensAreRevoked(t *testing.T) {
	t.Parallel()
	h := startHub(t)
	ann := h.signUp("Ann")
	stolen := ann.State().Token
	refused(t, h.dial("Guest").ChangePassword(t.Context(), "", "new password"), lobby.CodeForbidden)
	refused(t, ann.ChangePassword(t.Context(), "guess", "new password"), lobby.CodeBadLogin)
	check(t, ann.ChangePassword(t.Context(), password, "new password"))
	h.refuses(player.HubOptions{Token: stolen}, lobby.CodeBadToken, "password was changed")
	h.refuses(player.HubOptions{Name: "Ann", Password: password}, lobby.CodeBadLogin)

	token := ann.State().Token
	ann = h.enter(player.HubOptions{Token: token})
	check(t, ann.LogOut(t.Context()))
	h.refuses(player.HubOptions{Token: token}, lobby.CodeBadToken, "logged out")

	ann = h.enter(player.HubOptions{Name: "Ann", Password: "new password"})
	room := h.create(ann, "Mine")
	reset := ask[admin.Account](h, "account", "reset-password", "ann")
	endsWith(t, ann, lobby.CodeRevoked, "reset")
	closedFor(t, room, play.ReasonKicked)
	h.refuses(player.HubOptions{Token: ann.State().Token}, lobby.CodeBadToken)

	ann = h.enter(player.HubOptions{Name: "Ann", Password: reset.Password})
	contains(t, h.ctl("account", "list"), "Ann   player")
	h.ctl("account", "delete", "Ann")
	endsWith(t, ann, lobby.CodeRevoked, "deleted")
	if accounts := ask[[]admin.Account](h, "account", "list"); len(accounts) != 0 || !h.dial("Ann").State().Guest {
		t.Errorf("accounts: %+v", accounts)
	}
}

func TestOneAccountLogsInTwice(t *testing.T) {
	t.Parallel()
	h := startHub(t)
	first := h.signUp("Ann")
	way := h.newLine()
	second := must(h.tryAt(way.addr, player.HubOptions{Name: "Ann", Password: password}))
	endsWith(t, first, lobby.CodeReplaced, "Ann logged in from somewhere else")

	// One that is cut off at the time learns it when it dials again, whether the
	// newer has the password or a copy of its token.
	older := second
	for _, byToken := range []bool{true, false} {
		way.set(false)
		h.awaitState("Ann", "away")
		options := player.HubOptions{Name: "Ann", Password: password}
		if byToken {
			options = player.HubOptions{Token: older.State().Token}
		}
		newWay := h.newLine()
		newer := must(h.tryAt(newWay.addr, options))
		way.set(true)
		endsWith(t, older, lobby.CodeReplaced)
		check(t, newer.Say(t.Context(), "still here"))
		older, way = newer, newWay
	}
}
