package account

import (
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestPasswords(t *testing.T) {
	var turn Turn
	hash := turn.Hash("café au lait")
	if !strings.HasPrefix(hash, "$argon2id$v=19$m=19456,t=2,p=1$") || hash == turn.Hash("café au lait") {
		t.Errorf("the hash is %s, or has no salt", hash)
	}
	cheap := encode("older", []byte("saltsalt"), 8, 1)
	for _, c := range []struct {
		hash, password string
		want           bool
	}{
		{hash, "cafe\u0301 au lait", true}, {hash, "Café au lait", false}, {cheap, "older", true}, {"", "", false},
		{strings.Replace(cheap, "m=8,", "m=4000000000,", 1), "older", false}, {strings.Replace(cheap, "t=1", "t=0", 1), "older", false},
	} {
		if turn.Matches(c.hash, c.password) != c.want {
			t.Errorf("%q with %q is not %v", c.hash, c.password, c.want)
		}
	}
}

func TestABurstTakesTurns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hasher := NewHasher(2)
		var burst sync.WaitGroup
		var running, served, refused atomic.Int32
		for range 100 {
			burst.Go(func() {
				err := hasher.Do(t.Context(), func(Turn) {
					if running.Add(1) > 2 {
						t.Error("more than two ran at once")
					}
					time.Sleep(3 * time.Second)
					running.Add(-1)
					served.Add(1)
				})
				if errors.Is(err, ErrBusy) {
					refused.Add(1)
				}
			})
		}
		burst.Wait()
		if served.Load() != 8 || refused.Load() != 92 {
			t.Errorf("%d were served and %d refused", served.Load(), refused.Load())
		}
	})
}
