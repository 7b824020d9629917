package room

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sortie/sortie/protocol/play"
	"github.com/sortie/sortie/protocol/wire"
)

// acceptedRequest is a request as the journal holds it: with all that its answer
// depends on from outside the state.
type acceptedRequest struct {
	Request play.Request `msgpack:"request"`
	// Refusal, if set, is the answer, and the request is not carried out.
	Refusal *play.Error `msgpack:"refusal,omitempty"`
	// MatchID and Seed are for the match that a start would begin.
	MatchID string `msgpack:"match_id,omitempty"`
	Seed    uint64 `msgpack:"seed,omitempty"`
}

// actions is the table of what a player may ask, and when.
var actions = map[play.Action]struct {
	ownerOnly, spectatorsToo, inMatch, outsideMatch bool
	perform                                         func(s *state, seat int, accepted acceptedRequest) *play.Error
}{
	play.ActionReady:   {outsideMatch: true, perform: (*state).ready},
	play.ActionUnready: {outsideMatch: true, perform: (*state).ready},
	play.ActionStart:   {ownerOnly: true, outsideMatch: true, perform: (*state).start},
	play.ActionStop:    {ownerOnly: true, inMatch: true, perform: (*state).stop},
	play.ActionKick:    {ownerOnly: true, perform: (*state).kick},
	play.ActionUnkick:  {ownerOnly: true, perform: (*state).unkick},
	play.ActionAddBot:  {ownerOnly: true, perform: (*state).addBot},
	play.ActionSay:     {spectatorsToo: true, perform: (*state).say},
	play.ActionCommand: {inMatch: true, perform: (*state).command},
}

// answer carries out a journalled request, and replies to it.
func (s *state) answer(seat int, data []byte) error {
	var accepted acceptedRequest
	if err := wire.Unmarshal(data, &accepted); err != nil {
		return err
	}
	refusal := cmp.Or(accepted.Refusal, s.forbids(seat, accepted.Request.Action))
	if refusal == nil {
		refusal = actions[accepted.Request.Action].perform(s, seat, accepted)
	}
	s.tell(seat, play.Reply{ID: accepted.Request.ID, Error: refusal})
	return nil
}

func (s *state) forbids(seat int, name play.Action) *play.Error {
	action, known := actions[name]
	switch owner := s.owner(); {
	case !known:
		return refuse(play.CodeUnknownAction, "this room does not know how to %q", name)
	case !action.spectatorsToo && !s.isSeat(seat):
		return refuse(play.CodeNotSeated, "you are watching, and have no seat")
	case action.ownerOnly && owner == nil:
		return refuse(play.CodeNotOwner, "the room has no owner")
	case action.ownerOnly && s.Members[seat] != owner:
		return refuse(play.CodeNotOwner, "only the room's owner, %s, can %s", owner.Player.Name, name)
	case action.inMatch && !s.Playing:
		return refuse(play.CodeNotPlaying, "no match is under way")
	case action.outsideMatch && s.Playing:
		return refuse(play.CodePlaying, "a match is under way")
	}
	return nil
}

func (s *state) ready(seat int, accepted acceptedRequest) *play.Error {
	if m, ready := s.Members[seat], accepted.Request.Action == play.ActionReady; m.Ready != ready {
		m.Ready = ready
		s.rosterChanged()
	}
	return nil
}

// start takes the owner's word for their own readiness.
func (s *state) start(seat int, accepted acceptedRequest) *play.Error {
	if refusal := s.unfit(func(m *member) bool { return m.Ready || m == s.Members[seat] }); refusal != nil {
		return refusal
	}
	return gameRefusal(s.startMatch(accepted.MatchID, accepted.Seed))
}

// unfit says why a match cannot start with those who are seated, if it cannot.
func (s *state) unfit(ready func(*member) bool) *play.Error {
	if seated := s.count(isSeated); seated < s.info.MinSeats {
		return refuse(play.CodeTooFewPlayers, "this game needs %d players, and the room has %d", s.info.MinSeats, seated)
	}
	var unready []string
	for _, m := range s.seats() {
		if m != nil && !ready(m) {
			unready = append(unready, m.Player.Name)
		}
	}
	if len(unready) > 0 {
		return refuse(play.CodeNotReady, "not ready yet: %s", strings.Join(unready, ", "))
	}
	return nil
}

func (s *state) addBot(int, acceptedRequest) *play.Error {
	seat := slices.Index(s.seats(), nil)
	switch {
	case s.Playing && !s.info.JoinMidMatch:
		return refuse(play.CodePlaying, "a match is under way")
	case seat < 0:
		return refuse(play.CodeFull, "every seat is taken")
	}
	m := &member{Bot: true, Since: s.Records, Ready: true}
	m.Player.Name, s.Members[seat] = fmt.Sprintf("Bot %d", seat+1), m
	s.setPresent(seat, true)
	return nil
}

func (s *state) stop(int, acceptedRequest) *play.Error {
	if s.rated() { // or the owner would never lose one
		return refuse(play.CodePlaying, "a rated match is played out: leave to forfeit it")
	}
	s.stopMatch()
	return nil
}

func (s *state) say(seat int, accepted acceptedRequest) *play.Error {
	s.tellNotice(play.Notice{Topic: play.TopicChat, Name: s.Members[seat].Player.Name, Text: accepted.Request.Text}, nil)
	return nil
}

func (s *state) command(seat int, accepted acceptedRequest) *play.Error {
	err := s.match.Command(seat, accepted.Request.Text, s.emit)
	if err == nil {
		s.matchChanged()
	}
	return gameRefusal(err)
}

func gameRefusal(err error) *play.Error {
	if err == nil {
		return nil
	}
	return refuse(play.CodeGameRefused, "%v", err)
}

func refuse(code, format string, args ...any) *play.Error {
	return &play.Error{Code: code, Message: sentence(fmt.Sprintf(format, args...))}
}

// sentence makes any text fit a message, and never cuts it inside a character.
func sentence(text string) string {
	text = wire.Printable(text)
	return strings.ToValidUTF8(text[:min(len(text), play.MaxText)], "")
}
