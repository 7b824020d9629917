package netcode

import (
	"crypto/cipher"
	"encoding/binary"

	"github.com/flynn/noise"
	"golang.org/x/crypto/chacha20poly1305"
)

const (
	dataHeaderSize = prefixSize + 2
	minDataSize    = dataHeaderSize + minAckSize + tagSize
	maxPlaintext   = MaxDatagram - dataHeaderSize - tagSize
)

// trafficKey seals or opens one direction's packets, under explicit counters.
// A counter has 64 bits and never wraps; its low 16 travel in the packet.
type trafficKey struct {
	aead  cipher.AEAD
	nonce [chacha20poly1305.NonceSize]byte
}

func newTrafficKey(state *noise.CipherState) trafficKey {
	key := state.UnsafeKey()
	return trafficKey{aead: must(chacha20poly1305.New(key[:]))}
}

// seal appends a whole data packet to an empty dst.
func (k *trafficKey) seal(dst []byte, link uint8, counter uint64, plaintext []byte) []byte {
	dst = binary.BigEndian.AppendUint16(append(dst, kindData, link), uint16(counter))
	binary.LittleEndian.PutUint64(k.nonce[4:], counter)
	return k.aead.Seal(dst, k.nonce[:], plaintext, dst)
}

// open appends a packet's plaintext to dst. near is the newest counter so far.
func (k *trafficKey) open(dst, packet []byte, near uint64) (counter uint64, plaintext []byte, authentic bool) {
	counter = widen(binary.BigEndian.Uint16(packet[prefixSize:]), near)
	binary.LittleEndian.PutUint64(k.nonce[4:], counter)
	plaintext, err := k.aead.Open(dst, k.nonce[:], packet[dataHeaderSize:], packet[:dataHeaderSize])
	return counter, plaintext, err == nil
}

// widen returns the counter nearest to near whose low 16 bits are low.
func widen(low uint16, near uint64) uint64 {
	offset := int64(int16(low - uint16(near)))
	if offset < 0 && uint64(-offset) > near {
		return uint64(low)
	}
	return near + uint64(offset)
}
