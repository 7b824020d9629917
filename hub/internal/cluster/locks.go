package cluster

import (
	"context"
	"sync"
)

// locks is a lock for each room. The zero value is ready for use.
type locks struct{ held sync.Map }

// take waits for a room's lock, unless ctx ends first.
func (l *locks) take(ctx context.Context, id string) (release func(), err error) {
	for {
		release, released := l.try(id)
		if release != nil {
			return release, nil
		}
		select {
		case <-released:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// try returns either the lock, or a channel that is closed on its release.
func (l *locks) try(id string) (release func(), released <-chan struct{}) {
	mine := make(chan struct{})
	if theirs, taken := l.held.LoadOrStore(id, mine); taken {
		return nil, theirs.(chan struct{})
	}
	return func() {
		l.held.Delete(id)
		close(mine)
	}, nil
}

// awaitIdle returns when no lock is held, or ctx ends.
func (l *locks) awaitIdle(ctx context.Context) {
	for !l.idle() && sleep(ctx, nudgePause) {
	}
}

// idle reports whether no lock is held.
func (l *locks) idle() bool {
	for range l.held.Range {
		return false
	}
	return true
}
