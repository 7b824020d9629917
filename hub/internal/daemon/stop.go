package daemon

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sortie/sortie/hub/internal/supervisor"
	proto "github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/play"
)

// The causes for which a hub's life ends.
var (
	errLeave    = errors.New("the hub is stopping, and leaves its rooms playing")
	errShutdown = errors.New("the hub is stopping, with its rooms")
	errHostLeft = fmt.Errorf("%w, since its host has left", errShutdown)
)

// outcome is how a hub stopped.
type outcome struct {
	matches int // being played at the time
	err     error
}

// stop undoes start. Players are told first, then the rooms are stopped or
// left, and the lock goes last.
func (h *hub) stop() {
	if h.rooms != nil {
		h.notify("STOPPING=1")
		h.log.Info("stopping", "rooms_stop_too", h.shuttingDown())
	}
	for _, undo := range slices.Backward(h.undo) {
		undo()
	}
	close(h.stopped)
	h.closeAdmin()
}

func (h *hub) shuttingDown() bool { return errors.Is(context.Cause(h.life), errShutdown) }

func (h *hub) farewell() *proto.Error {
	if h.hostLeft() {
		return proto.Errorf(proto.CodeClosed, "the player who hosted the hub has left")
	}
	if h.shuttingDown() && h.cluster != nil && h.cluster.HasOthers() {
		return proto.Errorf(proto.CodeShutdown, "the hub is shutting down; another takes its place")
	}
	if h.shuttingDown() {
		return proto.Errorf(proto.CodeShutdown, "the hub is shutting down; matches resume when it is back")
	}
	return proto.Errorf(proto.CodeRestarting, "the hub is restarting; matches go on")
}

func (h *hub) releaseRooms() {
	if h.hostLeft() {
		h.killRooms()
	}
	h.outcome.matches = h.matches()
	if h.shuttingDown() {
		h.outcome.err = h.rooms.StopAll()
	} else {
		h.rooms.Detach()
	}
	if h.shuttingDown() && h.cluster != nil {
		if err := h.cluster.Resign(); err != nil {
			h.log.Warn("cannot hand the rooms' last checkpoints to the cluster", "error", err)
		}
	}
}

// matches counts the matches being played.
func (h *hub) matches() (n int) {
	for _, room := range h.rooms.Rooms() {
		if room.Phase == play.Playing && room.Transit != supervisor.Departed && room.Transit != supervisor.Arriving {
			n++
		}
	}
	return n
}
