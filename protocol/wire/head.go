package wire

import "github.com/vmihailenco/msgpack/v5/msgpcode"

// family groups the msgpack type codes that are read the same way.
type family uint8

const (
	familyOther family = iota // nil, a boolean or a float
	familyFixedInt
	familyUnsigned
	familySigned
	familyString
	familyBinary
	familyArray
	familyMap
)

// head is the start of a msgpack value.
type head struct {
	family family
	// size counts the values in an array or map (keys included), and otherwise
	// the bytes that follow the head.
	size uint64
}

// readHead reads a value's type and length, and checks that at least size
// bytes remain: no value is shorter than a byte.
func readHead(data []byte) (head, []byte, error) {
	if len(data) == 0 {
		return head{}, nil, malformed("cut short")
	}
	code, data := data[0], data[1:]
	if msgpcode.IsFixedNum(code) {
		return head{family: familyFixedInt}, data, nil
	}
	var h head
	width := 0 // of the length that follows the code
	switch {
	case msgpcode.IsFixedArray(code):
		h = head{familyArray, uint64(code & msgpcode.FixedArrayMask)}
	case msgpcode.IsFixedMap(code):
		h = head{familyMap, uint64(code & msgpcode.FixedMapMask)}
	case msgpcode.IsFixedString(code):
		h = head{familyString, uint64(code & msgpcode.FixedStrMask)}
	case code == msgpcode.Nil, code == msgpcode.False, code == msgpcode.True:
	case code == msgpcode.Float, code == msgpcode.Double:
		h.size = 4 << (code - msgpcode.Float)
	case code >= msgpcode.Uint8 && code <= msgpcode.Uint64:
		h = head{familyUnsigned, 1 << (code - msgpcode.Uint8)}
	case code >= msgpcode.Int8 && code <= msgpcode.Int64:
		h = head{familySigned, 1 << (code - msgpcode.Int8)}
	case code >= msgpcode.Str8 && code <= msgpcode.Str32:
		h.family, width = familyString, 1<<(code-msgpcode.Str8)
	case code >= msgpcode.Bin8 && code <= msgpcode.Bin32:
		h.family, width = familyBinary, 1<<(code-msgpcode.Bin8)
	case code == msgpcode.Array16, code == msgpcode.Array32:
		h.family, width = familyArray, 2<<(code-msgpcode.Array16)
	case code == msgpcode.Map16, code == msgpcode.Map32:
		h.family, width = familyMap, 2<<(code-msgpcode.Map16)
	default:
		return head{}, nil, malformed("type 0x%02x is not allowed", code)
	}
	if len(data) < width {
		return head{}, nil, malformed("cut short")
	}
	if width > 0 {
		h.size, data = bigEndian(data[:width]), data[width:]
	}
	if h.family == familyMap {
		h.size *= 2
	}
	if h.size > uint64(len(data)) {
		return head{}, nil, malformed("a length of %d is declared, and %d bytes remain", h.size, len(data))
	}
	return h, data, nil
}

func bigEndian(data []byte) uint64 {
	var n uint64
	for _, b := range data {
		n = n<<8 | uint64(b)
	}
	return n
}
