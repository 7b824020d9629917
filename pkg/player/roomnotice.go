package player

import (
	"time"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/protocol/play"
)

// maxNotices is how many notices wait for [Room.Notices]. Past it the oldest go.
const maxNotices = 8192

// NoticeKind says what a [Notice] is about.
type NoticeKind uint8

// The kinds of notice.
const (
	// NoticeEvent carries the game's Event, and its Serial.
	NoticeEvent NoticeKind = iota + 1
	// NoticeChat carries a Name and a Text.
	NoticeChat
	// NoticeJoined, NoticeLeft, NoticeAway and NoticeBack carry a Name.
	NoticeJoined
	NoticeLeft
	NoticeAway
	NoticeBack
	// NoticeRewound says that the room was restored to an earlier moment.
	NoticeRewound
)

var noticeKinds = map[play.Topic]NoticeKind{
	play.TopicChat: NoticeChat, play.TopicJoined: NoticeJoined, play.TopicLeft: NoticeLeft,
	play.TopicAway: NoticeAway, play.TopicBack: NoticeBack,
}

// Notice is something that happened in a room. Each comes once, and in order.
// A player who falls far behind misses chat and comings and goings, but no event.
type Notice struct {
	Kind NoticeKind
	// Serial is one more than that of the event before.
	Serial     uint64
	Event      game.Event
	Name, Text string
}

// Notices takes those that have arrived since the last call.
func (r *Room) Notices() []Notice {
	r.mu.Lock()
	defer r.mu.Unlock()
	notices := r.notices
	r.notices = nil
	return notices
}

// roomHandler takes the session's output, with the room's mutex held.
type roomHandler Room

func (h *roomHandler) Send(datagram []byte) {
	h.traffic.PacketsSent++
	h.traffic.BytesSent += uint64(len(datagram) + h.transport.overhead())
	if h.up != nil {
		h.up.Send((*Room)(h).now(), datagram)
	} else {
		h.transport.write(datagram)
	}
}

func (h *roomHandler) Reliable(message play.Message) {
	switch m := message.(type) {
	case *play.Roster:
		select {
		case <-h.seated:
		default:
			close(h.seated)
		}
		(*Room)(h).signal()
	case *play.Reply:
		h.answer(m.ID, m.Error)
	case *play.Notice:
		if kind, known := noticeKinds[m.Topic]; known {
			h.notify(Notice{Kind: kind, Name: m.Name, Text: m.Text})
		}
	case *play.Event:
		event := game.Event{Kind: uint8(m.Type), Args: m.Args32(), Text: m.Text}
		h.notify(Notice{Kind: NoticeEvent, Serial: m.Serial, Event: event})
	}
}

func (h *roomHandler) Snapshot(match uint32, view *game.View) {
	if roster := h.session.Roster(); roster != nil && roster.TurnBased {
		(*Room)(h).signal()
	}
	if h.observer.Snapshot != nil {
		h.observer.Snapshot(SnapshotInfo{At: time.Now(), Match: int(match), Step: view.Step, Records: view.Len()})
	}
}

func (h *roomHandler) Rewound() {
	for id := range h.waiting {
		h.answer(id, &play.Error{Code: play.CodeRewound, Message: "the room was restored to an earlier moment before it answered"})
	}
	h.notify(Notice{Kind: NoticeRewound})
}

func (h *roomHandler) Moved(to play.Moved) { h.movedTo = &to }

func (h *roomHandler) answer(id uint64, refusal *play.Error) {
	waiter, found := h.waiting[id]
	if !found {
		return
	}
	delete(h.waiting, id)
	if refusal != nil {
		waiter <- refusal
	}
	close(waiter)
}

func (h *roomHandler) notify(notice Notice) {
	if len(h.notices) == maxNotices {
		h.notices = h.notices[1:]
	}
	h.notices = append(h.notices, notice)
	(*Room)(h).signal()
}
