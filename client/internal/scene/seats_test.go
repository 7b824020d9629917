package scene

import (
	"strings"
	"testing"

	"github.com/sortie/sortie/client/app/view"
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
