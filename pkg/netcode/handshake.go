package netcode

import (
	"encoding/binary"
	"fmt"
	"io"

	"github.com/flynn/noise"
)

const (
	prologue      = "sortie room link 1"
	ephemeralSize = 32
	// A hello's payload is its attempt number, a length, and a greeting padded
	// so that the hello is never smaller than its welcome.
	attemptSize   = 4
	greetingStart = attemptSize + 1
	minHelloSize  = prefixSize + ephemeralSize + greetingStart + MaxGreeting + tagSize
)

// MaxGreeting is the most bytes that either side may put in a handshake.
const MaxGreeting = 96

// newHandshake starts Noise_NNpsk0_25519_ChaChaPoly_SHA256.
func newHandshake(link uint8, key Key, random io.Reader, initiator bool) *noise.HandshakeState {
	suite := noise.NewCipherSuite(new(ephemeral), noise.CipherChaChaPoly, noise.HashSHA256)
	return must(noise.NewHandshakeState(noise.Config{
		CipherSuite: suite, Pattern: noise.HandshakeNN, Initiator: initiator, Random: random,
		Prologue: append([]byte(prologue), link), PresharedKey: key[:], PresharedKeyPlacement: 0,
	}))
}

func helloPayload(attempt uint32, greeting []byte) []byte {
	payload := make([]byte, greetingStart+MaxGreeting)
	binary.BigEndian.PutUint32(payload, attempt)
	payload[attemptSize] = byte(len(greeting))
	copy(payload[greetingStart:greetingStart+len(greeting)], greeting)
	return payload
}

// parseHelloPayload takes the payload of a hello of at least minHelloSize.
func parseHelloPayload(payload []byte) (attempt uint32, greeting []byte, ok bool) {
	end := greetingStart + int(payload[attemptSize])
	if end > len(payload) {
		return 0, nil, false
	}
	return binary.BigEndian.Uint32(payload), payload[greetingStart:end], true
}

// must is for failures that no peer can cause: a key of the wrong size, or a
// broken source of randomness.
func must[T any](value T, err error) T {
	if err != nil {
		panic(fmt.Sprintf("netcode: %v", err))
	}
	return value
}
