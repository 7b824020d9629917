package host

import (
	"context"
	"log/slog"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/games/shooter"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/pkg/room"
	"github.com/sortie/sortie/protocol/control"
	"github.com/sortie/sortie/roomd/internal/roomdir"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestGameNamesMustDiffer(t *testing.T) {
	if _, err := gameNames([]game.Game{shooter.Game{}, shooter.Game{}}); err == nil || !strings.Contains(err.Error(), "shooter") {
		t.Errorf("two of a name: %v", err)
	}
	if _, err := gameNames(nil); err == nil {
		t.Error("no games: no error")
	}
}

// openHere opens a swarm room in the test's own process, and returns its address.
func openHere(t *testing.T) (*runner, string) {
	probe, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must(t, err)
	address := probe.LocalAddr().(*net.UDPAddr)
	must(t, probe.Close())

	r := newRunner([]game.Game{shooter.Game{}})
	r.log = slog.New(slog.DiscardHandler)
	r.dir, err = roomdir.Lock(t.TempDir(), t.TempDir())
	must(t, err)
	must(t, r.listen("127.0.0.1", int64(address.Port)))
	t.Cleanup(func() { r.socket.Close() })
	r.engine, err = r.create(&control.OpenRequest{Id: "room", Game: "shooter", Options: map[string]string{"swarm": "100"}})
	must(t, err)
	r.saveAt, r.saveFrom = time.Hour, time.Hour
	return r, address.String()
}

func TestSteadyTickDoesNotAllocate(t *testing.T) {
	r, address := openHere(t)
	admission, err := r.engine.Admit(r.now(), room.Player{ID: "1", Name: "ada"})
	must(t, err)
	started := make(chan *player.Room, 1)
	go func() {
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
		defer cancel()
		p, err := player.Connect(ctx, player.Ticket{Addr: address, Link: admission.Link, Key: admission.Key}, player.RoomOptions{})
		if err == nil {
			err = p.Start(ctx)
		}
		if err != nil {
			t.Error(err)
		}
		started <- p
	}()
	for !t.Failed() && (len(started) == 0 || r.engine.Status().Step < 30) {
		r.tick()
		time.Sleep(time.Millisecond)
	}
	if t.Failed() {
		return
	}
	// The player would allocate in this process too, so the room runs on alone,
	// with its clock moved by hand, for less time than it takes to miss them.
	(<-started).Abort(context.Canceled)
	r.beatAt = time.Hour
	before := r.engine.Status()
	allocations := testing.AllocsPerRun(10, func() {
		r.epoch = r.epoch.Add(-50 * time.Millisecond)
		r.tick()
	})
	after := r.engine.Status()
	if allocations != 0 || after.Step < before.Step+30 || after.PacketsOut == before.PacketsOut {
		t.Errorf("%v allocations a tick, from step %d to %d", allocations, before.Step, after.Step)
	}
}
