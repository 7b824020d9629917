package scene

import (
	"crypto/tls"
	"fmt"
	"io"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/client/internal/hubbook"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/wire"
)

func TestPickerListsNearbyThenSavedThenRecentHubs(t *testing.T) {
	c := start(t, Config{Name: "Ada"})
	for _, hub := range []hubbook.Hub{
		{Address: "old.example.org:4242", Name: "Old friends", Used: time.Now().Add(-72 * time.Hour)},
		{Address: "play.example.org:4242", Name: "Night shift", Saved: true, Account: "Ada", Token: "secret"},
		{Address: "192.0.2.7:4242", Used: time.Now()},
	} {
		if err := c.book.Update(hub.Address, func(h *hubbook.Hub) { *h = hub }); err != nil {
			t.Fatal(err)
		}
	}
	c.tap(input.KeyDown, input.KeyEnter)
	p := c.screen.(*hubPicker)
	c.look("hubs-empty")
	p.nearby = []player.NearbyHub{{Addr: "192.0.2.7:4242", Name: "Bo's game", Players: 3, Rooms: 1}, {Addr: "192.0.2.9:4300", Name: "Cellar", Problem: "too new"}}
	p.fill()
	expect := func(want string) {
		t.Helper()
		c.until("the hubs "+want, func() bool {
			got := ""
			for _, line := range p.lines {
				got += line.Name + ";"
			}
			return got == want
		})
	}
	expect("Bo's game;Cellar;Night shift;Old friends;")
	c.tap(input.KeyDown)
	c.look("hubs")
	c.tap(input.KeyDown, input.KeyDown, input.KeyDown, input.KeyM)
	c.click(&c.dialog.form, "Save")
	expect("Bo's game;Cellar;Old friends;Night shift;")
	c.Handle(input.Event{Kind: input.Press, Key: input.MouseRight, X: 400, Y: p.list.Rect.Y + 69 + 3*46})
	c.look("hub-menu")
	c.click(&c.dialog.form, "Forget")
	expect("Bo's game;Cellar;Old friends;")
}

func TestALaterHubIsExplainedWithBothVersions(t *testing.T) {
	const later = lobby.MaxVersion + 1
	donor := httptest.NewTLSServer(nil) // for its certificate
	donor.Close()
	listener, err := tls.Listen("tcp", "127.0.0.1:0", &tls.Config{Certificates: donor.TLS.Certificates})
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	go func() {
		if conn, err := listener.Accept(); err == nil {
			defer conn.Close()
			welcome, _ := wire.Marshal(lobby.Welcome{Min: later, Max: later})
			_ = wire.WriteFrame(conn, welcome)
			_, _ = io.Copy(io.Discard, conn)
		}
	}()
	c := start(t, Config{Hub: listener.Addr().String()})
	c.reach("The versions differ")
	c.look("versions")
	if want := fmt.Sprintf("The client speaks protocol version %d and the hub speaks version %d: update the client.", lobby.MaxVersion, later); c.dialog.text != want {
		t.Errorf("the player is told %q", c.dialog.text)
	}
}

func TestSummaryOfAMatch(t *testing.T) {
	a, b := isolated("A"), isolated("B")
	for outcomes, want := range map[[2]string]string{
		{"lost", "won"}: b + " beat " + a, {"won", "won"}: "Won by " + a + ", " + b, {"lost", "lost"}: "Lost by " + a + ", " + b,
		{"draw", "draw"}: "Drawn by " + a + ", " + b, {"none", "none"}: "Unfinished: " + a + ", " + b,
	} {
		if got := summary(lobby.Match{Seats: []lobby.Score{{Name: "A", Outcome: outcomes[0]}, {Name: "B", Outcome: outcomes[1]}}}); got != want {
			t.Errorf("%v: %q, want %q", outcomes, got, want)
		}
	}
}
