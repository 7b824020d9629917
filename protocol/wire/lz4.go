package wire

import (
	"encoding/binary"
	"slices"
	"sync"

	"github.com/pierrec/lz4/v4"
)

// compressor is the process's one table, of 136 KiB. The library's own pool would
// make a new one after every other garbage collection.
var compressor struct {
	sync.Mutex
	lz4.Compressor
}

// Compress appends to dst the length of data, as a varint, and its LZ4 block.
// If that would be no smaller than data, it returns dst as it was, and false.
func Compress(dst, data []byte) ([]byte, bool) {
	out := binary.AppendUvarint(dst, uint64(len(data)))
	bound := lz4.CompressBlockBound(len(data))
	out = slices.Grow(out, bound)
	compressor.Lock()
	n, err := compressor.CompressBlock(data, out[len(out):len(out)+bound])
	compressor.Unlock()
	if err != nil || n == 0 || len(out)+n-len(dst) >= len(data) {
		return out[:len(dst)], false
	}
	return out[:len(out)+n], true
}

// Decompress appends to dst the at most limit bytes that Compress packed. LZ4
// notices little corruption, so packed must have been authenticated.
func Decompress(dst, packed []byte, limit int) ([]byte, error) {
	size, n := binary.Uvarint(packed)
	// Compress packs nothing empty, and the library's assembly faults on a nil buffer.
	if n <= 0 || size == 0 || size > uint64(limit) {
		return nil, malformed("an LZ4 block's size is missing, 0 or over %d", limit)
	}
	start, end := len(dst), len(dst)+int(size)
	dst = slices.Grow(dst, int(size))[:end]
	if got, err := lz4.UncompressBlock(packed[n:], dst[start:end:end]); err != nil || got != int(size) {
		return nil, malformed("an LZ4 block does not hold the %d bytes that it declares", size)
	}
	return dst, nil
}
