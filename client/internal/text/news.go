package text

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/lobby"
)

// report prints all that has happened since it was last called.
func (c *client) report() {
	if c.seat != nil {
		c.reportRoom()
	}
	if c.hub != nil {
		c.reportHub()
	}
}

func closed(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}

func (c *client) sayLink(to string, down bool) {
	if down {
		c.say("LINK", "%s down", to)
	} else {
		c.say("LINK", "%s up", to)
	}
}

func (c *client) reportHub() {
	ended := closed(c.hub.Done()) // before the messages are taken, so that none is left
	for _, m := range c.hub.Messages() {
		switch m.Kind {
		case lobby.KindChat:
			c.say("CHAT", "lobby %s %s", quote(m.From), m.Text)
		case lobby.KindWhisper:
			c.say("WHISPER", "%s %s %s", quote(m.From), quote(m.To), m.Text)
		default:
			c.say("NEWS", "%s %s", quote(m.Kind), strings.TrimPrefix(m.String(), "* "))
		}
	}
	if down := !c.hub.State().Online; !ended && down != c.hubDown {
		c.hubDown = down
		c.sayLink("hub", down)
	}
	if ended { // a room plays on without it
		if err := c.hub.Err(); err != nil {
			c.say("CLOSED", "hub %s %v", codeOf(err), err)
		}
		c.releaseGuest()
		c.hub = nil
	}
}

func (c *client) reportRoom() {
	s := c.seat
	before, ended := s.state, closed(s.room.Done())
	// The state must be as new as the notices, and no newer.
	notices := s.room.Notices()
	for {
		s.state = s.room.State()
		more := s.room.Notices()
		if notices = append(notices, more...); len(more) == 0 {
			break
		}
	}
	s.learnNames()
	// Arrivals come before the start, and the game's events after it.
	start := slices.IndexFunc(append(notices, player.Notice{Kind: player.NoticeEvent}), func(n player.Notice) bool { return n.Kind == player.NoticeEvent })
	for _, notice := range notices[:start] {
		c.reportNotice(notice)
	}
	if s.playing() && s.state.Match != before.Match { // one match may have ended unseen before this one began
		c.reportResult()
	}
	c.reportRoster(before)
	for _, notice := range notices[start:] {
		c.reportNotice(notice)
	}
	if s.look() && s.turnBased && s.narrator != nil {
		c.describe()
	}
	c.reportResult()
	if ended {
		if err := s.room.Err(); err != nil {
			c.say("CLOSED", "room %s %v", codeOf(err), err)
		}
		c.seat = nil
	}
}

func (c *client) reportRoster(before player.RoomState) {
	now := c.seat.state
	if now.Reconnecting != before.Reconnecting {
		c.sayLink("room", now.Reconnecting)
	}
	for _, taken := range now.Seats {
		var was player.SeatState
		if at := slices.IndexFunc(before.Seats, func(s player.SeatState) bool { return s.Name == taken.Name }); at >= 0 {
			was = before.Seats[at]
		}
		switch {
		case taken.Ready && !was.Ready:
			c.say("READY", "%s", quote(taken.Name))
		case was.Ready && !taken.Ready && now.Match == before.Match:
			c.say("UNREADY", "%s", quote(taken.Name))
		}
		if taken.Owner && !was.Owner {
			c.say("OWNER", "%s", quote(taken.Name))
		}
	}
	switch {
	case now.Match != before.Match:
		c.say("STARTED", "%d", now.Match)
	case now.StartsIn != before.StartsIn:
		c.say("COUNTDOWN", "%.0f", now.StartsIn.Seconds())
	}
}

var noticeWords = map[player.NoticeKind]string{
	player.NoticeJoined: "JOINED", player.NoticeLeft: "LEFT", player.NoticeAway: "AWAY", player.NoticeBack: "BACK",
}

func (c *client) reportNotice(notice player.Notice) {
	switch word, isMovement := noticeWords[notice.Kind]; {
	case isMovement:
		c.say(word, "%s", quote(notice.Name))
	case notice.Kind == player.NoticeChat && !c.hub.Hides(notice):
		c.say("CHAT", "room %s %s", quote(notice.Name), notice.Text)
	case notice.Kind == player.NoticeRewound:
		c.say("REWOUND", "the room was restored to an earlier moment")
	case notice.Kind == player.NoticeEvent:
		c.reportEvent(notice.Event)
	}
}

func (c *client) reportEvent(event game.Event) {
	switch s := c.seat; {
	case s.narrator != nil:
		if sentence := s.narrator.Tell(event, s.seatNames()); sentence != "" {
			c.say("EVENT", "%s", sentence)
		}
	case s.turnBased: // its numbers are all that a player has to go on
		c.say("EVENT", "%d %s %s", event.Kind, fmt.Sprint(event.Args), event.Text)
	}
}

func (c *client) reportResult() {
	s, result := c.seat, c.seat.state.Result
	if result == nil || s.told != nil && s.told.Match == result.Match {
		return
	}
	s.told = result
	for _, each := range result.Seats {
		c.say("RESULT", "%s %v %d", quote(each.Name), each.Outcome, each.Score)
	}
	c.say("ENDED", "%d%s", result.Match, flag(result.Stopped, "stopped"))
}
