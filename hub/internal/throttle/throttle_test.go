package throttle

import (
	"strconv"
	"testing"
	"testing/synctest"
	"time"
)

func TestLimits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var table Table
		ann, bob, both := Limit{"ann", 6, 2}, Limit{"bob", 6, 2}, Limit{"both", 6, 3}
		takes := func(want int, limits ...Limit) {
			t.Helper()
			got := 0
			for ; table.Open(limits...) && table.Take(limits...); got++ {
			}
			if got != want || table.Take(limits...) {
				t.Errorf("%v took %d, want %d", limits, got, want)
			}
		}
		takes(2, ann, both)
		takes(1, bob, both)
		takes(1, bob) // the refusal cost Bob nothing
		time.Sleep(11 * time.Second)
		takes(1, ann)
		takes(5, Limit{"ann", 6, 5})
	})
}

func TestTableIsBounded(t *testing.T) {
	var table Table
	for i := range 2 * maxBuckets {
		if table.Take(Limit{strconv.Itoa(i), 1, 1}); len(table.buckets) > maxBuckets {
			t.Fatalf("%d buckets", len(table.buckets))
		}
	}
}
