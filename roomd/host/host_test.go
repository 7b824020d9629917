package host

import (
	"log/slog"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/games/shooter"
	"github.com/sortie/sortie/protocol/control"
	"github.com/sortie/sortie/roomd/internal/roomdir"
)

func must(t testing.TB, err error) {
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

type seatless struct{ shooter.Game }

func (g seatless) Info() game.Info {
	info := g.Game.Info()
	info.MaxSeats = 0
	return info
}

func TestAGameThatNoRoomCanRunIsRefusedAtOnce(t *testing.T) {
	if _, err := gameNames([]game.Game{seatless{}}); err == nil || !strings.Contains(err.Error(), `"shooter": Info has 1 to 0 seats`) {
		t.Errorf("no seats: %v", err)
	}
}

// openHere opens a swarm room in the test's own process, and returns its address.
func openHere(t testing.TB) (*runner, string) {
	probe, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must(t, err)
	address := probe.LocalAddr().(*net.UDPAddr)
	must(t, probe.Close())

	r := newRunner([]game.Game{shooter.Game{}})
	r.log = slog.New(slog.DiscardHandler)
	r.dir, err = roomdir.Lock(t.TempDir(), t.TempDir())
	must(t, err)
	r.dir.SetRecording(true)
	must(t, r.listen("127.0.0.1", int64(address.Port)))
	t.Cleanup(func() { r.socket.Close() })
	r.engine, err = r.create(&control.OpenRequest{Id: "room", Game: "shooter", Options: map[string]string{"swarm": "100"}})
	must(t, err)
	r.saveAt, r.saveFrom = time.Hour, time.Hour
	return r, address.String()
}

func TestRoomsAgreeOnWhenASecondBegins(t *testing.T) {
	// The process may be held up between the two clocks, so any one pair will do.
	for range 20 {
		first := sharedEpoch()
		time.Sleep(20 * time.Millisecond)
		if apart := sharedEpoch().Sub(first); (apart - apart.Round(time.Second)).Abs() < time.Millisecond {
			return
		}
	}
	t.Error("two epochs were never a whole number of seconds apart")
}
