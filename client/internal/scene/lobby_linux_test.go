package scene

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/play"
)

const shortStage = "title = \"Mine\"\n[[wave]]\nseconds = 1\n"

func TestOnARealHub(t *testing.T) {
	bin := buildServers(t)
	for name, test := range map[string]func(*testing.T, *realHub){
		"accounts": testAccounts, "rooms": testRooms, "private rooms": testPrivateRooms, "chat": testChat,
		"results": testResults, "long history": testLongHistory, "boards": testBoards, "host quits": testHostIsAskedBeforeQuitting, "administration": testAdministration, "gamepad": testGamepadAlone,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, startHub(t, bin))
		})
	}
}

func testAccounts(t *testing.T, h *realHub) {
	c := h.enter(Config{Name: "Ada"})
	c.click(c.lobbyForm(), "Account")
	c.look("account-guest")
	c.choose("Sign up")
	c.fill("Ada", "first secret", "first secrte")
	c.expectToast("differ")
	c.look("sign-up")
	c.fill("first secret")
	c.until("the account", func() bool { return !c.visit.state.Guest && c.Title() == "Lobby (0 rooms)" })

	c.click(c.lobbyForm(), "Account")
	c.look("account")
	c.choose("Change password")
	c.look("change-password")
	old := c.visit.state.Token
	c.fill("first secret", "second secret", "second secret")
	c.until("the new token to be saved", func() bool {
		token := c.book.Hub(h.Addr).Token
		return token != old && token == c.visit.state.Token && c.dialog == nil
	})
	files, _ := filepath.Glob(filepath.Join(string(c.savedDir()), "hubs", "*"))
	for _, path := range append(files, c.savedDir().Path()) {
		if text, _ := os.ReadFile(path); strings.Contains(string(text), "secret") {
			t.Errorf("a password is in %s", path)
		}
	}

	// A second client needs no password. The first is told, and does not fight back.
	second := h.enter(Config{Dir: c.savedDir()})
	c.told("Logged in elsewhere", "Ada logged in from somewhere else")
	c.look("second-login")
	h.must(second.hub.Refresh(t.Context()))
	if state := second.visit.state; state.Guest || state.Name != "Ada" || c.hub != nil {
		t.Fatalf("the second client is %+v, and the first has the hub %v", state, c.hub)
	}
	if guest := h.enter(Config{Dir: c.savedDir(), Name: "Bo"}); !guest.visit.state.Guest {
		t.Error("another --name took the saved account")
	}

	second.click(second.lobbyForm(), "Account")
	second.choose("Log out")
	second.reach("Multiplayer")
	if saved := second.book.Hub(h.Addr); saved.Token != "" {
		t.Errorf("after a logout, %+v is saved", saved)
	}

	c.choose("OK")
	c.tap(input.KeyEnter) // as a guest, with the account's name
	c.reach("Log in")
	c.look("log-in")
	c.fill("Ada", "first secret")
	c.told("Cannot log in", "wrong")
	c.tap(input.KeyEnter)
	c.fill("second secret")
	c.reach("Lobby (0 rooms)")

	// A login from another computer ends the saved one, so the password is asked again.
	c.tap(input.KeyEscape)
	c.until("the token to be saved", func() bool { return c.book.Hub(h.Addr).Token != "" })
	h.dial(player.HubOptions{Name: "Ada", Password: "second secret"})
	c.tap(input.KeyEnter)
	c.reach("Log in")
}

