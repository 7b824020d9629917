// Package account makes and checks the secrets behind a login: passwords and tokens.
package account

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"time"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"
)

// The cost of a new hash. A stored one carries its own, so these can rise.
const (
	memoryKiB = 19 << 10
	passes    = 2
	saltSize  = 16
	keySize   = 32
	// A stored cost past these is damage.
	maxMemoryKiB, maxPasses = 256 << 10, 16

	// maxWait is how long a hash waits for its turn.
	maxWait = 10 * time.Second
)

// ErrBusy says that too many others were waiting for a hash.
var ErrBusy = errors.New("the hub is busy with other passwords")

// Hasher runs Argon2id a few at a time, which bounds the memory and the CPU that
// a burst of logins can take.
type Hasher struct{ turns chan struct{} }

// NewHasher makes one that runs at most n at once.
func NewHasher(n int) *Hasher { return &Hasher{turns: make(chan struct{}, n)} }

// Turn is the right to hash, for as long as [Hasher.Do] runs.
type Turn struct{}

// Do waits for a turn, and gives it to work.
func (h *Hasher) Do(ctx context.Context, work func(Turn)) error {
	ctx, cancel := context.WithTimeout(ctx, maxWait)
	defer cancel()
	select {
	case h.turns <- struct{}{}:
		defer func() { <-h.turns }()
		work(Turn{})
		return nil
	case <-ctx.Done():
		return ErrBusy
	}
}

// Hash returns a salted hash, in the PHC string format.
func (Turn) Hash(password string) string {
	salt := make([]byte, saltSize)
	_, _ = rand.Read(salt) // It never fails.
	return encode(password, salt, memoryKiB, passes)
}

// Matches checks a password. With no hash it takes as long and says no, so that
// an unknown name looks like a wrong password.
func (t Turn) Matches(hash, password string) bool {
	var memory, times uint32
	fields := strings.Split(hash, "$")
	if len(fields) == 6 {
		_, err := fmt.Sscanf(fields[3], "m=%d,t=%d", &memory, &times)
		salt, saltErr := base64.RawStdEncoding.DecodeString(fields[4])
		if err == nil && saltErr == nil && memory <= maxMemoryKiB && times >= 1 && times <= maxPasses {
			return subtle.ConstantTimeCompare([]byte(encode(password, salt, memory, times)), []byte(hash)) == 1
		}
	}
	t.Hash(password)
	return false
}

// encode normalises the password, since keyboards differ in how they compose é.
func encode(password string, salt []byte, memory, times uint32) string {
	key := argon2.IDKey(norm.NFC.Bytes([]byte(password)), salt, times, memory, 1, keySize)
	return fmt.Sprintf("$argon2id$v=%d$m=%d,t=%d,p=1$%s$%s", argon2.Version, memory, times,
		base64.RawStdEncoding.EncodeToString(salt), base64.RawStdEncoding.EncodeToString(key))
}
