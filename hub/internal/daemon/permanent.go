package daemon

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/sortie/sortie/hub/internal/cluster"
	"github.com/sortie/sortie/hub/internal/config"
	"github.com/sortie/sortie/hub/internal/lobby"
	"github.com/sortie/sortie/hub/internal/supervisor"
	"github.com/sortie/sortie/pkg/game"
)

// syncPermanentRooms makes the permanent rooms those that are wanted.
func (h *hub) syncPermanentRooms(wanted []config.Room) {
	h.unopened = slices.Clone(wanted)
	h.tendPermanentRooms()
}

// tendPermanentRooms opens those that are still missing from the cluster. One that
// was open and then killed is not among them until the next reload. One on this hub
// that is not wanted as it is becomes ordinary, so its players can finish.
func (h *hub) tendPermanentRooms() {
	permanent := slices.DeleteFunc(h.all.Rooms(), func(room supervisor.Room) bool { return !room.Permanent })
	if len(permanent) > 0 {
		games, gamesErr := h.rooms.Games(h.life)
		for _, room := range permanent {
			is := func(want config.Room) bool {
				return want.Name == lobby.RoomName(room) && want.Game == room.Game && room.Countdown == seconds(h.config.Load().CountdownS) &&
					(gamesErr != nil || sameOptions(games, want, room))
			}
			h.unopened = slices.DeleteFunc(h.unopened, is)
			if room.Site.HubID != "" || room.Transit != "" || slices.ContainsFunc(h.config.Load().Rooms, is) {
				continue
			}
			if err := h.rooms.Release(h.life, room.ID); err != nil {
				h.log.Warn("cannot retire a permanent room", "room", room.Number, "error", err)
			}
		}
	}
	trouble := ""
	h.unopened = slices.DeleteFunc(h.unopened, func(want config.Room) bool {
		err := h.lobby.OpenPermanentRoom(h.life, want.Name, want.Game, want.Options)
		if err != nil && !errors.Is(err, cluster.ErrOpenElsewhere) {
			trouble = fmt.Sprintf("the permanent room %q is not open: %v", want.Name, err)
		}
		return err == nil
	})
	if h.setTrouble(topicPermanent, trouble) && trouble != "" {
		h.log.Error("a permanent room is not open", "error", trouble)
	}
}

func sameOptions(games []game.Info, want config.Room, room supervisor.Room) bool {
	return slices.ContainsFunc(games, func(info game.Info) bool {
		wanted, err := info.Resolve(want.Options)
		actual, actualErr := info.Resolve(room.Options) // the game may have gained an option since
		return info.Name == want.Game && err == nil && actualErr == nil && maps.Equal(wanted, actual)
	})
}