func testRooms(t *testing.T, h *realHub) {
	c := h.enter(Config{Name: "Ada"})
	c.look("lobby-empty")
	bo, _ := h.open("Bo", lobby.Create{Name: "Belt run", Game: "shooter", Options: map[string]string{"stage": "belt"}})
	h.open("Cy", lobby.Create{Name: "Friends of Cy", Game: "shooter", Password: "sesame"})
	_, table := h.open("Di", lobby.Create{Name: "Tea house", Game: "banqi"})
	h.must(table.AddBot(t.Context()))
	h.must(table.Start(t.Context()))
	h.open("Ed", lobby.Create{Name: "Eyes", Game: "maze"})
	c.reach("Lobby (4 rooms)")
	h.must(bo.Say(t.Context(), "Three more for the belt?"))
	c.expectLine(&c.visit.chat, "Bo: Three more")
	c.look("lobby")
	c.clickLine(0, true)
	c.told("Room 1", "belt")
	c.look("room-menu")
	c.choose("Cancel")
	c.clickLine(3, false)
	if warning := c.visit.lobby.page.warning; !strings.Contains(warning, `"maze"`) {
		t.Errorf("the list explains a missing game with %q", warning)
	}
	c.told(cannotJoin, "does not have")
	c.choose("OK")

	c.tap(input.KeyF)
	c.fill("FRIENDS")
	c.reach("Lobby (1 room)")
	c.tap(input.KeyEnter)
	c.reach("Room password")
	c.look("room-password")
	c.fill("barley")
	c.told(cannotJoin, "not the room's password")
	c.tap(input.KeyEnter)
	c.fill("sesame")
	c.reach("Waiting room (2 seated, 0 ready)")
	c.tap(input.KeyEscape, input.KeyF, input.KeyBackspace, input.KeyTab)
	c.reach("Lobby (4 rooms)")

	for filter := c.lobbyForm().Focused().(*ui.Choice); filter.Values[filter.Index] != c.gameTitle("banqi"); {
		c.tap(input.KeyRight)
	}
	c.reach("Lobby (1 room)")
	c.tap(input.KeyEnter, input.KeyEnter)
	c.told(cannotJoin, "watch instead")
	c.look("watch-instead")
	c.choose("Watch")
	c.reach("Watching")
	c.tap(input.KeyEscape)
	c.choose("Leave")

	c.tap(input.KeyQ) // of the game that is filtered for
	c.look("quick-play")
	c.tap(input.KeyEnter)
	c.reach("Waiting room (1 seated, 0 ready)")
	if room := c.seat.listed; !room.Automatic || room.Game != "banqi" {
		t.Errorf("quick play led to %+v", room)
	}
	// With no frame between them, leaving must still come before the next seat.
	c.exitRoom()
	c.join(lobby.Join{Room: 1})
	c.reach("Waiting room (2 seated, 0 ready)")
	if c.calls.Wait(); c.hub.State().Room.Number != 1 {
		t.Error("leaving one room gave up the seat in the next")
	}
}

func testPrivateRooms(t *testing.T, h *realHub) {
	c := h.enter(Config{Name: "Ada"})
	h.writeFile("stages/mine.toml", shortStage)
	c.tap(input.KeyR)
	c.expectToast("up to date")
	c.tap(input.KeyC, input.KeyTab, input.KeyTab, input.KeyTab, input.KeyLeft) // the last stage
	c.tap(input.KeyTab, input.KeyTab, input.KeyTab, input.KeySpace, input.KeyTab)
	c.write("sesame")
	c.toasts = nil
	c.look("new-room")
	c.tap(input.KeyEnter)
	c.reach("Waiting room (1 seated, 0 ready)")
	c.look("private-room")
	code := c.seat.listed.Code
	if stage := c.seat.state.Options["stage"]; code == "" || !strings.HasPrefix(stage, "mine") {
		t.Fatalf("the room has the code %q and the stage %q", code, stage)
	}

	friend := h.enter(Config{Name: "Bo"})
	friend.reach("Lobby (0 rooms)")
	friend.tap(input.KeyJ)
	friend.fill("abc")
	friend.expectToast("6 letters")
	friend.tap(input.KeyBackspace, input.KeyBackspace, input.KeyBackspace)
	friend.write(strings.ToLower(code))
	friend.look("join-by-code")
	friend.tap(input.KeyEnter)
	friend.reach("Room password")
	friend.fill("sesame")
	friend.reach("Waiting room (2 seated, 0 ready)")

	direct := h.start(Config{Hub: h.Addr, Join: lobby.Join{Code: code}})
	direct.reach("Room password")
	direct.fill("sesame")
	direct.reach("Waiting room (3 seated, 0 ready)")
}

