package wire

import (
	"encoding/binary"
	"math"

	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

// AppendInt appends n as the shortest msgpack integer. With the other Append
// functions and Reader it serves the messages that are sent many times a
// second, where reflection would cost time and allocations.
func AppendInt(dst []byte, n int64) []byte {
	switch {
	case n >= -32 && n <= math.MaxInt8:
		return append(dst, byte(n))
	case n >= 0 && n <= math.MaxUint8:
		return append(dst, msgpcode.Uint8, byte(n))
	case n >= 0 && n <= math.MaxUint16:
		return binary.BigEndian.AppendUint16(append(dst, msgpcode.Uint16), uint16(n))
	case n >= 0 && n <= math.MaxUint32:
		return binary.BigEndian.AppendUint32(append(dst, msgpcode.Uint32), uint32(n))
	case n >= 0:
		return binary.BigEndian.AppendUint64(append(dst, msgpcode.Uint64), uint64(n))
	case n >= math.MinInt8:
		return append(dst, msgpcode.Int8, byte(n))
	case n >= math.MinInt16:
		return binary.BigEndian.AppendUint16(append(dst, msgpcode.Int16), uint16(n))
	case n >= math.MinInt32:
		return binary.BigEndian.AppendUint32(append(dst, msgpcode.Int32), uint32(n))
	default:
		return binary.BigEndian.AppendUint64(append(dst, msgpcode.Int64), uint64(n))
	}
}

// AppendArray appends the head of an array of n values.
func AppendArray(dst []byte, n int) []byte {
	switch {
	case n <= int(msgpcode.FixedArrayMask):
		return append(dst, msgpcode.FixedArrayLow|byte(n))
	case n <= math.MaxUint16:
		return binary.BigEndian.AppendUint16(append(dst, msgpcode.Array16), uint16(n))
	default:
		return binary.BigEndian.AppendUint32(append(dst, msgpcode.Array32), uint32(n))
	}
}

// AppendString appends text as a msgpack str.
func AppendString(dst []byte, text string) []byte {
	switch n := len(text); {
	case n <= int(msgpcode.FixedStrMask):
		dst = append(dst, msgpcode.FixedStrLow|byte(n))
	case n <= math.MaxUint8:
		dst = append(dst, msgpcode.Str8, byte(n))
	case n <= math.MaxUint16:
		dst = binary.BigEndian.AppendUint16(append(dst, msgpcode.Str16), uint16(n))
	default:
		dst = binary.BigEndian.AppendUint32(append(dst, msgpcode.Str32), uint32(n))
	}
	return append(dst, text...)
}

// AppendBinary appends data as a msgpack bin.
func AppendBinary(dst, data []byte) []byte {
	switch n := len(data); {
	case n <= math.MaxUint8:
		dst = append(dst, msgpcode.Bin8, byte(n))
	case n <= math.MaxUint16:
		dst = binary.BigEndian.AppendUint16(append(dst, msgpcode.Bin16), uint16(n))
	default:
		dst = binary.BigEndian.AppendUint32(append(dst, msgpcode.Bin32), uint32(n))
	}
	return append(dst, data...)
}

// Reader reads the values of a guarded message in order. After its first error
// every read returns zero, so a caller checks Err once, at the end.
type Reader struct {
	data []byte
	err  error
}

// NewReader guards data and returns a reader of it.
func NewReader(data []byte) Reader {
	return Reader{data: data, err: guard(data)}
}

// Err returns the first error.
func (r *Reader) Err() error { return r.err }

// Array reads the head of an array of least to most values, and returns how
// many it has. Nil stands for an empty one.
func (r *Reader) Array(least, most int) int {
	h, rest := r.peek()
	switch {
	case r.err != nil:
		return 0
	case h.family != familyArray && r.data[0] != msgpcode.Nil:
		r.err = malformed("an array is missing")
		return 0
	case h.size < uint64(least) || h.size > uint64(most):
		r.err = malformed("an array has %d values, not %d to %d", h.size, least, most)
		return 0
	}
	r.data = rest
	return int(h.size)
}

// Int reads an integer from least to most.
func (r *Reader) Int(least, most int64) int64 {
	h, rest := r.peek()
	if r.err != nil {
		return 0
	}
	var n int64
	switch h.family {
	case familyFixedInt:
		n = int64(int8(r.data[0]))
	case familyUnsigned:
		n = int64(min(bigEndian(rest[:h.size]), math.MaxInt64))
	case familySigned:
		spare := 64 - 8*h.size
		n = int64(bigEndian(rest[:h.size])) << spare >> spare
	default:
		r.err = malformed("an integer is missing")
		return 0
	}
	if n < least || n > most {
		r.err = malformed("%d is not from %d to %d", n, least, most)
		return 0
	}
	r.data = rest[h.size:]
	return n
}

// Binary reads a bin if one comes next, and otherwise reads nothing. The
// result shares the message's memory.
func (r *Reader) Binary() (data []byte, found bool) {
	h, rest := r.peek()
	if r.err != nil || h.family != familyBinary {
		return nil, false
	}
	r.data = rest[h.size:]
	return rest[:h.size], true
}

func (r *Reader) peek() (h head, rest []byte) {
	if r.err == nil {
		h, rest, r.err = readHead(r.data)
	}
	return h, rest
}
