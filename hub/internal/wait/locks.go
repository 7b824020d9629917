package wait

import (
	"context"
	"sync"
)

// Locks is a lock for each key. The zero value is ready for use.
type Locks struct {
	held sync.Map // of channels, each closed on its key's release
}

// Take waits for a key's lock, unless ctx ends first.
func (l *Locks) Take(ctx context.Context, key string) (release func(), err error) {
	for {
		release, released := l.try(key)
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

// Try returns nil if the key's lock is held.
func (l *Locks) Try(key string) (release func()) {
	release, _ = l.try(key)
	return release
}

func (l *Locks) try(key string) (release func(), released <-chan struct{}) {
	mine := make(chan struct{})
	if theirs, taken := l.held.LoadOrStore(key, mine); taken {
		return nil, theirs.(chan struct{})
	}
	return func() {
		l.held.Delete(key)
		close(mine)
	}, nil
}

// Idle reports whether no lock is held.
func (l *Locks) Idle() bool {
	for range l.held.Range {
		return false
	}
	return true
}
