package supervisor

import (
	"context"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/sortie/sortie/protocol/control"
)

// spareDelay lets a new room's first players in before the next spare takes the
// processor to start.
const spareDelay = 50 * time.Millisecond

// spare is a room process that has started and has no room yet, in a directory
// that becomes its room's. Starting is most of the time that a new room takes.
// A spare is only ever a short cut: without one, a room forks its own process.
type spare struct {
	dir     string
	process *process
	conn    *link
}

// spares keeps at most one spare.
type spares struct {
	ready atomic.Pointer[spare]
	// wanted names the game whose program the next one should run.
	wanted chan string
}

func (s *spares) want(game string) {
	select {
	case s.wanted <- game:
	default:
	}
}

// keepSpare starts a spare of the first program, and after each new room one of
// that room's program, until the hub leaves.
func (s *Supervisor) keepSpare() {
	defer func() { s.spares.ready.Swap(nil).discard() }()
	folder := filepath.Join(s.dir, spareFolder)
	stale, _ := os.ReadDir(folder) // Their processes ended with their hubs.
	for _, entry := range stale {
		_ = os.RemoveAll(filepath.Join(folder, entry.Name()))
	}
	if games, _ := s.programs.games(context.Background(), s.currentSettings().Programs); len(games) > 0 {
		s.spares.want(games[0].Name)
	}
	for {
		var game string
		select {
		case game = <-s.spares.wanted:
		case <-s.leaving:
			return
		}
		select {
		case <-time.After(spareDelay):
		case <-s.leaving:
			return
		}
		if s.spares.ready.Load() != nil {
			continue
		}
		next := &spare{}
		if err := next.start(s, folder, game); err != nil {
			s.log.Debug("cannot start a spare room process", "why", err)
			next.discard()
			continue
		}
		s.spares.ready.Store(next)
	}
}

func (p *spare) start(s *Supervisor, folder, game string) (err error) {
	if p.dir, err = os.MkdirTemp(folder, ""); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), handshakeTimeout)
	defer cancel()
	if err := s.programs.link(ctx, s.currentSettings().Programs, game, filepath.Join(p.dir, programFile)); err != nil {
		return err
	}
	// The process's name must stay true when its directory has moved.
	if p.process, p.conn, err = fork("./"+programFile, p.dir); err != nil {
		return err
	}
	_, err = p.conn.Describe(ctx, &control.Empty{}) // which makes the connection
	return err
}

// discard takes a spare that is nil, or has only begun to start.
func (p *spare) discard() {
	if p == nil {
		return
	}
	if p.process != nil {
		p.conn.close()
		p.process.kill()
		p.process.release()
	}
	_ = os.RemoveAll(p.dir) // The next hub tries again.
}

// takeSpare gives a new room the spare's directory and process, if that runs the
// build which the room would start.
func (o *owner) takeSpare() bool {
	p := o.s.spares.ready.Swap(nil)
	if p == nil {
		return false
	}
	fit := p.process.state() == nil && !readUsage(p.process.pid).stopped &&
		o.s.programs.isCurrent(o.s.currentSettings().Programs, o.snapshot().Game, filepath.Join(p.dir, programFile))
	if !fit || os.Rename(p.dir, o.dir.path) != nil {
		o.s.workers.Go(p.discard)
		return false
	}
	o.process, o.conn = p.process, p.conn
	return true
}
