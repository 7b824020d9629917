package lobby

import (
	"fmt"
	"log/slog"
	"testing"

	"github.com/sortie/sortie/hub/internal/supervisor"
	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/protocol/play"
)

// fixedRooms answers only [Rooms.Rooms].
type fixedRooms struct {
	others
	list []supervisor.Room
}

type others = Rooms

func (f fixedRooms) Rooms() []supervisor.Room { return f.list }

// BenchmarkRefresh takes one room's change among many full ones into the lobby.
func BenchmarkRefresh(b *testing.B) {
	for _, count := range []int{250, 2500, 25000} {
		rooms := make([]supervisor.Room, count)
		for i := range rooms {
			rooms[i] = supervisor.Room{ID: supervisor.NewID(), Number: i + 1, Phase: play.Playing, MaxSeats: 4, Spec: supervisor.Spec{
				Game: "shooter", Options: game.Options{"difficulty": "normal", "stage": "campaign", "swarm": "0"},
			}}
			for seat := range 4 {
				player := supervisor.Player{ID: supervisor.NewID(), Name: fmt.Sprint("Player ", 4*i+seat)}
				rooms[i].Seats = append(rooms[i].Seats, supervisor.Seat{Seat: seat, Player: player})
			}
		}
		l := New(nil, slog.New(slog.DiscardHandler), Settings{})
		l.Attach(fixedRooms{list: rooms})
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				rooms[0].MaxSeats ^= 1
				l.refresh()
			}
			b.ReportMetric(float64(len(l.list.whole())), "list-bytes")
		})
	}
}
