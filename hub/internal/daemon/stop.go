package daemon

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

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
}

// matches counts the matches being played.
func (h *hub) matches() (n int) {
	for _, room := range h.rooms.Rooms() {
		if room.Phase == play.Playing {
			n++
		}
	}
	return n
}

// drain is a shutdown that waits for the matches to end. It belongs to the hub,
// and goes on if the command that began it is interrupted.
type drain struct {
	cancel    context.CancelFunc
	cancelled chan struct{}
}

// beginDrain starts a drain or joins the one under way, and returns the channel
// that is closed if it is cancelled. The soonest timeout counts, and 0 is none.
func (h *hub) beginDrain(timeout time.Duration) <-chan struct{} {
	h.draining.Lock()
	defer h.draining.Unlock()
	if h.drain == nil {
		ctx, cancel := context.WithCancel(h.life)
		d := &drain{cancel: cancel, cancelled: make(chan struct{})}
		h.drain = d
		h.rooms.SetDraining(true)
		h.log.Info("draining", "matches", h.matches())
		h.lobby.Notify("the hub starts no new match, and will shut down when the last one ends")
		go func() {
			if h.rooms.WaitIdle(ctx) == nil {
				h.finishDrain(d)
			}
		}()
	}
	if d := h.drain; timeout > 0 {
		time.AfterFunc(timeout, func() { h.finishDrain(d) })
	}
	return h.drain.cancelled
}

func (h *hub) finishDrain(d *drain) {
	h.draining.Lock()
	defer h.draining.Unlock()
	if h.drain == d {
		h.end(errShutdown)
	}
}

func (h *hub) cancelDrain() error {
	h.draining.Lock()
	defer h.draining.Unlock()
	if h.life.Err() != nil {
		return errors.New("too late: the hub is already stopping")
	}
	if h.drain != nil {
		h.drain.cancel()
		close(h.drain.cancelled)
		h.drain = nil
		h.rooms.SetDraining(false)
		h.log.Info("the drain was cancelled")
		h.lobby.Notify("the hub's shutdown is called off")
	}
	return nil
}
