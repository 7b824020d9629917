package netcode

import "time"

const (
	// transferWindow is how many fragments may be unacknowledged at once. It is
	// within what one ack can report, with room for the packets between them.
	transferWindow = 20
	// maxQueuedBytes bounds the unreliable messages that wait for one flush.
	// More are lost, as they might be on the line.
	maxQueuedBytes = 4 * MaxUnreliable
)

// outbox is what a connection has yet to send, or to see acknowledged.
type outbox struct {
	ping, ackOwed, responseOwed bool

	messages   []byte // unreliable ones, end to end
	ends       []int
	fragmented uint64 // the id of the last one that needed fragments

	pieces             [streamWindow]flight // by piece number
	heldFrom, ridingTo uint64               // as given to Conn.Hold
	transfer           transfer

	// told is the Committed count that is repeated in every packet, from the one
	// numbered toldFrom until one of them is acknowledged.
	told, toldFrom uint64

	// timerFrom is when the resend timer last restarted, and wake is when the
	// next flush may have something to resend.
	timerFrom, wake time.Duration
}

func (o *outbox) addMessage(message []byte) {
	if len(o.messages)+len(message) <= maxQueuedBytes {
		o.messages = append(o.messages, message...)
		o.ends = append(o.ends, len(o.messages))
	}
}

func (o *outbox) dropMessages() { o.messages, o.ends = o.messages[:0], o.ends[:0] }

// flightOf returns the flight of a piece within the stream's window.
func (o *outbox) flightOf(number uint64) *flight {
	f := &o.pieces[number%streamWindow]
	if f.number != number {
		*f = flight{number: number}
	}
	return f
}

// flight tracks the last sending of a piece or fragment.
type flight struct {
	number    uint64 // of the piece that uses this slot
	packet    uint64 // 0 if never sent
	sentAt    time.Duration
	delivered bool
}

func (f *flight) arrived(sent *history) bool {
	f.delivered = f.delivered || sent.acked(f.packet)
	return f.delivered
}

// transfer is a large message on its way.
type transfer struct {
	id      uint64
	message []byte
	flights []flight
}

func (t *transfer) start(message []byte) {
	t.id++
	t.message = append(t.message[:0], message...)
	t.flights = append(t.flights[:0], make([]flight, fragmentCount(message))...)
}

func (t *transfer) smallAndUnsent() bool {
	return len(t.flights) > 0 && len(t.message) <= MaxUnreliable && t.flights[0].packet == 0
}

func (t *transfer) finished(sent *history) bool {
	for i := range t.flights {
		if !t.flights[i].arrived(sent) {
			return false
		}
	}
	t.flights = t.flights[:0]
	return true
}
