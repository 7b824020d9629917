package cluster

import (
	"context"

	"github.com/sortie/sortie/hub/internal/supervisor"
	"github.com/sortie/sortie/hub/internal/wait"
	"github.com/sortie/sortie/protocol/play"
)

// WhyEnded speaks only of a room that was killed or crashed. Any other may yet be
// playing where no hub sees it, and its players ask when it falls silent.
func (c *Cluster) WhyEnded(ctx context.Context, id string) play.Reason {
	if row, err := c.registry.Room(ctx, id); err == nil && play.Reason(row.Ended) != play.ReasonClosed {
		return play.Reason(row.Ended)
	}
	return 0
}

// RoomEnded takes the end of one of this hub's rooms. It does not block.
func (c *Cluster) RoomEnded(room supervisor.Room, why play.Reason) {
	c.feed.end(room, why)
	c.tellEnded(room, why)
	wait.Nudge(c.settleSoon)
}

// tellEnded keeps the end of a stale copy from the players of a later one.
func (c *Cluster) tellEnded(room supervisor.Room, why play.Reason) {
	if latest, found := c.find(room.ID); !found || latest.Epoch <= room.Epoch {
		c.lobby.RoomEnded(room, why)
	}
}

// Counts reports whether a result is to be stored. It is not if another hub went
// on from an earlier moment of the match.
func (c *Cluster) Counts(ctx context.Context, result supervisor.Result) (bool, error) {
	void, err := c.registry.TakenOver(ctx, result.RoomID, result.Epoch, result.Ended)
	if void {
		c.log.Warn("dropping the result of a room's copy that another hub replaced", "room_id", result.RoomID, "match", result.MatchID)
	}
	return !void, err
}
