package netcode

import (
	"bytes"
	"fmt"
	"slices"
)

const (
	// MaxReliable is the largest message on a [Stream], in bytes.
	MaxReliable = 16 * pieceSize

	pieceSize = 1024
	// streamWindow is how many pieces may be sent past the last one committed.
	streamWindow = 128
	// maxSpare is how many released pieces' memory a stream keeps.
	maxSpare = 32
	// smallPiece holds an event.
	smallPiece = 48
)

// Stream is the lasting state of the reliable messages to and from one seat.
// Messages travel as numbered pieces. A stream outlives connections, and a room
// saves it: each new connection resends every piece that is still here. The
// zero value is a new stream.
type Stream struct {
	// Released counts the outgoing pieces that the other end has committed.
	Released uint64 `msgpack:"released"`
	// Queue holds the outgoing pieces after those.
	Queue []Piece `msgpack:"queue"`
	// Committed counts the incoming pieces whose messages have been acted on.
	// Only these are acknowledged for good.
	Committed uint64 `msgpack:"committed"`

	// spare holds the memory of released pieces, so a steady stream allocates none.
	spare [][]byte
}

// Piece is a part of a reliable message.
type Piece struct {
	Data []byte `msgpack:"data"`
	Last bool   `msgpack:"last"`
}

func (p Piece) frame(number uint64) frame {
	if p.Last {
		return frame{kind: frameLastPiece, number: number, data: p.Data}
	}
	return frame{kind: framePiece, number: number, data: p.Data}
}

// Write queues a copy of a message. It panics past MaxReliable. The caller
// bounds the queue, since it knows what to do with a peer who does not read.
func (s *Stream) Write(message []byte) {
	if len(message) > MaxReliable {
		panic(fmt.Sprintf("netcode: a reliable message of %d bytes passes the limit of %d", len(message), MaxReliable))
	}
	if s.spare == nil {
		s.reserve()
	}
	for last := false; !last; {
		var data []byte
		if n := len(s.spare) - 1; n >= 0 {
			data, s.spare = s.spare[n], s.spare[:n]
		}
		size := min(len(message), pieceSize)
		data, message, last = append(data, message[:size]...), message[size:], size == len(message)
		s.Queue = append(s.Queue, Piece{Data: data, Last: last})
	}
}

// reserve makes room for a burst of events, so that the first one costs no more
// than later ones.
func (s *Stream) reserve() {
	s.Queue, s.spare = slices.Grow(s.Queue, maxSpare), make([][]byte, 0, maxSpare)
	for piece := range slices.Chunk(make([]byte, maxSpare*smallPiece), smallPiece) {
		s.spare = append(s.spare, piece[:0])
	}
}

// Written counts all the pieces ever queued.
func (s *Stream) Written() uint64 { return s.Released + uint64(len(s.Queue)) }

// Release forgets the outgoing pieces before the given count.
func (s *Stream) Release(count uint64) {
	if count = min(count, s.Written()); count > s.Released {
		released := int(count - s.Released)
		for _, piece := range s.Queue[:min(released, maxSpare-len(s.spare))] {
			s.spare = append(s.spare, piece.Data[:0])
		}
		s.Queue = slices.Delete(s.Queue, 0, released)
		s.Released = count
	}
}

// inbox puts one connection's incoming pieces in order.
type inbox struct {
	// next is the first piece of the first message not yet read.
	next   uint64
	pieces map[uint64]Piece
}

func (b *inbox) add(f frame) {
	if _, held := b.pieces[f.number]; held || f.number < b.next {
		return
	}
	if b.pieces == nil {
		b.pieces = make(map[uint64]Piece)
	}
	b.pieces[f.number] = Piece{Data: bytes.Clone(f.data), Last: f.kind == frameLastPiece}
}

// read takes the next message, if all its pieces are here. A message that runs
// past MaxReliable is never complete, which stalls only its sender's stream.
func (b *inbox) read() (message []byte, complete bool) {
	for count := uint64(1); count <= MaxReliable/pieceSize; count++ {
		piece, held := b.pieces[b.next+count-1]
		if !held {
			break
		}
		if !piece.Last {
			continue
		}
		for range count {
			message = append(message, b.pieces[b.next].Data...)
			delete(b.pieces, b.next)
			b.next++
		}
		return message, true
	}
	return nil, false
}
