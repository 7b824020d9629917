package netcode

import (
	"crypto/hmac"
	"crypto/sha256"
)

// A reset is kind, link, reason, the last bytes of the datagram that it answers
// and a MAC. It is smaller than anything that it answers.
const (
	echoSize     = 8
	resetMACSize = 12
	resetBody    = prefixSize + 1 + echoSize
	resetSize    = resetBody + resetMACSize
	resetLabel   = "sortie reset 1"
)

// handshakeAgain is the reason in the reset of a room that has lost its keys.
const handshakeAgain = 0

// echo is the end of a datagram's authentication tag.
type echo [echoSize]byte

func echoOf(datagram []byte) echo { return echo(datagram[len(datagram)-echoSize:]) }

// Refuse returns the answer to a datagram, already passed by [Route], from a
// player whose seat has ended. It proves knowledge of their seat key and tells
// them the reason, which must not be 0.
func Refuse(key Key, datagram []byte, reason uint8) []byte {
	tail := echoOf(datagram)
	reset := append(make([]byte, 0, resetSize), kindReset, datagram[1], reason)
	reset = append(reset, tail[:]...)
	return append(reset, resetMAC(key, reset)...)
}

// openReset returns what an authentic reset says.
func openReset(key Key, datagram []byte) (reason uint8, answers echo, authentic bool) {
	if len(datagram) != resetSize || !hmac.Equal(datagram[resetBody:], resetMAC(key, datagram[:resetBody])) {
		return 0, echo{}, false
	}
	return datagram[prefixSize], echoOf(datagram[:resetBody]), true
}

func resetMAC(key Key, body []byte) []byte {
	mac := hmac.New(sha256.New, key[:])
	mac.Write([]byte(resetLabel))
	mac.Write(body)
	return mac.Sum(nil)[:resetMACSize]
}
