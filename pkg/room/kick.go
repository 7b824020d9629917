package room

import (
	"slices"
	"strings"

	"github.com/sortie/sortie/protocol/play"
)

// maxKicked is how many players an owner keeps out. Past it the earliest may return.
const maxKicked = 64

// kick puts somebody out, and keeps them out for as long as the owner stays.
func (s *state) kick(seat int, accepted acceptedRequest) *play.Error {
	target, name := int(accepted.Request.Seat), accepted.Request.Text
	if name != "" {
		target = slices.IndexFunc(s.Members, func(m *member) bool { return m != nil && strings.EqualFold(m.Player.Name, name) })
		if target < 0 || target == seat {
			return refuse(play.CodeNoSuchSeat, "nobody else in this room is called %s", name)
		}
	} else if target < 0 || !s.isSeat(target) || target == seat || s.Members[target] == nil {
		return refuse(play.CodeNoSuchSeat, "no other player is in that seat")
	}
	if m, owner := s.Members[target], s.Members[seat]; !m.Bot {
		if s.isSeat(target) && s.rated() { // they would forfeit to the one who kicked them
			return refuse(play.CodePlaying, "an opponent cannot be kicked during a rated match")
		}
		owner.Kicked = append(owner.Kicked[max(0, len(owner.Kicked)+1-maxKicked):], m.Player)
	}
	s.remove(target, play.ReasonKicked)
	return nil
}

func (s *state) unkick(seat int, accepted acceptedRequest) *play.Error {
	owner, name := s.Members[seat], accepted.Request.Text
	named := func(p Player) bool { return strings.EqualFold(p.Name, name) }
	if !slices.ContainsFunc(owner.Kicked, named) {
		return refuse(play.CodeNoSuchSeat, "you have kicked nobody called %s", name)
	}
	owner.Kicked = slices.DeleteFunc(owner.Kicked, named)
	return nil
}

// keepsOut goes by the name too, since a guest gets a new id for the asking.
func (s *state) keepsOut(player Player) bool {
	owner := s.owner()
	return owner != nil && s.placeOf(player.ID) < 0 && slices.ContainsFunc(owner.Kicked, func(p Player) bool {
		return p.ID == player.ID || strings.EqualFold(p.Name, player.Name)
	})
}

// rated reports whether a match is under way that will move people's ratings.
func (s *state) rated() bool { return s.Playing && s.info.Competitive && s.count(isPerson) > 1 }
