package main

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/play"
	"github.com/sortie/sortie/protocol/wire"
)

func TestChatWhispersAndMutes(t *testing.T) {
	t.Parallel()
	h := startHub(t)
	ann, bob, pest := h.dial("Ann"), h.dial("Bob"), h.dial("Pest")
	hears(t, ann, "* Pest joined")
	check(t, ann.Mute(t.Context(), "PEST", true))
	check(t, pest.Say(t.Context(), "noise"))
	check(t, pest.Whisper(t.Context(), "ann", "psst"))
	check(t, bob.Whisper(t.Context(), "Ann", "secret"))
	refused(t, bob.Whisper(t.Context(), "Cy", "hello?"), lobby.CodeNoSuchPlayer)
	h.ctl("say", "time", "for", "tea")
	for client, want := range map[*player.Hub]string{ann: "secret", bob: "noise secret", pest: "noise psst"} {
		if got := spoken(hears(t, client, "from the operator: time for tea")); got != want {
			t.Errorf("%s heard %q, want %q", client.State().Name, got, want)
		}
	}
	if !ann.Hides(player.Notice{Kind: player.NoticeChat, Name: "Pest"}) || bob.Hides(player.Notice{Kind: player.NoticeChat, Name: "Pest"}) {
		t.Error("a mute does not reach room chat")
	}
	bob.Close()
	hears(t, ann, "* Bob left")

	// Room chat needs no hub, and a mute outlasts one.
	room := h.create(ann, "Den")
	check(t, h.stop(syscall.SIGTERM))
	hears(t, ann, "the hub is restarting")
	check(t, room.Say(t.Context(), "anybody?"))
	h.start()
	eventually(t, "both are back", func() bool { return ann.State().Online && pest.State().Online })
	check(t, pest.Say(t.Context(), "more noise"))
	h.ctl("say", "first")
	heard := hears(t, ann, "first")
	check(t, ann.Mute(t.Context(), "Pest", false))
	check(t, pest.Say(t.Context(), "sorry"))
	if got := spoken(append(heard, hears(t, ann, "sorry")...)); got != "sorry" {
		t.Errorf("Ann heard %q", got)
	}
}

func TestChatIsLimited(t *testing.T) {
	t.Parallel()
	h := startHub(t, "--max-chat-lines=1")
	ann := h.dial("Ann")
	check(t, ann.Say(t.Context(), "one"))
	refused(t, ann.Whisper(t.Context(), "Ann", "two"), lobby.CodeRateLimited, "1 a minute")
	ann.Close()
	refused(t, h.enter(player.HubOptions{Token: ann.State().Token}).Say(t.Context(), "three"), lobby.CodeRateLimited)
	check(t, h.dial("Bob").Say(t.Context(), "four"))
}

func TestMissedMessagesComeOnceAndInOrder(t *testing.T) {
	t.Parallel()
	h := startHub(t, "--max-chat-lines=1000000")
	way := h.newLine()
	ann, bob := must(h.tryAt(way.addr, player.HubOptions{Name: "Ann"})), h.dial("Bob")
	var want []string
	say := func(lines int) {
		for range lines {
			if want = append(want, fmt.Sprint("line", len(want))); len(want)%3 == 0 {
				check(t, bob.Whisper(t.Context(), "Ann", want[len(want)-1]))
			} else {
				check(t, bob.Say(t.Context(), want[len(want)-1]))
			}
		}
	}
	for range 4 { // each cut catches some on their way
		say(10)
		way.set(false)
		eventually(t, "Ann is cut off", func() bool { return !ann.State().Online })
		say(10)
		way.set(true)
		eventually(t, "Ann is back", func() bool { return ann.State().Online })
	}
	heard := hears(t, ann, want[len(want)-1])

	// Bob is back first after a crash, and what he says waits for Ann.
	way.set(false)
	_ = h.stop(syscall.SIGKILL)
	h.start()
	h.awaitState("Bob", "browsing")
	want = append(want, "early")
	check(t, bob.Say(t.Context(), "early"))
	way.set(true)
	heard = append(heard, hears(t, ann, "early")...)
	if got := spoken(heard); got != strings.Join(want, " ") {
		t.Errorf("Ann heard %s", got)
	}
	if all := fmt.Sprint(heard); strings.Count(all, "joined") != 2 || strings.Contains(all, "left") || strings.Contains(all, "missed") {
		t.Errorf("her drops were announced: %s", all)
	}
}