func testChat(t *testing.T, h *realHub) {
	c, bo := h.enter(Config{Name: "Ada"}), h.enter(Config{Name: "Bo Peep"})
	h.open("Cy", lobby.Create{Name: "Belt run", Game: "shooter"})
	operator := h.dial(player.HubOptions{Name: "Op", Secret: h.Secret})
	bo.tap(input.KeyT)
	bo.fill("Anyone up for the belt?")
	c.expectLine(&c.visit.chat, "Bo Peep: Anyone up for the belt?")

	c.tap(input.Key2)
	c.reach("Players (4 online)")
	c.clickLine(1, false)
	c.look("player-menu")
	c.choose("Whisper")
	c.fill("in a minute")
	bo.expectLine(&bo.visit.chat, "Ada whispers: in a minute")
	bo.fill("/r good, I will wait")
	c.expectLine(&c.visit.chat, "Bo Peep whispers: good")
	h.must(operator.Announce(t.Context(), "The final starts at nine."))
	c.expectLine(&c.visit.chat, "Announcement from Op: The final")
	c.tap(input.KeyEscape)
	c.look("players")

	long := []rune(strings.Repeat("é한字🚀", lobby.MaxChat))
	bo.fill("\x1b" + string(long))
	c.until("a line of the greatest length", func() bool {
		return slices.ContainsFunc(c.visit.chat.Lines(), func(line ui.ChatLine) bool { return line.Text == string(long[:lobby.MaxChat]) })
	})
	bo.fill("/dance")
	bo.expectToast("no command /dance")

	c.clickLine(1, false)
	c.choose("Mute")
	c.expectToast("Muted")
	c.tap(input.Key1, input.KeyEnter)
	c.reach("Waiting room (2 seated, 0 ready)")
	h.must(bo.hub.Whisper(t.Context(), "Ada", "unwanted"))
	h.must(operator.Whisper(t.Context(), "Ada", "good luck"))
	h.must(operator.Announce(t.Context(), "Five minutes."))
	c.expectLine(&c.seat.chat, "Op whispers: good luck")
	c.expectLine(&c.seat.chat, "Five minutes.")
	c.toasts = nil
	c.look("whisper-in-room")
	if chatHas(&c.seat.chat, "unwanted") || chatHas(&c.visit.chat, "unwanted") {
		t.Error("a muted player was heard")
	}
}

func testResults(t *testing.T, h *realHub) {
	c := h.enter(Config{Name: "Ada"})
	_, table := h.open("Bo", lobby.Create{Name: "Tea house", Game: "banqi"})
	c.reach("Lobby (1 room)")
	c.tap(input.KeyEnter)
	c.reach("Waiting room (2 seated, 0 ready)")
	c.tap(input.KeyR)
	c.reach("Waiting room (2 seated, 1 ready)")
	h.must(table.Start(t.Context()))
	h.must(table.Command(t.Context(), "FLIP a1"))
	c.reach("Playing")
	h.must(table.Command(t.Context(), "RESIGN"))
	c.reach("Result: Victory")
	c.until("the result and the replay to be stored", func() bool {
		matches, _ := c.hub.History(t.Context(), lobby.History{})
		if len(matches) == 1 && matches[0].ReplayBytes > 0 {
			return true
		}
		time.Sleep(200 * time.Millisecond)
		return false
	})
	c.exitRoom()

	c.tap(input.Key3, input.KeyTab)
	for filter := c.lobbyForm().Focused().(*ui.Choice); filter.Values[filter.Index] != c.gameTitle("banqi"); {
		c.tap(input.KeyRight)
	}
	c.reach("Rankings (2 players)")
	c.tap(input.KeyEnter)
	c.look("rankings")
	c.tap(input.KeyEnter)
	c.reach("History (1 match)")
	c.look("history")
	c.tap(input.KeyEnter)
	c.reach("Match details")
	c.look("match-details")
	c.click(c.lobbyForm(), "Save replay")
	c.told("Replay saved", "sortie replay")
	c.look("replay-saved")
	_, path, _ := strings.Cut(c.dialog.text, "sortie replay ")
	data, err := os.ReadFile(path)
	h.must(err)
	_, err = OpenReplay(data, c.config.Games)
	h.must(err)

	c.tap(input.KeyEnter, input.Key5)
	c.reach("Replays (1 match)")
	c.look("replays")
	c.clickLine(0, false)
	c.reach("Replay (ended)")
	c.tap(input.KeyEscape)
	c.reach("Replays (1 match)")
}

