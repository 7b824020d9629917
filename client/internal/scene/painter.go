package scene

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/sortie/sortie/client/app/canvas"
)

// painter paints the games' sprites in the background. That takes a second or
// two, which no frame of a match can spare.
type painter struct {
	// canvas is the one last asked for, and done closes when it has all its sprites.
	canvas *canvas.Canvas
	done   chan struct{}
	stop   context.CancelFunc
	// once closes when any canvas has.
	once      chan struct{}
	closeOnce sync.Once
}

// Prepare has the sprites painted for a canvas, and reports whether to draw on it
// yet. A match keeps the canvas that it has until they are done.
func (s *Shell) Prepare(c *canvas.Canvas) bool {
	if c != s.painter.canvas {
		s.startPainting(c)
	}
	switch s.screen.(type) {
	case *match, *replayer:
		return isClosed(s.painter.done)
	default:
		return true
	}
}

func (s *Shell) startPainting(c *canvas.Canvas) {
	p := &s.painter
	if p.stop != nil {
		p.stop()
	}
	var sprites []*canvas.Sprite
	for _, g := range s.config.Games {
		sprites = append(sprites, g.Sprites...)
	}
	ctx, stop := context.WithCancel(s.ctx)
	done := make(chan struct{})
	p.canvas, p.done, p.stop = c, done, stop
	s.calls.Go(func() {
		var taken atomic.Int64
		var workers sync.WaitGroup
		for range max(runtime.GOMAXPROCS(0)-1, 1) { // one is left to draw
			workers.Go(func() {
				for n := taken.Add(1); n <= int64(len(sprites)) && ctx.Err() == nil; n = taken.Add(1) {
					c.Prepare(sprites[n-1])
				}
			})
		}
		if workers.Wait(); ctx.Err() == nil {
			close(done)
			p.closeOnce.Do(func() { close(p.once) })
		}
	})
}

// wait returns once the sprites have been painted for some canvas. It may be
// called on any goroutine.
func (p *painter) wait(ctx context.Context) error {
	select {
	case <-p.once:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
