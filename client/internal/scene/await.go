package scene

import (
	"context"
	"time"

	"github.com/sortie/sortie/client/internal/ui"
)

// requestTimeout bounds the wait for the answer to a small request.
const requestTimeout = 10 * time.Second

// await runs call in the background, behind a dialog that can cancel it. The
// drawing goroutine then gives its outcome to then. What a cancelled call
// still managed to open goes to release instead.
func await[T any](s *Shell, heading, text string, call func(context.Context) (T, error), release func(T), then func(T, error)) {
	ctx, cancel := context.WithCancel(s.ctx)
	s.openDialog(&dialog{heading: heading, text: text, color: ui.Accent, busy: true, closed: cancel}, answer{"Cancel", nil})
	s.background(func() func() {
		value, err := call(ctx)
		return func() {
			if ctx.Err() == nil {
				s.closeDialog()
				then(value, err)
			} else if err == nil {
				s.calls.Go(func() { release(value) })
			}
		}
	})
}

// request makes a small request in the background, and shows any refusal.
func (s *Shell) request(call func(context.Context) error, succeeded func()) {
	asked := s.screen
	s.background(func() func() {
		ctx, cancel := context.WithTimeout(s.ctx, requestTimeout)
		defer cancel()
		err := call(ctx)
		return func() {
			switch {
			case s.screen != asked: // the answer no longer means anything
			case err != nil:
				s.refused(err)
			case succeeded != nil:
				succeeded()
			}
		}
	})
}

// background runs work on a new goroutine, and what that returns on the drawing one.
func (s *Shell) background(work func() func()) {
	s.calls.Go(func() {
		then := work()
		s.mu.Lock()
		defer s.mu.Unlock()
		s.finished = append(s.finished, then)
	})
}

func (s *Shell) collect() {
	s.mu.Lock()
	finished := s.finished
	s.finished = nil
	s.mu.Unlock()
	for _, then := range finished {
		then()
	}
}

// queue is background work that is done in order. It closes once the last is done.
type queue chan struct{}

// enqueue does work after all that is in the queue, and gives its outcome to then.
func (s *Shell) enqueue(q *queue, work func() error, then func(error)) {
	before, done := *q, make(queue)
	*q = done
	s.background(func() func() {
		defer close(done)
		if before != nil {
			<-before
		}
		err := work()
		return func() { then(err) }
	})
}

// inOrder makes a request once those before it have been answered, and gives
// its outcome to then.
func (s *Shell) inOrder(call func(context.Context) error, then func(error)) {
	ctx, cancel := context.WithTimeout(s.ctx, requestTimeout)
	s.enqueue(&s.requests, func() error {
		defer cancel()
		if err := ctx.Err(); err != nil {
			return err
		}
		return call(ctx)
	}, then)
}

// refused shows why a request failed, if it did.
func (s *Shell) refused(err error) {
	if err != nil {
		s.desk.Play(ui.SoundRefuse)
		s.toast(sentence(err), ui.Warn)
	}
}
