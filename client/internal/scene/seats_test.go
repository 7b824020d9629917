package scene

import (
	"strings"
	"testing"
	"time"

	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/client/app/view"
	"github.com/sortie/sortie/protocol/play"
)

func TestMoreSeatsThanTheViewKnowsAreRefused(t *testing.T) {
	const want = "it has 4 seats, and this client's duel has only 2"
	if _, err := OpenReplay(recordDuel(t), []view.Game{duelGame(2)}); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("opening the replay gave %v", err)
	}
	c := startSolo(t, "")
	c.seat.game = new(duelGame(2))
	if c.reach("Cannot play in this room"); c.seat != nil || !strings.Contains(strings.ToLower(c.dialog.text), want) {
		t.Errorf("the player is told %q, and has the seat %v", c.dialog.text, c.seat)
	}
}

func TestASpectatorKeepsTheResultWhenThePlayersLeave(t *testing.T) {
	a := openArena(t, 4)
	ada, eve := a.enter("Ada", a.room.Admit), a.enter("Eve", a.room.Watch)
	ada.tap(input.KeyEnter)
	ada.reach("Playing")
	eve.reach("Watching")
	ada.probe().host.Command("win", nil)
	ada.reach("Result: Victory")
	ada.seat.room.Leave()
	watched, bystander := eve.seat.room, start(t, Config{})
	bystander.until("the room to empty", func() bool { return len(watched.State().Seats) == 0 })
	a.mu.Lock()
	a.room.Close(time.Since(a.started), play.ReasonClosed)
	a.mu.Unlock()
	bystander.until("the room to close", func() bool { return isClosed(watched.Done()) })

	eve.reach("Result: Victory")
	if eve.skip(time.Minute); eve.Title() != "Result: Victory" {
		t.Errorf("the result gave way to %q", eve.Title())
	}
}