func testHostIsAskedBeforeQuitting(t *testing.T, h *realHub) {
	c := h.enter(Config{Name: "Ada"})
	c.hosted = new(player.Hosted) // which only has to be there
	defer func() { c.hosted = nil }()
	quit := func() {
		c.tap(input.KeyT)
		c.fill("/quit")
		c.reach("Stop hosting?")
		c.choose("Keep hosting")
	}
	c.tap(input.KeyC, input.KeyEnter)
	c.reach("Waiting room (1 seated, 0 ready)")
	quit() // in the room
	quit() // and in the lobby
	h.must(c.hub.Refresh(t.Context()))
}

func testBoards(t *testing.T, h *realHub) {
	h.writeFile("stages/mine.toml", shortStage)
	hub, room := h.open("Bo", lobby.Create{Name: "Sprint", Game: "shooter", Options: map[string]string{"stage": "mine.toml"}})
	h.must(room.Start(t.Context()))
	c := h.enter(Config{Name: "Ada"})
	c.until("the result to be stored", func() bool {
		time.Sleep(500 * time.Millisecond)
		matches, _ := hub.History(t.Context(), lobby.History{})
		return len(matches) == 1
	})
	c.tap(input.Key3)
	c.until("the choice of options", func() bool { return len(c.visit.lobby.page.filters) == 2 })
	c.reach("Rankings (0 players)")
	c.tap(input.KeyTab, input.KeyTab, input.KeyRight)
	c.reach("Rankings (1 player)")
	c.look("rankings-options")
	c.reachAll(c.lobbyForm())
}

func testLongHistory(t *testing.T, h *realHub) {
	const played = matchesAtOnce + 1
	hub, table := h.open("Bo", lobby.Create{Name: "Tea house", Game: "banqi"})
	h.must(table.AddBot(t.Context()))
	for range played {
		h.must(table.Start(t.Context()))
		h.must(table.Command(t.Context(), "RESIGN"))
		for table.State().Phase == play.Playing {
			time.Sleep(5 * time.Millisecond)
		}
	}
	c := h.enter(Config{Name: "Ada"})
	c.until("every result to be stored", func() bool {
		time.Sleep(200 * time.Millisecond)
		matches, _ := hub.History(t.Context(), lobby.History{Limit: lobby.MaxPage})
		return len(matches) == played
	})
	c.tap(input.Key4)
	c.reach(fmt.Sprintf("History (%d matches)", matchesAtOnce))
	c.tap(slices.Repeat([]input.Key{input.KeyPageDown}, 6)...)
	c.reach(fmt.Sprintf("History (%d matches)", played))
	c.look("history-long")
}

