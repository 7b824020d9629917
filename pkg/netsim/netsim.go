// Package netsim imitates a bad network line: seeded delay, jitter, loss,
// duplication, reordering and a narrow link. It reads no clock, so it serves
// simulations on virtual time as well as real sockets.
package netsim

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"sort"
	"time"
)

// Limits of a [Line] and a [Pipe].
const (
	// maxDelay is the longest round trip, and the most jitter.
	maxDelay = 10 * time.Second
	// maxQueued is the most datagrams that a pipe holds. It loses the rest.
	maxQueued = 4096
)

// Line describes a line, alike in both directions. The zero value is clean.
type Line struct {
	// RTT is the mean round trip: each direction takes half.
	RTT time.Duration
	// Jitter moves each datagram's delay by up to this much either way, which
	// also reorders datagrams.
	Jitter time.Duration
	// Loss and Duplication are the chances of each for a datagram.
	Loss, Duplication float64
	// BytesPerSecond, if not 0, queues datagrams behind a link of that speed.
	BytesPerSecond int
}

// Validate reports the first setting that is out of range.
func (l Line) Validate() error {
	switch {
	case l.RTT < 0 || l.RTT > maxDelay:
		return fmt.Errorf("the round trip is %v, but must be from 0 to %v", l.RTT, maxDelay)
	case l.Jitter < 0 || l.Jitter > maxDelay:
		return fmt.Errorf("the jitter is %v, but must be from 0 to %v", l.Jitter, maxDelay)
	case !isChance(l.Loss):
		return fmt.Errorf("the loss is %v, but must be from 0 to 1 (0.05 is 5%%)", l.Loss)
	case !isChance(l.Duplication):
		return fmt.Errorf("the duplication is %v, but must be from 0 to 1 (0.05 is 5%%)", l.Duplication)
	case l.BytesPerSecond < 0:
		return fmt.Errorf("the speed is %d bytes a second, but must not be negative", l.BytesPerSecond)
	}
	return nil
}

func isChance(p float64) bool { return p >= 0 && p <= 1 }

// Pipe is one direction of a line.
type Pipe struct {
	// Line may be changed at any time, and applies to what is sent afterwards.
	Line Line

	chance *rand.Rand
	queue  []parcel      // in order of arrival
	freeAt time.Duration // when the narrow link has sent all that it holds
}

type parcel struct {
	arrives time.Duration
	data    []byte
}

// NewPipe returns a pipe whose every choice follows from seed.
func NewPipe(line Line, seed uint64) *Pipe {
	return &Pipe{Line: line, chance: rand.New(rand.NewPCG(seed, 0))}
}

// Send puts a copy of a datagram into the pipe.
func (p *Pipe) Send(now time.Duration, datagram []byte) {
	if p.chance.Float64() < p.Line.Loss {
		return
	}
	if speed := p.Line.BytesPerSecond; speed > 0 {
		p.freeAt = max(p.freeAt, now) + time.Duration(len(datagram))*time.Second/time.Duration(speed)
		now = p.freeAt
	}
	p.enqueue(now, datagram)
	if p.chance.Float64() < p.Line.Duplication {
		p.enqueue(now, datagram)
	}
}

func (p *Pipe) enqueue(now time.Duration, datagram []byte) {
	if len(p.queue) == maxQueued {
		return
	}
	jitter := time.Duration(p.chance.Int64N(int64(2*p.Line.Jitter)+1)) - p.Line.Jitter
	arrives := now + max(0, p.Line.RTT/2+jitter)
	at := sort.Search(len(p.queue), func(i int) bool { return p.queue[i].arrives > arrives })
	p.queue = slices.Insert(p.queue, at, parcel{arrives, bytes.Clone(datagram)})
}

// Next returns when the next datagram arrives, if the pipe holds one.
func (p *Pipe) Next() (at time.Duration, held bool) {
	if len(p.queue) == 0 {
		return 0, false
	}
	return p.queue[0].arrives, true
}

// Deliver hands each datagram that has arrived by now to receive, in order.
func (p *Pipe) Deliver(now time.Duration, receive func(arrived time.Duration, datagram []byte)) {
	for len(p.queue) > 0 && p.queue[0].arrives <= now {
		first := p.queue[0]
		p.queue = slices.Delete(p.queue, 0, 1)
		receive(first.arrives, first.data)
	}
}
