package account

import (
	"crypto/rand"
	"crypto/sha256"
)

// NewToken returns a login's secret, and the hash of it that is stored.
func NewToken() (token string, hash []byte) {
	token = rand.Text()
	return token, HashToken(token)
}

// HashToken needs no salt or stretching, as a token is 128 random bits.
func HashToken(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}
