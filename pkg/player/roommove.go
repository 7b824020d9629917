package player

import (
	"context"
	"fmt"
	"net"
	"strconv"
	"time"

	"github.com/sortie/sortie/protocol/play"
)

// resolveTimeout bounds looking up the host that a room has moved to.
const resolveTimeout = 3 * time.Second

// follow goes where the room says that it has moved. If that fails, the room says
// it again, or else falls silent like any other that is lost.
func (r *Room) follow(to play.Moved) {
	ctx, cancel := context.WithTimeout(context.Background(), resolveTimeout)
	defer cancel()
	_ = r.relocate(ctx, net.JoinHostPort(to.Host, strconv.FormatInt(to.Port, 10)), to.Epoch)
}

// relocate takes the seat to the room's copy at another address, under the same key.
func (r *Room) relocate(ctx context.Context, addr string, epoch uint64) error {
	room, err := resolveRoom(ctx, addr)
	if err != nil {
		return fmt.Errorf("reach the room at %s: %w", addr, err)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ended {
		return nil
	}
	if !r.session.Relocate(epoch) {
		return fmt.Errorf("the room at %s is an older copy, of epoch %d and not %d", addr, epoch, r.session.Epoch())
	}
	r.addr = addr
	r.transport.aim(room)
	r.flush(r.now())
	return nil
}

// silence is how long the room has not been heard.
func (r *Room) silence() time.Duration {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.now() - r.session.HeardAt()
}

func (r *Room) epoch() uint64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.session.Epoch()
}
