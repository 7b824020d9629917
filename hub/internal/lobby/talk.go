package lobby

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sortie/sortie/hub/internal/supervisor"
	"github.com/sortie/sortie/hub/internal/throttle"
	"github.com/sortie/sortie/pkg/game"
	proto "github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/play"
)

const (
	// crowd is the most players among whom arrivals and departures are announced.
	// Beyond it they would drown the chat, and cost the square of their number.
	crowd = 50
	// party is how many players' worth of a limit one address gets.
	party = 20
	// newsPerMinute is how often each kind of news is told of one player or their
	// rooms. News passes every mute and limit on chat, and has text that players choose.
	newsPerMinute = 6
)

var errNobody = proto.Errorf(proto.CodeNoSuchPlayer, "that player is no longer logged in")

func (s *session) say(ctx context.Context, me presence, request proto.Say) (any, error) {
	l := s.lobby
	to := l.logins.anyWithName(request.To)
	if request.To != "" && to.state == stopped {
		return nil, proto.Errorf(proto.CodeNoSuchPlayer, "nobody called %s is logged in", request.To)
	}
	lines := l.settings.Load().ChatLines
	if lines == 0 {
		return nil, proto.Errorf(proto.CodeForbidden, "this hub has chat only inside rooms")
	}
	burst := max(lines/3, 1) // 20 seconds' worth
	if !l.throttle.Take(s.andAddress("chat", party*lines, party*burst, throttle.Limit{Key: "chat by " + me.id, PerMinute: lines, Burst: burst})...) {
		return nil, proto.Errorf(proto.CodeRateLimited, "too many lines, as the limit is %d a minute: wait a moment", lines)
	}
	message := proto.Message{Kind: proto.KindWhisper, From: me.name, To: to.name, Text: strings.TrimSpace(request.Text)}
	switch {
	case request.To == "":
		message.Kind, message.To = proto.KindChat, ""
		l.broadcast(message)
	case to.hub != "":
		if err := l.cluster.Whisper(ctx, to.hub, to.id, message); err != nil {
			return nil, err
		}
		l.chat.post(message, me.inbox)
	default:
		l.chat.post(message, me.inbox, to.inbox)
		to = l.logins.withID(to.id) // it may have a newer connection
		to.wake()
	}
	s.conn.Wake()
	return nil, nil
}

func (s *session) mute(ctx context.Context, me presence, request proto.Mute) (any, error) {
	l := s.lobby
	name, key := strings.TrimSpace(request.Name), proto.FoldName(request.Name)
	known := slices.ContainsFunc(me.muted, func(muted string) bool { return proto.FoldName(muted) == key })
	switch {
	case request.Undo && !known:
		return nil, proto.Errorf(proto.CodeNoSuchPlayer, "%s is not muted", name)
	case !request.Undo && (key == me.key || key == ""):
		return nil, proto.Errorf(proto.CodeInvalid, "name another player to mute")
	case !request.Undo && !known && len(me.muted) >= proto.MaxMuted:
		return nil, proto.Errorf(proto.CodeLimit, "you have muted %d names, which is the limit: unmute one first", proto.MaxMuted)
	}
	err := l.store.SetMute(ctx, me.id, key, name, !request.Undo)
	var muted []string
	if err == nil {
		muted, err = l.store.Mutes(ctx, me.id)
	}
	if err != nil {
		return nil, err
	}
	l.chat.mute(me.inbox, muted)
	return s.changeProfile(me, func(p *presence) { p.muted = muted })
}

// broadcast sends a message to everybody in the cluster.
func (l *Lobby) broadcast(message proto.Message) {
	message.At = time.Now().UnixMilli()
	l.cluster.Post(message)
	l.postHere(message)
}

func (l *Lobby) postHere(message proto.Message) {
	l.chat.post(message)
	l.spread()
}

// news makes a message about a player, or about nobody.
func news(kind, from, format string, args ...any) proto.Message {
	// An error's sentence has the same limits as a message's.
	return proto.Message{Kind: kind, From: from, Text: proto.Errorf("", format, args...).Message}
}

func (l *Lobby) announce(kind, from, format string, args ...any) {
	l.broadcast(news(kind, from, format, args...))
}

// Notify tells this hub's players some news of the hub itself.
func (l *Lobby) Notify(sentence string) { l.postHere(news(proto.KindNotice, "", "%s", sentence)) }

// newsworthy counts one piece of news about a name, a player or a room.
func (l *Lobby) newsworthy(kind, about string) bool {
	return l.throttle.Take(throttle.Limit{Key: "news " + kind + " " + about, PerMinute: newsPerMinute, Burst: newsPerMinute})
}

// source is whom news of a room counts against, since rooms are quickly made.
func source(room supervisor.Room) string { return cmp.Or(room.Metadata[creatorKey], room.ID) }

func (l *Lobby) announceJoined(name string) {
	if l.logins.count() <= crowd && l.newsworthy(proto.KindJoined, proto.FoldName(name)) {
		l.announce(proto.KindJoined, name, "%s joined", name)
	}
}

func (l *Lobby) announceLeft(name string, others int) {
	if others < crowd && l.newsworthy(proto.KindLeft, proto.FoldName(name)) {
		l.announce(proto.KindLeft, name, "%s left", name)
	}
}

// announceStart is given the room's earlier phase, which is "" if it is newly adopted.
// Each hub of a cluster sees the start for itself.
func (l *Lobby) announceStart(before play.Phase, room supervisor.Room) {
	if before != "" && before != play.Playing && room.Phase == play.Playing && l.newsworthy(proto.KindStarted, source(room)) {
		l.postHere(news(proto.KindStarted, "", "a %s match started in room %d, %s", room.Game, room.Number, RoomName(room)))
	}
}

func (l *Lobby) announceResult(result supervisor.Result) {
	room, open := l.findRoom(func(room supervisor.Room) bool { return room.ID == result.RoomID })
	if !open || room.Metadata[codeKey] != "" || !l.newsworthy(proto.KindFinished, source(room)) {
		return
	}
	var winners []string
	outcome := "nobody won"
	for _, seat := range result.Seats {
		if seat.Outcome == game.Won {
			winners = append(winners, seat.Name)
			outcome = fmt.Sprint(strings.Join(winners, ", "), " won")
		} else if seat.Outcome == game.Draw && len(winners) == 0 {
			outcome = "a draw ended"
		}
	}
	l.announce(proto.KindFinished, "", "%s the %s match in room %d, %s", outcome, result.Game, room.Number, RoomName(room))
}
