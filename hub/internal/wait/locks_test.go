package wait

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestLocks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var locks Locks
		release := locks.Try("a")
		locks.Try("b")()
		if locks.Try("a") != nil || locks.Idle() {
			t.Fatal("a key that is held counts as free")
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := locks.Take(ctx, "a"); !errors.Is(err, context.DeadlineExceeded) {
			t.Fatalf("waiting for a key that is held ended in %v", err)
		}
		time.AfterFunc(time.Second, release)
		release, err := locks.Take(t.Context(), "a")
		if err != nil {
			t.Fatal(err)
		}
		if release(); !locks.Idle() {
			t.Error("a key is still held")
		}
	})
}
