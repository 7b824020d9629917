package netcode

import "encoding/binary"

// A packet's plaintext is an ack and then frames, each starting with its type.
const (
	framePing = iota + 1
	frameChallenge
	frameResponse
	frameClose
	frameStreamAck
	framePiece     // of a reliable message, with more to follow
	frameLastPiece // which ends one
	frameMessage
	frameLastMessage // which runs to the end of the packet, so needs no length
	frameFragment    // of an unreliable message
	frameTransfer    // a fragment that is resent until acknowledged
)

const (
	// ackBits is how many packets before the newest an ack reports on.
	ackBits = 28
	// maxAckDelayMs says only that an ack was held too long to time.
	maxAckDelayMs = 1<<14 - 1
	minAckSize    = 4
	tokenSize     = 8
)

// ack starts every packet.
type ack struct {
	newest  uint16 // the low bits of the newest counter received
	delayMs uint64 // since it was received
	missing uint32
}

func (a ack) appendTo(dst []byte) []byte {
	dst = binary.BigEndian.AppendUint16(dst, a.newest)
	dst = binary.AppendUvarint(dst, a.delayMs)
	return binary.AppendUvarint(dst, uint64(a.missing))
}

// frame holds any frame. Its type says which fields are in use.
type frame struct {
	kind byte
	// number is a reason, a piece's place in the stream, or a message's id.
	number       uint64
	index, count uint64
	data         []byte
}

func (f frame) appendTo(dst []byte) []byte {
	dst = append(dst, f.kind)
	switch f.kind {
	case frameClose, frameStreamAck:
		return binary.AppendUvarint(dst, f.number)
	case framePiece, frameLastPiece:
		dst = binary.AppendUvarint(dst, f.number)
		dst = binary.AppendUvarint(dst, uint64(len(f.data)))
	case frameMessage:
		dst = binary.AppendUvarint(dst, uint64(len(f.data)))
	case frameFragment, frameTransfer:
		for _, n := range [...]uint64{f.number, f.index, f.count, uint64(len(f.data))} {
			dst = binary.AppendUvarint(dst, n)
		}
	}
	return append(dst, f.data...)
}

// parsePacket appends a plaintext's frames, which share its memory, to frames.
func parsePacket(plaintext []byte, frames []frame) (ack, []frame, bool) {
	const maxNumber = 1 << 62
	in := cursor{data: plaintext}
	var a ack
	if low := in.take(2); !in.failed {
		a.newest = binary.BigEndian.Uint16(low)
	}
	a.delayMs = in.number(maxAckDelayMs)
	a.missing = uint32(in.number(1<<ackBits - 1))
	for len(in.data) > 0 && !in.failed {
		f := frame{kind: in.take(1)[0]}
		switch f.kind {
		case framePing:
		case frameChallenge, frameResponse:
			f.data = in.take(tokenSize)
		case frameClose:
			f.number = in.number(255)
			in.require(f.number != handshakeAgain)
		case frameStreamAck:
			f.number = in.number(maxNumber)
		case framePiece, frameLastPiece:
			f.number = in.number(maxNumber)
			f.data = in.take(in.number(pieceSize))
		case frameMessage:
			f.data = in.take(in.number(FragmentSize))
		case frameLastMessage:
			f.data = in.take(uint64(len(in.data)))
		case frameFragment, frameTransfer:
			most := uint64(MaxUnreliable / FragmentSize)
			if f.kind == frameTransfer {
				most = MaxTransfer / FragmentSize
			}
			f.number, f.index, f.count = in.number(maxNumber), in.number(most), in.number(most)
			f.data = in.take(in.number(FragmentSize))
			in.require(f.number > 0 && f.index < f.count && (len(f.data) == FragmentSize || f.index == f.count-1))
		default:
			in.failed = true
		}
		frames = append(frames, f)
	}
	return a, frames, !in.failed
}

// cursor reads a plaintext, and remembers whether anything was wrong with it.
type cursor struct {
	data   []byte
	failed bool
}

func (c *cursor) require(ok bool) bool {
	c.failed = c.failed || !ok
	return !c.failed
}

func (c *cursor) take(n uint64) (taken []byte) {
	if c.require(n <= uint64(len(c.data))) {
		taken, c.data = c.data[:n], c.data[n:]
	}
	return taken
}

func (c *cursor) number(most uint64) uint64 {
	n, size := binary.Uvarint(c.data)
	if !c.require(size > 0 && n <= most) {
		return 0
	}
	c.data = c.data[size:]
	return n
}
