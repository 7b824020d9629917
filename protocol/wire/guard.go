// Package wire holds what both links share: guarded msgpack, frames, LZ4
// blocks and the rules for users' text. A peer's bytes reach a decoder only
// through this package.
package wire

import (
	"errors"
	"fmt"
	"unicode/utf8"
)

// maxDepth is how deeply arrays and maps may nest in a message.
const maxDepth = 16

// ErrMalformed is wrapped by every error about a message's encoding.
var ErrMalformed = errors.New("malformed message")

// guard checks that data is exactly one msgpack value that is safe to decode:
// every declared length is really there, nesting is at most maxDepth, strings
// are UTF-8, and there is no extension type. The msgpack library allocates what
// a length declares, so nine unchecked bytes could end the process.
func guard(data []byte) error {
	rest, err := skipValue(data)
	if err != nil {
		return err
	}
	if len(rest) > 0 {
		return malformed("%d bytes follow the value", len(rest))
	}
	return nil
}

// skipValue checks one value, without recursion, and returns what follows it.
func skipValue(data []byte) ([]byte, error) {
	// owed[d] counts the values that the container at depth d still needs.
	owed := [maxDepth + 1]uint64{1}
	for depth := 0; depth >= 0; {
		if owed[depth] == 0 {
			depth--
			continue
		}
		owed[depth]--
		h, rest, err := readHead(data)
		if err != nil {
			return nil, err
		}
		data = rest
		switch h.family {
		case familyArray, familyMap:
			if depth == maxDepth {
				return nil, malformed("nested deeper than %d", maxDepth)
			}
			depth++
			owed[depth] = h.size
		case familyString:
			if !utf8.Valid(data[:h.size]) {
				return nil, malformed("a string is not UTF-8")
			}
			data = data[h.size:]
		default:
			data = data[h.size:]
		}
	}
	return data, nil
}

func malformed(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrMalformed, fmt.Sprintf(format, args...))
}
