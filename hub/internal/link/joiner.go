package link

import (
	"encoding/binary"
	"io"
	"slices"
)

// joiner sits beneath yamux, which writes a data frame's header and its body apart.
// Each would be a TLS record, a packet and a wake-up of the client.
type joiner struct {
	io.ReadWriteCloser
	header  [headerSize]byte
	holding bool // header waits for its body
}

func (j *joiner) Write(p []byte) (int, error) {
	if j.holding {
		j.holding = false
		n, err := j.ReadWriteCloser.Write(slices.Concat(j.header[:], p))
		return max(n-headerSize, 0), err
	}
	if j.holding = len(p) == headerSize && p[1] == typeData && binary.BigEndian.Uint32(p[8:]) > 0; j.holding {
		return copy(j.header[:], p), nil
	}
	return j.ReadWriteCloser.Write(p)
}
