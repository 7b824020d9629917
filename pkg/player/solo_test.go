package player_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/games/shooter"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/play"
)

func ExampleSolo() {
	room, err := player.Solo(shooter.Game{}, "Ada", nil)
	if err != nil {
		log.Fatal(err)
	}
	defer room.Leave()
	if err := room.Start(context.Background()); err != nil {
		fmt.Println(err)
	}

	// A client does this once a frame, and then draws frame.Sight.
	var frame player.Frame
	for !room.Frame(&frame) {
		room.SetInput(shooter.InputFire)
		time.Sleep(time.Second / 60)
	}
	fmt.Println("match", frame.Match, "is", room.State().Phase)
	// Output: match 1 is playing
}

// The bubble also fails the test if a goroutine outlives Leave.
func TestASoloMatchRunsToItsResult(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		room, err := player.Solo(shooter.Game{}, "Ada", nil)
		if err != nil {
			t.Fatal(err)
		}
		var refusal *play.Error
		if err := room.Stop(t.Context()); !errors.As(err, &refusal) || refusal.Code != play.CodeNotPlaying {
			t.Errorf("stopping no match: %v", err)
		}
		if err := errors.Join(room.Say(t.Context(), "hello"), room.Start(t.Context())); err != nil {
			t.Fatal(err)
		}
		for room.State().Result == nil {
			<-room.Changed()
		}
		result, notices, stats := room.State().Result, room.Notices(), room.Stats()
		if result.Seats[0].Outcome != game.Lost || notices[0].Text != "hello" || int(notices[len(notices)-1].Serial) != len(notices)-1 {
			t.Errorf("an idle ship's result is %+v, after %+v", result, notices)
		}
		if seconds := stats.Uptime.Seconds(); float64(result.Steps)/seconds < 59.9 || float64(stats.PacketsSent)/seconds > 31 {
			t.Errorf("%d steps and %d packets in %v", result.Steps, stats.PacketsSent, stats.Uptime)
		}
		room.Leave()
		if err := room.Start(t.Context()); room.Err() != nil || err == nil {
			t.Errorf("after leaving, the error is %v, and starting gives %v", room.Err(), err)
		}
	})
}

func TestAPausedSoloMatchStandsStill(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		room, err := player.Solo(shooter.Game{}, "Ada", game.Options{"swarm": "10"})
		if err != nil {
			t.Fatal(err)
		}
		defer room.Leave()
		if err := errors.Join(room.AddBot(t.Context()), room.Start(t.Context())); err != nil {
			t.Fatal(err)
		}
		stepAfter := func(paused bool, d time.Duration) uint32 {
			var frame player.Frame
			room.Pause(paused)
			time.Sleep(d)
			room.Frame(&frame)
			return frame.Step()
		}
		before, during, after := stepAfter(false, time.Second), stepAfter(true, 20*time.Minute), stepAfter(false, time.Second)
		if state := room.State(); during != before || after-before < 58 || after-before > 62 || state.Reconnecting || !state.Seats[1].Bot {
			t.Errorf("steps %d, %d and %d, and then %+v", before, during, after, state)
		}
	})
}

func TestASilentRoomIsNamed(t *testing.T) {
	t.Parallel()
	silent, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	defer silent.Close()
	addr := silent.LocalAddr().String()
	if _, err := player.Connect(t.Context(), player.Ticket{Addr: addr}, player.RoomOptions{}); err == nil || !strings.Contains(err.Error(), addr+" did not answer") {
		t.Errorf("got %v", err)
	}
}