func TestALoginStopsAfterTheGracePeriod(t *testing.T) {
	t.Parallel()
	h := startHub(t, "--seat-grace-s=1")
	way := h.newLine()
	ann, bob := must(h.tryAt(way.addr, player.HubOptions{Name: "Ann"})), h.dial("Bob")
	way.set(false)
	hears(t, bob, "* Ann left")
	refused(t, bob.Whisper(t.Context(), "Ann", "gone?"), lobby.CodeNoSuchPlayer)
	token := ann.State().Token
	way.set(true)
	hears(t, ann, "some earlier messages were missed")
	hears(t, bob, "* Ann joined")
	if ann.State().Token != token {
		t.Error("Ann has another login")
	}
}

func TestTextAtTheLimit(t *testing.T) {
	t.Parallel()
	h := startHub(t)
	for _, letter := range []string{"é", "한", "漢", "🚀"} {
		name, text := strings.Repeat(letter, lobby.MaxPlayerName), strings.Repeat(letter, lobby.MaxChat)
		first, second := h.dial(name), h.dial(name)
		if want := strings.Repeat(letter, lobby.MaxPlayerName-2) + "#2"; first.State().Name != name || second.State().Name != want {
			t.Errorf("they are %s and %s", first.State().Name, second.State().Name)
		}
		check(t, first.Say(t.Context(), text))
		hears(t, second, name+": "+text)
		h.refuses(player.HubOptions{Name: name + letter}, lobby.CodeInvalid, "the limit is 24")
		h.ctl("kick", name, "--reason", text)
		endsWith(t, first, lobby.CodeKicked, text)
	}
	c := h.connect()
	c.call(lobby.IDGuest, lobby.Guest{Name: "Raw"})
	for _, text := range []string{"\x1b[2J", "a\nlevel=ERROR", "\u202e", "\u009b", strings.Repeat("é", lobby.MaxChat+1)} {
		for id, body := range map[lobby.ID]any{
			lobby.IDSay: lobby.Say{Text: text}, lobby.IDMute: lobby.Mute{Name: text}, lobby.IDCreate: lobby.Create{Name: text, Game: "shooter"},
		} {
			if _, code := c.call(id, body); code != lobby.CodeInvalid {
				t.Errorf("%s of %q: %q", id, text, code)
			}
		}
		if h.command("hubctl", "say", text).Run() == nil {
			t.Errorf("hubctl said %q", text)
		}
	}
	for line := range strings.Lines(h.log() + h.ctl("players")) {
		check(t, wire.CheckText("a line", strings.TrimSuffix(line, "\n"), 10_000))
	}
}

func TestAClientThatStopsReading(t *testing.T) {
	t.Parallel()
	h := startHub(t, "--max-chat-lines=1000000")
	slow := h.connect()
	check(t, wire.WriteFrame(must(slow.session.Open()), must(wire.Marshal(lobby.Open{Stream: lobby.StreamEvents}))))
	slow.call(lobby.IDGuest, lobby.Guest{Name: "Slow"})
	// Together they fill a stream's window, and neither passes the limit on one client's bytes.
	speakers, bob := []*player.Hub{h.dial("Ann"), h.dial("Cy")}, h.dial("Bob")
	const lines = 300 // of a kilobyte
	for i := range lines {
		check(t, speakers[i%len(speakers)].Say(t.Context(), fmt.Sprint(strings.Repeat("🚀", lobby.MaxChat-5), " ", i)))
	}
	if n := strings.Count(spoken(hears(t, bob, fmt.Sprint("🚀 ", lines-1))), "🚀 "); n != lines {
		t.Errorf("Bob heard %d lines", n)
	}
	var bye lobby.Envelope
	check(t, wire.Unmarshal(must(wire.ReadFrame(slow.stream, lobby.MaxHubFrame)), &bye))
	refused(t, bye.Error, lobby.CodeTooSlow)
}

