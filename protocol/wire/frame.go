package wire

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

const frameHeaderSize = 4

// ErrFrameTooLarge is wrapped by the error for a frame past the reader's limit.
var ErrFrameTooLarge = errors.New("frame too large")

// WriteFrame writes payload behind its length, a big-endian 32-bit number, in
// one call to w.
func WriteFrame(w io.Writer, payload []byte) error {
	frame := make([]byte, 0, frameHeaderSize+len(payload))
	frame = binary.BigEndian.AppendUint32(frame, uint32(len(payload)))
	_, err := w.Write(append(frame, payload...))
	return err
}

// ReadFrame reads one frame of at most limit bytes. It returns io.EOF only at
// the boundary between frames. Memory grows with the bytes that arrive, not
// with the length that the peer declares.
func ReadFrame(r io.Reader, limit int) ([]byte, error) {
	var header [frameHeaderSize]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return nil, err
	}
	size := int64(binary.BigEndian.Uint32(header[:]))
	if size > int64(limit) {
		return nil, fmt.Errorf("%w: %d bytes, and the limit is %d", ErrFrameTooLarge, size, limit)
	}
	var payload bytes.Buffer
	if _, err := io.CopyN(&payload, r, size); err != nil {
		if errors.Is(err, io.EOF) {
			return nil, io.ErrUnexpectedEOF
		}
		return nil, err
	}
	return payload.Bytes(), nil
}
