package link

import (
	"encoding/binary"
	"io"
	"net"
	"os"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/sortie/sortie/protocol/lobby"
)

const (
	// maxStreams are open at once: requests, events and two downloads.
	maxStreams     = 4
	maxDataFrame   = 64 << 10
	bytesPerSecond = 64 << 10
	byteBurst      = 256 << 10
	pingsPerSecond = 5
	pingBurst      = 32
)

// The parts of a yamux header that the guard reads: version, type, 16 bits of
// flags, 32 of stream id and 32 of length.
const (
	headerSize       = 12
	typeData         = 0
	typeWindowUpdate = 1
	typePing         = 2
	typeGoAway       = 3
	flagSYN          = 1
)

// guard sits beneath yamux, which has no limits of its own: it buffers for any
// number of streams, and starts a goroutine for each ping. The guard follows
// the frame headers, and lets nothing through from the first that passes a limit.
type guard struct {
	net.Conn
	idle         time.Duration
	refuse       func(*lobby.Error)
	bytes, pings *rate.Limiter

	header  [headerSize]byte
	filled  int          // bytes of header that have arrived
	body    int          // bytes of a data frame that have not
	streams atomic.Int32 // open now
	tripped bool
}

func newGuard(conn net.Conn, idle time.Duration, refuse func(*lobby.Error)) *guard {
	return &guard{
		Conn: conn, idle: idle, refuse: refuse,
		bytes: rate.NewLimiter(bytesPerSecond, byteBurst), pings: rate.NewLimiter(pingsPerSecond, pingBurst),
	}
}

func (g *guard) Read(p []byte) (int, error) {
	if g.tripped {
		// An error now would make yamux close before the reason is written.
		_, _ = io.Copy(io.Discard, g.Conn)
		return 0, io.EOF
	}
	if err := g.SetReadDeadline(time.Now().Add(g.idle)); err != nil {
		return 0, err
	}
	n, err := g.Conn.Read(p[:min(len(p), maxDataFrame)])
	n, fault := g.scan(p[:n])
	if os.IsTimeout(err) {
		fault = lobby.Errorf(lobby.CodeTimeout, "the client has sent nothing for %v", g.idle)
		_ = g.SetReadDeadline(time.Time{})
	}
	if fault != nil {
		g.tripped = true
		g.refuse(fault)
		return n, nil
	}
	return n, err
}

// scan returns how much of data may pass, and why the rest may not.
func (g *guard) scan(data []byte) (int, *lobby.Error) {
	if !g.bytes.AllowN(time.Now(), len(data)) {
		return 0, lobby.Errorf(lobby.CodeTooFast, "the client sent more than %d bytes a second", bytesPerSecond)
	}
	for at := 0; at < len(data); {
		if g.body > 0 {
			skipped := min(g.body, len(data)-at)
			g.body, at = g.body-skipped, at+skipped
			continue
		}
		copied := copy(g.header[g.filled:], data[at:])
		if g.filled += copied; g.filled == headerSize {
			g.filled = 0
			if fault := g.checkHeader(); fault != nil {
				return at, fault
			}
		}
		at += copied
	}
	return len(data), nil
}

func (g *guard) checkHeader() *lobby.Error {
	version, kind := g.header[0], g.header[1]
	syn := binary.BigEndian.Uint16(g.header[2:])&flagSYN != 0
	length := binary.BigEndian.Uint32(g.header[8:])
	if syn && (kind == typeData || kind == typeWindowUpdate) {
		g.streams.Add(1)
	}
	switch {
	case version != 0 || kind > typeGoAway:
		return lobby.Errorf(lobby.CodeMalformed, "a yamux header has version %d and type %d", version, kind)
	case g.streams.Load() > maxStreams:
		return lobby.Errorf(lobby.CodeTooManyStreams, "a connection may have %d streams open", maxStreams)
	case kind == typePing && !g.pings.Allow():
		return lobby.Errorf(lobby.CodeTooFast, "the client sent more than %d pings a second", pingsPerSecond)
	case kind == typeData && length > maxDataFrame:
		return lobby.Errorf(lobby.CodeTooLarge, "a yamux frame has %d bytes, and the limit is %d", length, maxDataFrame)
	case kind == typeData:
		g.body = int(length)
	}
	return nil
}
