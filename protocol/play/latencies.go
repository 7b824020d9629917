package play

import (
	"fmt"
	"time"

	"github.com/sortie/sortie/protocol/wire"
)

// maxLatencyMs is the longest round trip that a message reports.
const maxLatencyMs = 65535

// Latencies holds each seat's round trip, as the room measures it, to the
// millisecond. It is 0 only for a seat with no connection, or one not yet measured.
type Latencies []time.Duration

// AppendTo appends the message to dst.
func (l Latencies) AppendTo(dst []byte) []byte {
	dst = wire.AppendArray(append(dst, byte(KindLatencies)), len(l))
	for _, rtt := range l {
		dst = wire.AppendInt(dst, min(rtt.Round(time.Millisecond).Milliseconds(), maxLatencyMs))
	}
	return dst
}

// ParseLatencies reads a message of KindLatencies.
func ParseLatencies(message []byte) (Latencies, error) {
	r := wire.NewReader(body(message))
	latencies := make(Latencies, r.Array(0, MaxSeats))
	for i := range latencies {
		latencies[i] = time.Duration(r.Int(0, maxLatencyMs)) * time.Millisecond
	}
	if r.Err() != nil {
		return nil, fmt.Errorf("latencies: %w", r.Err())
	}
	return latencies, nil
}
