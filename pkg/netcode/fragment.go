package netcode

import "slices"

// fragmentCount returns how many fragments carry a message.
func fragmentCount(message []byte) int {
	return max(1, (len(message)+FragmentSize-1)/FragmentSize)
}

// fragmentOf returns one fragment of a message, as a frame of the given type.
func fragmentOf(kind byte, id uint64, message []byte, index int) frame {
	start := index * FragmentSize
	return frame{
		kind: kind, number: id, index: uint64(index), count: uint64(fragmentCount(message)),
		data: message[start:min(start+FragmentSize, len(message))],
	}
}

// assembly puts one message together. A fragment of a newer message replaces
// it, so its memory is bounded by the largest message.
type assembly struct {
	id      uint64
	have    []bool
	lacking int
	size    int
	data    []byte
}

// add takes a parsed fragment, and returns the message that it completes. That
// is valid until the next call.
func (a *assembly) add(f frame) (message []byte, complete bool) {
	if count := int(f.count); f.number > a.id {
		a.id, a.lacking = f.number, count
		a.have = append(a.have[:0], make([]bool, count)...)
		a.data = slices.Grow(a.data[:0], count*FragmentSize)[:count*FragmentSize]
	}
	if f.number < a.id || int(f.count) != len(a.have) || a.have[f.index] {
		return nil, false
	}
	start := int(f.index) * FragmentSize
	copy(a.data[start:], f.data)
	if f.index == f.count-1 {
		a.size = start + len(f.data)
	}
	a.have[f.index] = true
	if a.lacking--; a.lacking > 0 {
		return nil, false
	}
	return a.data[:a.size], true
}
