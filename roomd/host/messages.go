package host

import (
	"maps"
	"time"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/room"
	"github.com/sortie/sortie/protocol/control"
)

func gameMessage(info game.Info) *control.Game {
	m := &control.Game{
		Name: info.Name, Title: info.Title, Summary: info.Summary,
		MinSeats: int64(info.MinSeats), MaxSeats: int64(info.MaxSeats),
		StepRate: int64(info.StepRate), StepsPerView: int64(info.StepsPerView),
		SharedView: info.SharedView, JoinMidMatch: info.JoinMidMatch,
		TurnBased: info.TurnBased, Competitive: info.Competitive,
	}
	for _, o := range info.Options {
		m.Options = append(m.Options, &control.Option{
			Key: o.Key, Label: o.Label, Help: o.Help, Default: o.Default,
			Choices: o.Choices, Min: int64(o.Min), Max: int64(o.Max), Folder: o.Folder,
		})
	}
	return m
}

func playerMessage(player room.Player) *control.Player {
	return &control.Player{Id: player.ID, Name: player.Name}
}

func seatMessage(seat room.SeatStatus) *control.Seat {
	return &control.Seat{
		Seat: int64(seat.Seat), Player: playerMessage(seat.Player), Presence: uint32(seat.Presence),
		Ready: seat.Ready, Owner: seat.Owner, RttNs: int64(seat.RTT), Loss: seat.Loss, Bot: seat.Bot,
	}
}

// dropsMessage adds the socket's reasons to the engine's.
func dropsMessage(engine map[string]uint64, overflowed, unsent uint64) map[string]uint64 {
	drops := map[string]uint64{"socket_overflow": overflowed, "send_failed": unsent}
	maps.Copy(drops, engine)
	maps.DeleteFunc(drops, func(_ string, count uint64) bool { return count == 0 })
	return drops
}

func resultMessage(result room.Result, epoch uint64, ended time.Time) *control.Result {
	m := &control.Result{
		MatchId: result.MatchID, RoomId: result.RoomID, Game: result.Game, Options: result.Options,
		Steps: result.Steps, DurationNs: int64(result.Duration), EndedUnixMs: ended.UnixMilli(), Epoch: epoch,
	}
	for _, seat := range result.Seats {
		m.Seats = append(m.Seats, &control.SeatResult{
			Seat: int64(seat.Seat), Player: playerMessage(seat.Player), Bot: seat.Bot,
			Outcome: uint32(seat.Outcome), Score: seat.Score,
		})
	}
	return m
}
