// Package reel is the layout of a replay file, which rooms write and package
// replay reads. A file is records, each a varint length and a body whose first
// byte says what it is. docs/replays.md describes them.
package reel

import "encoding/binary"

// The kinds of record, beside the roster and event messages of the room link.
const (
	// KindTake starts the file, and each stretch that a restored room added.
	KindTake = 'S'
	// KindKey and KindDelta are frames: a varint step, and edits to an empty view
	// or to the frame before.
	KindKey   = 'K'
	KindDelta = 'D'
)

// A take's body is Magic and one byte for the Version.
const (
	Magic   = "SORTIE replay"
	Version = 1
)

// AppendTake appends the record that starts a take.
func AppendTake(dst []byte) []byte { return AppendMessage(dst, append([]byte(Magic), Version)) }

// AppendMessage appends a record with the given body.
func AppendMessage(dst, body []byte) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(body))), body...)
}

// AppendFrame appends a frame, given the msgpack value of its edits.
func AppendFrame(dst []byte, key bool, step uint32, edits []byte) []byte {
	head := append(make([]byte, 0, 1+binary.MaxVarintLen32), KindDelta)
	if key {
		head[0] = KindKey
	}
	head = binary.AppendUvarint(head, uint64(step))
	dst = binary.AppendUvarint(dst, uint64(len(head)+len(edits)))
	return append(append(dst, head...), edits...)
}

// Next splits the first record's body, which is never empty, off a file.
func Next(data []byte) (body, rest []byte, whole bool) {
	size, n := binary.Uvarint(data)
	if n <= 0 || size == 0 || size > uint64(len(data)-n) {
		return nil, data, false
	}
	return data[n : n+int(size)], data[n+int(size):], true
}
