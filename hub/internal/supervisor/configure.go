package supervisor

import (
	"context"
	"sync"
	"time"

	"github.com/sortie/sortie/protocol/control"
)

// configureTimeout is short, since the owner sends missed settings again.
const configureTimeout = time.Second

func (s *Supervisor) configureRooms() {
	var all sync.WaitGroup
	s.mu.Lock()
	for _, o := range s.owners {
		all.Go(func() { o.configure(context.Background()) })
	}
	s.mu.Unlock()
	all.Wait()
}

// roomSettings are the settings that a running room must be told of.
type roomSettings struct {
	permanent, draining, record bool
	// transit is not sent. The room looks at its directory whenever it is called.
	transit     Transit
	memoryLimit int64
}

func (r roomSettings) message() *control.Settings {
	return &control.Settings{Permanent: r.permanent, Draining: r.draining, RecordReplays: r.record, MemoryLimitBytes: r.memoryLimit}
}

// wanted returns the settings that the room should have. The caller holds mu.
func (o *owner) wanted() roomSettings {
	return roomSettings{
		permanent: o.room.Permanent, draining: o.s.draining, record: o.s.replays.hasSpace(),
		memoryLimit: o.s.settings.MemoryLimit, transit: o.room.Transit,
	}
}

// configure brings the room's settings up to date. If it fails, the owner
// calls it again at the next heartbeat.
func (o *owner) configure(ctx context.Context) {
	o.configuring.Lock()
	defer o.configuring.Unlock()
	o.s.mu.Lock()
	l, wanted := o.link, o.wanted()
	current := l == nil || l.settings == wanted
	if !current {
		l.settings = roomSettings{} // A call that times out may still take effect.
	}
	o.s.mu.Unlock()
	if current {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, configureTimeout)
	defer cancel()
	reply, err := l.Configure(ctx, wanted.message())
	if err != nil {
		return
	}
	o.s.mu.Lock()
	l.settings = wanted
	o.s.mu.Unlock()
	o.mirror(l, reply)
}