func TestConsole(t *testing.T) {
	t.Parallel()
	h := startDuels(t)
	ann, bob := player.Console{Hub: h.signUp("Ann")}, player.Console{Hub: h.dial("Bob Ray")}
	do := func(c player.Console, line string, want ...string) player.Answer {
		t.Helper()
		answer, err := c.Do(t.Context(), line)
		check(t, err)
		contains(t, strings.Join(answer.Lines, "\n"), want...)
		return answer
	}
	if help := fmt.Sprint(do(ann, "/HELP", "/who", "/quit").Lines); strings.Contains(help, "/ban") || strings.Contains(help, "/ready") {
		t.Errorf("the lobby's help has %s", help)
	}
	do(ann, "/who", "Ann: browsing", "Bob Ray (guest): browsing")
	do(ann, "//usr is a folder")
	do(ann, `/w "bob ray" hello there`)
	if got := spoken(hears(t, bob.Hub, "Ann whispers to Bob Ray: hello there")); got != "/usr is a folder hello there" {
		t.Errorf("Bob heard %q", got)
	}
	do(bob, "/r hi")
	hears(t, ann.Hub, "Bob Ray whispers to Ann: hi")
	do(ann, "/mute Bob Ray")
	do(ann, "/mute", "Muted: Bob Ray.")
	for line, code := range map[string]lobby.Code{
		"/dance": lobby.CodeUnknownRequest, "/": lobby.CodeUnknownRequest, "/ready": lobby.CodeWrongState, "/start": lobby.CodeWrongState,
		"/w": lobby.CodeInvalid, "/w Ann": lobby.CodeInvalid, `/w "" all`: lobby.CodeInvalid, "/ban Bob": lobby.CodeForbidden, "/top chess": lobby.CodeNoSuchGame,
	} {
		refused(t, failure(ann.Do(t.Context(), line)), code)
	}

	ann.Room = must(ann.Hub.Create(t.Context(), "Den", "duel", nil, noOptions))
	bob.Room = must(bob.Hub.Join(t.Context(), 1, noOptions))
	do(bob, "/ready")
	do(bob, "/who", "Ann (owner): not ready", "Bob Ray: ready")
	contains(t, fmt.Sprint(failure(bob.Do(t.Context(), "/start"))), "only the room's owner")
	do(ann, "/start")
	reaches(t, bob.Room, play.Playing)
	check(t, bob.Room.Command(t.Context(), "win"))
	hears(t, ann.Hub, "Bob Ray won the duel match in room 1, Den")
	do(ann, "/top", "1. Bob Ray (guest): 1516 (won 1 of 1)")
	do(ann, "/history", "duel: Ann (lost, 0)")
	do(ann, "/kick bob ray")
	closedFor(t, bob.Room, play.ReasonKicked)
	do(bob, "back in the lobby")
	hears(t, bob.Hub, "Bob Ray: back in the lobby")

	h.ctl("account", "admin", "Ann")
	eventually(t, "Ann is an administrator", func() bool { return ann.Hub.State().Admin })
	refused(t, failure(ann.Do(t.Context(), `/ban "Bob Ray" 7days`)), lobby.CodeInvalid)
	do(ann, `/ban "Bob Ray" 7d too good`, "Banned Bob Ray until", "too good")
	do(ann, "/bans", "Bob Ray until")
	do(ann, "/unban Bob Ray")
	if answer := do(ann, "/quit"); !answer.Left || !answer.Quit {
		t.Errorf("got %+v", answer)
	}
	h.awaitState("Ann", "browsing")
}
