package room

import (
	"encoding/binary"
	"hash/crc32"
	"time"

	"github.com/sortie/sortie/protocol/wire"
)

// A journal record is its body's length and CRC-32C, both big-endian and of 4
// bytes, and the body: an 8-byte serial and operations. An operation is a byte
// for its kind, one for its place, a varint, and data behind a varint length.
const (
	recordHeadSize = 8
	serialSize     = 8
	// usualRecordBytes holds the operations of a tick that catches up.
	usualRecordBytes = 1 << 10
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// opKind says what an operation does. The numbers are stored: only add to them.
type opKind uint8

const (
	opAdmit     opKind = iota + 1 // data: an admission
	opRemove                      // number: a play.Reason
	opPresence                    // number: 1 if present
	opWait                        // number: nanoseconds of absence
	opTimeline                    // number: its id
	opRelease                     // number: pieces that the player has committed
	opRequest                     // number: where it ends in the stream; data: an acceptedRequest
	opInput                       // number: the buttons
	opSteps                       // number: how many
	opCountdown                   // number: the seconds left, or 0
	opStart                       // data: an acceptedRequest, for its match id and seed
	opStop
	opKinds
)

// op is one change to a room's state.
type op struct {
	kind   opKind
	seat   int
	number uint64
	data   []byte
}

// batch gathers the operations of the next record.
type batch struct {
	record []byte
}

func (b *batch) add(o op) {
	if len(b.record) == 0 {
		b.record = append(b.record, make([]byte, recordHeadSize+serialSize)...)
	}
	b.record = binary.AppendUvarint(append(b.record, byte(o.kind), byte(o.seat)), o.number)
	b.record = append(binary.AppendUvarint(b.record, uint64(len(o.data))), o.data...)
}

// commit journals the operations gathered so far, and only then applies them,
// by the same code that a replay runs.
func (r *Room) commit(now time.Duration) {
	record := r.batch.record
	if len(record) == 0 {
		return
	}
	r.batch.record = record[:0]
	body := record[recordHeadSize:]
	binary.BigEndian.PutUint64(body, r.state.Records)
	binary.BigEndian.PutUint32(record, uint32(len(body)))
	binary.BigEndian.PutUint32(record[4:], crc32.Checksum(body, castagnoli))
	r.host.Journal(record)
	if err := r.state.apply(body[serialSize:]); err != nil {
		panic(err) // the room wrote this record itself
	}
	r.syncLinks(now)
	r.record()
}

// nextRecord splits the first record off a journal, unless it is torn or damaged.
func nextRecord(journal []byte) (serial uint64, ops, rest []byte, whole bool) {
	if len(journal) < recordHeadSize {
		return 0, nil, nil, false
	}
	size, sum := uint64(binary.BigEndian.Uint32(journal)), binary.BigEndian.Uint32(journal[4:])
	journal = journal[recordHeadSize:]
	if size < serialSize || size > uint64(len(journal)) || crc32.Checksum(journal[:size], castagnoli) != sum {
		return 0, nil, nil, false
	}
	return binary.BigEndian.Uint64(journal), journal[serialSize:size], journal[size:], true
}

// nextOp splits the first operation off a record's.
func nextOp(ops []byte) (o op, rest []byte, ok bool) {
	if len(ops) < 2 {
		return op{}, nil, false
	}
	o.kind, o.seat, rest = opKind(ops[0]), int(ops[1]), ops[2:]
	number, n := binary.Uvarint(rest)
	if n <= 0 {
		return op{}, nil, false
	}
	size, m := binary.Uvarint(rest[n:])
	if m <= 0 || size > uint64(len(rest)-n-m) {
		return op{}, nil, false
	}
	rest = rest[n+m:]
	o.number, o.data = number, rest[:size]
	return o, rest[size:], o.kind >= opAdmit && o.kind < opKinds
}

// mustMarshal is for this package's own types, which always encode.
func mustMarshal(v any) []byte {
	data, err := wire.Marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}
