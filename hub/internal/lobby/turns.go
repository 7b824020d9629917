package lobby

import (
	"context"
	"sync"

	proto "github.com/sortie/sortie/protocol/lobby"
)

// turns is a lock for each key. The zero value is ready for use.
type turns struct {
	mu   sync.Mutex
	held map[string]chan struct{} // closed on release
}

// take waits for the key, unless ctx ends first.
func (t *turns) take(ctx context.Context, key string) (release func(), err error) {
	for {
		t.mu.Lock()
		if t.held == nil {
			t.held = map[string]chan struct{}{}
		}
		done, busy := t.held[key]
		if !busy {
			done = make(chan struct{})
			t.held[key] = done
		}
		t.mu.Unlock()
		if !busy {
			return func() {
				t.mu.Lock()
				defer t.mu.Unlock()
				delete(t.held, key)
				close(done)
			}, nil
		}
		select {
		case <-done:
		case <-ctx.Done():
			return nil, proto.Errorf(proto.CodeUnavailable, "the hub is still busy with an earlier request: try again")
		}
	}
}
