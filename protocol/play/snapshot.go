package play

import (
	"fmt"
	"math"

	"github.com/sortie/sortie/protocol/wire"
)

// Limits of a [Snapshot].
const (
	// maxStep is the highest step number in any message.
	maxStep = math.MaxInt32
	// BaselineWindow is how many snapshots a client keeps: a baseline is always
	// fewer than this many before the snapshot that builds on it.
	BaselineWindow = 128
	// MaxEdits is the most integers in a snapshot's edits.
	MaxEdits = 1 << 19
	// maxEditBytes is the most bytes that they take before compression.
	maxEditBytes = 1 << 21
	// MaxEarlyMs bounds the report on a client's inputs, either way.
	MaxEarlyMs = 30000

	// compressFrom is the size below which edits never shrink enough to matter.
	compressFrom = 256
	// maxElements leaves room in an array for later versions' additions.
	maxElements = 64
)

// Snapshot is a seat's view at one step, as edits to an earlier view.
type Snapshot struct {
	// Number counts this connection's snapshots, from 1.
	Number uint64
	// Baseline is the number of the snapshot that the edits apply to, or 0 for
	// an empty view.
	Baseline    uint64
	Match, Step uint32
	// Edits is a value from [AppendEdits]. [ParseSnapshot] returns them apart.
	Edits []byte
	// Timed says that the next two fields are set.
	Timed bool
	// The message whose newest input was for InputStep arrived EarlyMs before
	// that step's time, or after it if EarlyMs is negative.
	InputStep uint32
	EarlyMs   int32
}

// AppendEdits appends the msgpack value for a list of edits: an array or, if
// that is smaller, a bin that holds the array compressed. A room encodes it
// once for all the seats that share it.
func AppendEdits(dst []byte, edits []int32) []byte {
	start := len(dst)
	dst = wire.AppendArray(dst, len(edits))
	for _, n := range edits {
		dst = wire.AppendInt(dst, int64(n))
	}
	const maxBinHead = 5
	end := len(dst)
	if end-start < compressFrom {
		return dst
	}
	dst, smaller := wire.Compress(dst, dst[start:end])
	if !smaller || len(dst)-end+maxBinHead >= end-start {
		return dst[:end]
	}
	return wire.AppendBinary(dst[:start], dst[end:])
}

// AppendTo appends the message to dst.
func (s Snapshot) AppendTo(dst []byte) []byte {
	elements, back := 5, uint64(0)
	if s.Timed {
		elements = 7
	}
	if s.Baseline != 0 {
		back = s.Number - s.Baseline
	}
	dst = wire.AppendArray(append(dst, byte(KindSnapshot)), elements)
	for _, n := range [...]int64{int64(s.Number), int64(back), int64(s.Match), int64(s.Step)} {
		dst = wire.AppendInt(dst, n)
	}
	dst = append(dst, s.Edits...)
	if s.Timed {
		dst = wire.AppendInt(dst, int64(s.InputStep)-int64(s.Step))
		dst = wire.AppendInt(dst, int64(s.EarlyMs))
	}
	return dst
}

// ParseSnapshot reads a message of KindSnapshot, and appends its edits to edits.
func ParseSnapshot(message []byte, edits []int32) (Snapshot, []int32, error) {
	r := wire.NewReader(body(message))
	elements := r.Array(5, maxElements)
	var s Snapshot
	s.Number = uint64(r.Int(1, math.MaxInt64-1))
	if back := r.Int(0, min(int64(s.Number), BaselineWindow)-1); back > 0 {
		s.Baseline = s.Number - uint64(back)
	}
	s.Match, s.Step = uint32(r.Int(1, math.MaxInt32)), uint32(r.Int(0, maxStep))
	edits, err := readEdits(&r, edits)
	if err != nil {
		return Snapshot{}, edits, fmt.Errorf("snapshot: %w", err)
	}
	if s.Timed = elements >= 7; s.Timed {
		step := int64(s.Step)
		s.InputStep = uint32(step + r.Int(-step, maxStep-step))
		s.EarlyMs = int32(r.Int(-MaxEarlyMs, MaxEarlyMs))
	}
	if r.Err() != nil {
		return Snapshot{}, edits, fmt.Errorf("snapshot: %w", r.Err())
	}
	return s, edits, nil
}

// ParseEdits reads a value from [AppendEdits] on its own, and appends to edits.
func ParseEdits(value []byte, edits []int32) ([]int32, error) {
	r := wire.NewReader(value)
	return readEdits(&r, edits)
}

func readEdits(r *wire.Reader, edits []int32) ([]int32, error) {
	if packed, compressed := r.Binary(); compressed {
		array, err := wire.Decompress(nil, packed, maxEditBytes)
		if err != nil {
			return edits, err
		}
		inner := wire.NewReader(array)
		r = &inner
	}
	for range r.Array(0, MaxEdits) {
		edits = append(edits, int32(r.Int(math.MinInt32, math.MaxInt32)))
	}
	return edits, r.Err()
}

// body returns what follows a message's kind.
func body(message []byte) []byte { return message[min(1, len(message)):] }
