package lobby

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	proto "github.com/sortie/sortie/protocol/lobby"
)

// drain reads all that follows a position, with "gap" for each gap.
func drain(c *chat, in *inbox, position uint64) (texts []string) {
	for {
		batch, next := c.read(in, position)
		if position = next; batch.Cursor == "" {
			return texts
		}
		if batch.Gap {
			texts = append(texts, "gap")
		}
		for _, message := range batch.Messages {
			texts = append(texts, message.Text)
		}
	}
}

func TestEachMessageOnceAndInOrderThroughDrops(t *testing.T) {
	type reader struct {
		in        inbox
		position  uint64
		cursor    string
		got, want []string
	}
	random, c := rand.New(rand.NewPCG(5, 5)), newChat()
	readers := make([]reader, 5)
	for i := range readers {
		readers[i].cursor = c.cursor(0)
	}
	c.mute(&readers[0].in, []string{"PEST"})
	for n := range 20_000 {
		i := random.IntN(len(readers))
		r, message := &readers[i], proto.Message{Kind: proto.KindChat, From: []string{"pest", "friend"}[n%2], Text: fmt.Sprint(n)}
		switch action := random.IntN(10); {
		case action < 6:
			var to []*inbox
			if action == 0 {
				message.Kind, to = proto.KindWhisper, []*inbox{&r.in, &r.in}
			}
			c.post(message, to...)
			for j := range readers {
				if (to == nil || j == i) && (j != 0 || message.From != "pest") {
					readers[j].want = append(readers[j].want, message.Text)
				}
			}
		case action < 8: // sent, and lost with the connection
			c.read(&r.in, r.position)
			r.position = c.start(&r.in, r.cursor, false, time.Now().Add(time.Hour))
		default:
			var batch proto.Messages
			if batch, r.position = c.read(&r.in, r.position); batch.Cursor != "" {
				r.cursor = batch.Cursor
			}
			for _, message := range batch.Messages {
				r.got = append(r.got, message.Text)
			}
		}
	}
	for i := range readers {
		if r := &readers[i]; !slices.Equal(append(r.got, drain(c, &r.in, r.position)...), r.want) {
			t.Errorf("reader %d did not get its %d messages", i, len(r.want))
		}
	}
}

func TestWhereAConnectionStarts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newChat()
		for _, text := range []string{"seen", "old", "new"} {
			time.Sleep(time.Minute)
			c.post(proto.Message{Text: text})
		}
		for name, test := range map[string]struct {
			cursor string
			fresh  bool
			want   string
		}{
			"new login": {"", true, ""}, "reopened": {"", false, "old new"}, "back in time": {c.cursor(1), false, "old new"},
			"back too late": {c.cursor(1), true, "gap new"}, "hub restarted": {"OTHER.1", true, "new"}, "from the future": {c.cursor(99), false, "new"},
		} {
			in := &inbox{sent: 1}
			if got := strings.Join(drain(c, in, c.start(in, test.cursor, test.fresh, time.Now().Add(-time.Second))), " "); got != test.want {
				t.Errorf("%s: got %q, want %q", name, got, test.want)
			}
		}
	})
}

func TestAReaderWhoFallsFarBehindIsTold(t *testing.T) {
	c, in := newChat(), new(inbox)
	for n := range keptPublic + 10 {
		c.post(proto.Message{Text: fmt.Sprint(n)})
	}
	if got := drain(c, in, 0); len(got) != keptPublic+1 || got[0] != "gap" || got[1] != "10" {
		t.Errorf("got %d, from %q", len(got), got[:2])
	}
}
