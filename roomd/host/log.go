package host

import (
	"slices"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/room"
)

func (r *runner) logChanges(before, after room.Status) {
	for _, old := range before.Seats {
		if !slices.ContainsFunc(after.Seats, sameSitter(old)) {
			r.logSeat("seat freed", old)
		}
	}
	for _, seat := range after.Seats {
		i := slices.IndexFunc(before.Seats, sameSitter(seat))
		switch {
		case i < 0:
			r.logSeat("player seated", seat)
		case before.Seats[i].Presence == seat.Presence:
		case seat.Presence == game.Present:
			r.logSeat("player connected", seat)
		default:
			r.logSeat("player away", seat)
		}
	}
	if before.Phase != after.Phase {
		r.log.Info("phase changed", "phase", string(after.Phase), "step", after.Step)
	}
}

// sameSitter compares seats as well, since bots have no id.
func sameSitter(a room.SeatStatus) func(room.SeatStatus) bool {
	return func(b room.SeatStatus) bool { return a.Seat == b.Seat && a.ID == b.ID }
}

func (r *runner) logSeat(what string, seat room.SeatStatus) {
	r.log.Info(what, "seat", seat.Seat, "player", seat.Name, "player_id", seat.ID)
}
