package daemon

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/sortie/sortie/hub/internal/wait"
)

const (
	// A drain tries again after evacuatePause, or after a failure after stuckPause.
	evacuatePause = 100 * time.Millisecond
	stuckPause    = time.Second
)

// drain is a shutdown that waits for the matches to move away or end. It belongs to
// the hub, and goes on if the command that began it is interrupted.
type drain struct {
	cancel    context.CancelFunc
	cancelled chan struct{}
	// closed is set once the hub starts no new match.
	closed bool
}

func (h *hub) isDraining() bool {
	return h.rooms.Draining() || h.cluster != nil && h.cluster.Draining()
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
		h.log.Info("draining", "matches", h.matches())
		await := h.rooms.WaitIdle
		if h.cluster == nil {
			h.refuseMatches(d)
		} else {
			h.cluster.SetDraining(true)
			await = func(ctx context.Context) error { return h.evacuate(ctx, d) }
		}
		go func() {
			if await(ctx) == nil {
				h.inDrain(d, func() { h.end(errShutdown) })
			}
		}()
	}
	if d := h.drain; timeout > 0 {
		time.AfterFunc(timeout, func() { h.inDrain(d, func() { h.end(errShutdown) }) })
	}
	return h.drain.cancelled
}

// inDrain does some work, unless the drain has been cancelled.
func (h *hub) inDrain(d *drain, work func()) {
	h.draining.Lock()
	defer h.draining.Unlock()
	if h.drain == d {
		work()
	}
}

func (h *hub) refuseMatches(d *drain) {
	if !d.closed {
		d.closed = true
		h.rooms.SetDraining(true)
		h.lobby.Notify("the hub starts no new match, and will shut down when the last one ends")
	}
}

// evacuate moves the rooms away. While there is no other hub, it drains as a hub
// outside a cluster does.
func (h *hub) evacuate(ctx context.Context, d *drain) error {
	for {
		empty, err := h.cluster.Evacuate(ctx)
		pause := evacuatePause
		if empty || err != nil && h.matches() == 0 {
			return ctx.Err()
		}
		if err != nil {
			pause = stuckPause
			h.inDrain(d, func() {
				// For the only hub there is, waiting is what a drain means.
				if len(h.cluster.Hubs()) > 1 && h.setTrouble(topicDrain, fmt.Sprintf("the drain is waiting, as %v", err)) {
					h.log.Warn("the drain is waiting", "error", err)
				}
				if !h.cluster.HasOthers() {
					h.refuseMatches(d)
				}
			})
		}
		if !wait.Sleep(ctx, pause) {
			return ctx.Err()
		}
	}
}

func (h *hub) cancelDrain() error {
	h.draining.Lock()
	defer h.draining.Unlock()
	if h.life.Err() != nil {
		return errors.New("too late: the hub is already stopping")
	}
	d := h.drain
	if d == nil {
		return nil
	}
	d.cancel()
	close(d.cancelled)
	h.drain = nil
	h.rooms.SetDraining(false)
	if h.cluster != nil {
		h.cluster.SetDraining(false)
	}
	h.setTrouble(topicDrain, "")
	h.log.Info("the drain was cancelled")
	if d.closed {
		h.lobby.Notify("the hub's shutdown is called off")
	}
	return nil
}
