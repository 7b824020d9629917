package player

import (
	"bytes"
	"context"
	"crypto/rand"
	"maps"
	"net"
	"net/netip"
	"time"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/netcode"
	"github.com/sortie/sortie/pkg/room"
)

// soloQueue is how many datagrams may wait each way, as in a socket's buffer.
const soloQueue = 256

// File is a file for an option that takes one, such as a stage.
type File struct {
	Key, Name string
	Data      []byte
}

// Solo returns a seat in a room that runs inside this process, with no hub and
// no socket. AddBot gives it opponents and Start begins its match, as in any room.
func Solo(g game.Game, name string, options game.Options, files ...File) (*Room, error) {
	cfg := room.Config{ID: "solo", Game: g, Options: game.Options{}, Files: map[string][]byte{}, Rand: rand.Reader}
	maps.Copy(cfg.Options, options)
	for _, file := range files {
		cfg.Options[file.Key], cfg.Files[file.Key] = file.Name, file.Data
	}
	solo := &soloRoom{
		toRoom: make(chan []byte, soloQueue), toPlayer: make(chan []byte, soloQueue),
		deadline: time.NewTimer(0), closed: make(chan struct{}), stopped: make(chan struct{}),
	}
	engine, err := room.New(cfg, solo, 0)
	if err != nil {
		return nil, err
	}
	admission, err := engine.Admit(0, room.Player{ID: "solo", Name: name})
	if err != nil {
		return nil, err
	}
	clock := newStopwatch()
	go solo.run(engine, clock)
	return connect(context.Background(), solo, clock, Ticket{Addr: "this machine", Link: admission.Link, Key: admission.Key}, RoomOptions{})
}

// Pause stops or restarts time in a room from [Solo]. In any other it does nothing.
func (r *Room) Pause(paused bool) {
	if _, solo := r.transport.(*soloRoom); solo {
		r.clock.stop(paused)
	}
}

// soloRoom is the engine's host on one side, and the player's transport on the other.
type soloRoom struct {
	toRoom, toPlayer chan []byte
	deadline         *time.Timer
	closed, stopped  chan struct{}
}

func (s *soloRoom) run(engine *room.Room, clock *stopwatch) {
	defer close(s.stopped)
	timer := time.NewTimer(0)
	for {
		select {
		case datagram := <-s.toRoom:
			engine.Receive(clock.elapsed(), netcode.Path{}, datagram)
		case <-timer.C:
		case <-s.closed:
			return
		}
		engine.Tick(clock.elapsed())
		next, _ := engine.Next()
		timer.Reset(clock.until(next))
	}
}

func (s *soloRoom) Journal([]byte)                       {}
func (s *soloRoom) Finished(room.Result)                 {}
func (s *soloRoom) Send(_ netcode.Path, datagram []byte) { offer(s.toPlayer, datagram) }

func (s *soloRoom) read(buffer []byte) (int, error) {
	select {
	case datagram := <-s.toPlayer:
		return copy(buffer, datagram), nil
	case <-s.deadline.C:
		return 0, nil
	case <-s.stopped:
		return 0, net.ErrClosed
	}
}

func (s *soloRoom) write(datagram []byte)    { offer(s.toRoom, datagram) }
func (s *soloRoom) setDeadline(at time.Time) { s.deadline.Reset(time.Until(at)) }
func (s *soloRoom) aim(netip.AddrPort)       {}
func (s *soloRoom) overhead() int            { return 0 }
func (s *soloRoom) close()                   { close(s.closed) }

func offer(queue chan<- []byte, datagram []byte) {
	select {
	case queue <- bytes.Clone(datagram):
	default:
	}
}
