package netcode

import (
	"bytes"
	"encoding/binary"
)

// A probe is padded so that its reply, which anyone can cause, is smaller.
const (
	probeReplySize = prefixSize + 8
	probeSize      = 24
)

// Probe returns a datagram that any room answers, to show that its port is open.
func Probe(nonce uint64) []byte {
	probe := make([]byte, probeSize)
	probe[0] = kindProbe
	binary.BigEndian.PutUint64(probe[prefixSize:], nonce)
	return probe
}

// AnswerProbe returns the reply to a datagram, if it is a probe.
func AnswerProbe(datagram []byte) (reply []byte, isProbe bool) {
	if len(datagram) != probeSize || datagram[0] != kindProbe {
		return nil, false
	}
	return append([]byte{kindProbeReply, 0}, datagram[prefixSize:probeReplySize]...), true
}

// IsProbeReply reports whether a datagram answers the probe with this nonce.
func IsProbeReply(datagram []byte, nonce uint64) bool {
	reply, _ := AnswerProbe(Probe(nonce))
	return bytes.Equal(datagram, reply)
}
