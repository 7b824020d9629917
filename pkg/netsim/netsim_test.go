package netsim

import (
	"math"
	"slices"
	"testing"
	"time"
)

// delays sends a datagram each millisecond, and returns each arrival's delay.
func delays(line Line, seed uint64, count int) (got []time.Duration) {
	pipe := NewPipe(line, seed)
	receive := func(at time.Duration, datagram []byte) {
		got = append(got, at-time.Duration(int(datagram[0])<<8|int(datagram[1]))*time.Millisecond)
	}
	for i := range count {
		now := time.Duration(i) * time.Millisecond
		pipe.Send(now, []byte{byte(i >> 8), byte(i)})
		pipe.Deliver(now, receive)
	}
	pipe.Deliver(time.Hour, receive)
	return got
}

func TestALineDoesWhatItSays(t *testing.T) {
	line := Line{RTT: 100 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.25, Duplication: 0.1}
	got := delays(line, 1, 20000)
	if share := float64(len(got)) / 20000; math.Abs(share-0.75*1.1) > 0.01 {
		t.Errorf("%.3f datagrams arrived for each one sent", share)
	}
	if least, most := slices.Min(got).Round(time.Millisecond), slices.Max(got).Round(time.Millisecond); least != 40*time.Millisecond || most != 60*time.Millisecond {
		t.Errorf("delays ran from %v to %v", least, most)
	}
	if !slices.Equal(got, delays(line, 1, 20000)) || slices.Equal(got, delays(line, 2, 20000)) {
		t.Error("the seed does not decide the run")
	}
}

func TestANarrowLinkQueuesWithinItsLimit(t *testing.T) {
	got := delays(Line{BytesPerSecond: 10}, 1, 5000)
	if got[2] != 598*time.Millisecond || len(got) > maxQueued+25 {
		t.Errorf("%d arrived, the third after %v", len(got), got[2])
	}
}

func TestValidate(t *testing.T) {
	for _, bad := range []Line{{RTT: -1}, {Jitter: time.Hour}, {Loss: 5}, {Loss: math.NaN()}, {Duplication: -1}, {BytesPerSecond: -1}} {
		if bad.Validate() == nil {
			t.Errorf("%+v passed", bad)
		}
	}
	if err := (Line{RTT: time.Second, Loss: 1}).Validate(); err != nil {
		t.Error(err)
	}
}
