package scene

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/pkg/game"
)

func TestHeldKeysSteerOnlyWhileTheMatchHasThem(t *testing.T) {
	a := openArena(t, 4)
	c := a.enter("Ada", a.room.Admit)
	c.tap(input.KeyEnter)
	c.reach("Playing")
	press := func(key input.Key) input.Event { return input.Event{Kind: input.Press, Key: key} }
	for i, step := range []struct {
		event  input.Event
		want   game.Input
		typing bool
	}{
		{input.Event{Kind: input.Press, Key: input.KeyW, Letter: 'z'}, buttonUp, false}, // AZERTY
		{press(input.StickUp), buttonUp, false},
		{input.Event{Kind: input.Release, Key: input.KeyW}, buttonUp, false},
		{input.Event{Kind: input.Click, Key: input.MouseLeft, X: 300, Y: 300}, buttonUp | buttonSteer, false},
		{press(input.KeyEscape), 0, false},
		{press(input.KeyEscape), buttonUp, false},
		{press(input.KeySpace), buttonUp | buttonFire, false},
		{input.Event{Kind: input.Press, Key: input.KeyT, Letter: 't'}, 0, true},
		{press(input.KeyEnter), buttonUp | buttonFire, false},
		{input.Event{Kind: input.FocusLost}, 0, false},
	} {
		c.Handle(step.event)
		if typing, _ := c.Typing(); typing != step.typing {
			t.Errorf("after event %d, text input is on: %v", i, typing)
		}
		c.until("the buttons to reach the room", func() bool { return c.probe().buttons == step.want })
	}
	if lost := slices.DeleteFunc(c.probe().handled, func(e input.Event) bool { return e.Kind != input.FocusLost }); len(lost) != 3 {
		t.Errorf("the view lost the keys %d times, want 3: to the menu, the chat and another window", len(lost))
	}
}

func TestSingleplayerPauses(t *testing.T) {
	c := startSolo(t, "")
	for _, pause := range []input.Event{{Kind: input.Press, Key: input.PadStart}, {Kind: input.FocusLost}} {
		c.Handle(pause)
		c.reach("Paused")
		c.frame()
		before := c.probe().frame.Step()
		time.Sleep(300 * time.Millisecond) // 18 steps, if it ran
		if c.frame(); c.probe().frame.Step() > before+3 || c.probe().frame.Elapsed != 0 {
			t.Errorf("from step %d, a paused match reached %d", before, c.probe().frame.Step())
		}
		c.look("paused")
		c.tap(input.PadA)
		c.until("the match to go on", func() bool { return c.probe().step > before+6 })
	}
	c.clickAt(640, 20) // the mouse's own way in
	c.click(&c.dialog.form, "Leave")
	c.reach("Menu")
}

func TestViewsCommandsKeepTheirOrderAndGetTheirAnswers(t *testing.T) {
	c := startSolo(t, "")
	p := c.probe()
	var answers []error
	sent := []string{"shout 1", "shout 2", "shout 3", "shout 4"}
	for _, text := range append(sent, "dance") {
		p.host.Command(text, func(err error) { answers = append(answers, err) })
	}
	c.until("the answers", func() bool { return len(answers) == 5 && len(p.events) == 4 })
	if !slices.Equal(p.events, sent) || answers[3] != nil || answers[4] == nil {
		t.Errorf("the game got %q, and answered %v", p.events, answers)
	}
	p.host.Command("sing", nil)
	c.expectToast("That is no move")
}

func TestSingleplayerWithOptionsBotsAndAStageOfOnesOwn(t *testing.T) {
	c := start(t, Config{})
	stage := filepath.Join(string(c.config.Dir), "stages", "mine.toml")
	write := func(text string) {
		t.Helper()
		if _ = os.Mkdir(filepath.Dir(stage), 0o700); os.WriteFile(stage, []byte(text), 0o600) != nil {
			t.Fatal("cannot write the stage")
		}
	}
	write("wrong")
	c.tap(input.KeyEnter, input.KeyUp, input.KeyRight, input.KeyRight, input.KeyUp)
	c.write("25")
	c.look("singleplayer")
	c.tap(input.KeyUp, input.KeyRight, input.KeyEnter)
	c.reach("Cannot start the match")
	if c.look("error"); !strings.Contains(c.dialog.text, "ine.toml:1: it is not ok") {
		t.Errorf("the player is told %q", c.dialog.text)
	}
	write("ok")
	c.tap(input.KeyEnter, input.KeyEnter)
	c.reach("Playing")
	c.until("the first view", func() bool { return c.probe().frame.Players[2].Bot })
	if frame := c.probe().frame; frame.Options["size"] != "25" || frame.Options["stage"] != "mine.toml" || frame.Players[3].Name != "" {
		t.Errorf("the match has %v and %v", frame.Options, frame.Players)
	}

	c.seat.game.Linger = time.Hour
	c.probe().host.Command("win", nil)
	c.until("the last view to stay", func() bool { return c.probe().winner == 0 && c.screen.(*match).drawnLast })
	c.skip(time.Hour)
	if c.reach("Result: Victory"); c.screen.(*result).standings.report.Columns[0].Seats[0] != "Yes" {
		t.Error("the view's column is not in the results")
	}
	c.tap(input.PadA) // still firing
	if c.calls.Wait(); c.seat.room.State().Match != 1 {
		t.Error("the fire button skipped the results")
	}
	c.tap(input.KeyEnter)
	c.reach("Playing")
}

