package netcode

import (
	"crypto/ecdh"
	"io"

	"github.com/flynn/noise"
)

// ephemeral is X25519 for a handshake in which each end has one key. It keeps that
// key, where [noise.DH25519] derives its public half again at every use, which
// doubles the cost.
type ephemeral struct{ key *ecdh.PrivateKey }

func (e *ephemeral) GenerateKeypair(random io.Reader) (pair noise.DHKey, err error) {
	pair.Private = make([]byte, ephemeralSize)
	if _, err = io.ReadFull(random, pair.Private); err != nil {
		return noise.DHKey{}, err
	}
	if e.key, err = ecdh.X25519().NewPrivateKey(pair.Private); err != nil {
		return noise.DHKey{}, err
	}
	pair.Public = e.key.PublicKey().Bytes()
	return pair, nil
}

// DH refuses a public key of low order.
func (e *ephemeral) DH(_, public []byte) ([]byte, error) {
	theirs, err := ecdh.X25519().NewPublicKey(public)
	if err != nil {
		return nil, err
	}
	return e.key.ECDH(theirs)
}

func (*ephemeral) DHLen() int     { return ephemeralSize }
func (*ephemeral) DHName() string { return "25519" }
