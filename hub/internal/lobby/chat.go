package lobby

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	proto "github.com/sortie/sortie/protocol/lobby"
)

const (
	// keptPublic messages are kept for everybody, and keptPrivate for each login.
	keptPublic, keptPrivate = 2048, 128
	// maxBatch is the most messages in one event.
	maxBatch = 128
)

// chat numbers all messages in one order, and keeps the latest. A reader has only
// a position in that order, so one who is slow or away costs nothing, and gets
// each message once.
type chat struct {
	// run tells this hub's positions from those of an earlier one.
	run   string
	began int64

	mu     sync.Mutex
	serial uint64
	newest int64
	public backlog
}

// inbox is one login's part of a [chat], which guards it.
type inbox struct {
	private backlog
	// muted holds folded names.
	muted map[string]bool
	// sent is the position up to which messages were handed to a connection.
	sent uint64
}

type backlog struct {
	entries []entry
	// forgotten is the serial of the last one to make way.
	forgotten uint64
}

type entry struct {
	serial uint64
	// newest is the latest time of any public message up to this one.
	newest int64
	// speaker is the folded name of a player whom a reader may mute.
	speaker string
	message proto.Message
}

func newChat() *chat { return &chat{run: rand.Text()[:8], began: time.Now().UnixMilli()} }

// post adds a message for some logins, or with none for everybody.
func (c *chat) post(message proto.Message, to ...*inbox) {
	e := entry{message: message}
	if message.Kind == proto.KindChat || message.Kind == proto.KindWhisper {
		e.speaker = proto.FoldName(message.From)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.serial++
	e.serial, e.message.At = c.serial, cmp.Or(message.At, time.Now().UnixMilli())
	if len(to) == 0 {
		c.newest = max(c.newest, e.message.At)
		e.newest = c.newest
		c.public.add(e, keptPublic)
	}
	for _, in := range slices.Compact(to) {
		if !in.muted[e.speaker] {
			in.private.add(e, keptPrivate)
		}
	}
}

func (b *backlog) add(e entry, limit int) {
	if len(b.entries) == limit {
		b.forgotten, b.entries = b.entries[0].serial, b.entries[1:]
	}
	b.entries = append(b.entries, e)
}

func (b *backlog) after(position uint64) []entry {
	i, _ := slices.BinarySearchFunc(b.entries, position+1, func(e entry, serial uint64) int { return cmp.Compare(e.serial, serial) })
	return b.entries[i:]
}

func (c *chat) mute(in *inbox, names []string) {
	var muted map[string]bool
	if len(names) > 0 {
		muted = make(map[string]bool, len(names))
	}
	for _, name := range names {
		muted[proto.FoldName(name)] = true
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	in.muted = muted
}

// start returns the position from which a new connection reads. A client's own
// cursor knows best what arrived. A login that is fresh, because it had stopped
// or the hub has restarted, gets at most the messages since earliest. Another
// hub's cursor gives only the time of the last message that its client had.
func (c *chat) start(in *inbox, cursor string, fresh bool, earliest time.Time) uint64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	run, number, _ := strings.Cut(cursor, ".")
	number, stamp, _ := strings.Cut(number, ".")
	position, err := strconv.ParseUint(number, 10, 64)
	ours := err == nil && run == c.run && position <= c.serial
	from := earliest.UnixMilli()
	if seen, err := strconv.ParseInt(stamp, 10, 64); err == nil && run != c.run {
		from = max(from, seen+1)
	}
	var tooOld uint64
	for _, e := range c.public.entries {
		if cursor == "" || e.message.At >= from {
			break
		}
		tooOld = e.serial
	}
	switch {
	case ours:
		if in.sent = position; fresh && c.serial > position { // its whispers went when it stopped
			in.private.forgotten = max(tooOld, position+1)
		}
	case cursor != "":
		in.sent = tooOld
	case !fresh: // A client that was reopened goes on from what the last was sent.
	case len(in.private.entries) > 0: // A whisper came this very moment.
		in.sent = in.private.entries[0].serial - 1
	default:
		in.sent = c.serial
	}
	return in.sent
}

// issued reports whether a cursor is this hub's, and not an earlier one's.
func (c *chat) issued(cursor string) bool { return strings.HasPrefix(cursor, c.run+".") }

func (c *chat) cursor(position uint64) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.cursorAt(position)
}

// cursorAt is cursor for a caller that holds mu.
func (c *chat) cursorAt(position uint64) string {
	seen := c.began
	if before := len(c.public.entries) - len(c.public.after(position)); before > 0 {
		seen = c.public.entries[before-1].newest
	}
	return fmt.Sprintf("%s.%d.%d", c.run, position, seen)
}

// read returns some of the messages after a position, and the position after them.
func (c *chat) read(in *inbox, position uint64) (batch proto.Messages, next uint64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	batch.Gap = max(c.public.forgotten, in.private.forgotten) > position
	// After a gap, start where both are whole, so that it is reported once.
	next = max(position, c.public.forgotten, in.private.forgotten)
	public, private := c.public.after(next), in.private.after(position)
	for len(batch.Messages) < maxBatch && len(public)+len(private) > 0 {
		from := &public
		if len(public) == 0 || len(private) > 0 && private[0].serial < public[0].serial {
			from = &private
		}
		e := (*from)[0]
		*from, next = (*from)[1:], max(next, e.serial)
		if !in.muted[e.speaker] {
			batch.Messages = append(batch.Messages, e.message)
		}
	}
	if len(batch.Messages) > 0 || batch.Gap {
		batch.Cursor = c.cursorAt(next)
	}
	in.sent = next
	return batch, next
}