func (c *client) hear(name, text string) {
	c.t.Helper()
	c.until("the line "+text, func() bool {
		return slices.ContainsFunc(c.seat.chat.Lines(), func(l ui.ChatLine) bool { return l.Name == name && strings.Contains(l.Text, text) })
	})
}

func TestARoomFromWaitingToRematch(t *testing.T) {
	a := openArena(t, 4)
	ada, bo, eve := a.enter("Ada", a.room.Admit), a.enter("Bo", a.room.Admit), a.enter("Eve", a.room.Watch)
	ada.reach("Waiting room (2 seated, 0 ready)")
	form := &ada.screen.(*waiting).form
	ada.click(form, "Add bot")
	bo.reach("Waiting room (3 seated, 1 ready)")
	bo.tap(input.KeyT, input.KeyR) // a letter in the chat is no shortcut
	bo.write("rready? שלום, 你好, مرحبا بكم")
	bo.tap(input.KeyEnter, input.KeyEscape, input.PadX)
	eve.hear("Bo", "שלום")
	eve.tap(input.PadBack, input.PadA, input.PadStart)
	ada.hear("Eve", "q")
	ada.reach("Waiting room (3 seated, 2 ready)")
	ada.look("waiting")
	eve.look("waiting-spectator")
	ada.click(form, "Start match")

	eve.reach("Watching")
	eve.until("a spectator's view", func() bool { return eve.probe().frame.Seat == game.Spectator })
	if eve.tap(input.KeyW); len(eve.probe().handled) > 0 {
		t.Error("a spectator's view was given input")
	}
	bo.reach("Playing")
	bo.tap(input.KeyEnter)
	bo.write("watch this")
	bo.look("match-chat")
	bo.tap(input.KeyEnter)
	eve.hear("Bo", "watch this")
	eve.look("watching")
	bo.probe().host.Command("win", nil)
	ada.reach("Result: Defeat")
	bo.reach("Result: Victory")
	eve.reach("Result: Bo wins")

	ada.tap(input.KeyR)
	bo.skip(time.Minute)
	bo.tap(input.PadX)
	bo.until("the countdown", func() bool { return bo.seat.state.StartsIn > 0 })
	bo.look("result")
	eve.reach("Watching")
	ada.reach("Playing")
	ada.tap(input.KeyEscape)
	ada.look("match-menu")
	ada.click(&ada.dialog.form, "Players")
	ada.click(&ada.overlay.(*waiting).form, "Remove")
	ada.click(&ada.dialog.form, "Remove")
	if <-bo.seat.room.Done(); !strings.Contains(bo.seat.room.Err().Error(), "removed") {
		t.Errorf("Bo's seat ended with %v", bo.seat.room.Err())
	}
}

func TestFullRoomShowsWhoIsReconnecting(t *testing.T) {
	for _, seats := range []int{8, game.MaxSeats} {
		a := openArena(t, seats)
		c := a.enter("Ada", a.room.Admit)
		for range seats - 2 {
			if err := c.seat.room.AddBot(t.Context()); err != nil {
				t.Fatal(err)
			}
		}
		a.admitAbsent(strings.Repeat("W", 24))
		c.until("the absent player", func() bool { return len(c.seat.state.Seats) == seats })
		w := c.screen.(*waiting)
		if c.look("waiting-" + ui.Thousands(int64(seats))); !w.start.Dim || c.seat.state.Seats[seats-1].Presence != game.Absent {
			t.Errorf("the room says %q of %+v", w.status(), c.seat.state.Seats[seats-1])
		}
		for _, row := range w.rows() {
			if row.Right() > seatArea.Right()+0.01 || row.Bottom() > seatArea.Bottom()+0.01 {
				t.Errorf("of %d seats, one is at %v", seats, row)
			}
		}
	}
}