func testAdministration(t *testing.T, h *realHub) {
	c := h.start(Config{})
	c.beginVisit(login{hub: h.dial(player.HubOptions{Name: "Ada", Secret: h.Secret}), book: c.book, address: h.Addr})
	pest := h.enter(Config{Name: "Pest"})
	if pest.tap(input.Key6); pest.Title() != "Lobby (0 rooms)" {
		t.Errorf("a guest reached %q", pest.Title())
	}
	pest.tap(input.KeyC, input.KeyEnter)
	pest.reach("Waiting room (1 seated, 0 ready)")
	c.reach("Lobby (1 room)")
	c.tap(input.KeyM)
	c.look("room-menu-admin")
	c.choose("Start the match")
	pest.reach("Playing")
	c.expectToast("Started")
	c.tap(input.Key6)
	c.click(c.lobbyForm(), "Start or stop")
	c.look("start-or-stop")
	c.click(&c.overlay.(*sheet).form, "Stop")
	pest.reach("Result: Match ended")
	c.reach("Admin (0 bans)")
	c.click(c.lobbyForm(), "Announce")
	c.look("announce")
	c.fill("Behave.")
	pest.expectLine(&pest.seat.chat, "Behave.")
	c.reach("Admin (0 bans)")

	order := func(label, reason string) {
		c.tap(input.Key2)
		c.reach("Players (2 online)")
		c.clickLine(1, false)
		c.toasts = nil
		c.look("player-menu-admin")
		c.choose(label)
		c.write(reason)
		c.look(strings.ToLower(label))
		c.tap(input.KeyEnter)
		c.reach("Players (1 online)")
	}
	order("Kick", "noise")
	pest.told("You were kicked", "by Ada: noise")
	pest.tap(input.KeyEnter, input.KeyEnter)
	pest.until("the lobby again", func() bool { return pest.visit != nil })
	order("Ban", "more noise")
	pest.told("You are banned", "until 20", "more noise")
	pest.look("banned")
	pest.tap(input.KeyEnter, input.KeyEnter)
	pest.told("You are banned", "until 20", "more noise")

	c.tap(input.Key6)
	c.reach("Admin (1 ban)")
	c.toasts = nil
	c.look("admin")
	c.clickLine(0, false)
	c.choose("Lift")
	c.reach("Admin (0 bans)")
	pest.tap(input.KeyEnter, input.KeyEnter)
	pest.until("the lobby again", func() bool { return pest.visit != nil })
}

// reachAll checks that a gamepad's cross can move the focus to each of a form's widgets.
func (c *client) reachAll(form *ui.Form) {
	c.t.Helper()
	title, first := c.Title(), form.Focused()
	reached := []ui.Widget{first}
	for i := 0; i < len(reached); i++ {
		for _, key := range []input.Key{input.PadUp, input.PadDown, input.PadLeft, input.PadRight} {
			switch form.Focus(reached[i]); reached[i].(type) {
			case *ui.Tabs, *ui.Choice:
				if key == input.PadLeft || key == input.PadRight {
					continue // which change the value
				}
			}
			if c.Handle(input.Event{Kind: input.Press, Key: key}); !slices.Contains(reached, form.Focused()) {
				reached = append(reached, form.Focused())
			}
		}
	}
	for _, w := range form.Widgets {
		if !slices.Contains(reached, w) {
			c.t.Errorf("on %q, a gamepad cannot reach %T %+[2]v", title, w)
		}
	}
	form.Focus(first)
}

func testGamepadAlone(t *testing.T, h *realHub) {
	c := h.enter(Config{Name: "Ada"})
	c.hub.Close()
	c.reach("Multiplayer")
	c.reachAll(&c.screen.(*hubPicker).form)
	c.tap(input.PadStart)
	for _, title := range []string{"Lobby (0 rooms)", "Players (1 online)", "Rankings (0 players)", "History (0 matches)", "Replays (0 matches)"} {
		c.reach(title)
		c.reachAll(c.lobbyForm())
		c.tap(input.PadRB)
	}
	c.tap(input.PadBack, input.PadA, input.PadStart)
	c.expectLine(&c.visit.chat, "Ada: q")
	c.tap(input.PadB)
	c.look("lobby-gamepad")
	c.tap(input.PadX, input.PadStart)
	c.reach("Waiting room (1 seated, 0 ready)")
}
