package room

import (
	"cmp"
	"encoding/binary"
	"errors"
	"slices"
	"time"

	"github.com/sortie/sortie/pkg/netcode"
	"github.com/sortie/sortie/protocol/play"
	"github.com/sortie/sortie/protocol/wire"
)

// maxPlayerID is the longest id of a player, in characters.
const maxPlayerID = 128

// The reasons that Admit turns a player away.
var (
	ErrFull    = errors.New("the room is full")
	ErrPlaying = errors.New("the match has begun, and this game takes no players in mid-match")
	ErrClosed  = errors.New("the room has closed")
)

// Player is who sits in a seat.
type Player struct {
	// ID is the hub's lasting id for them. Other players never see it.
	ID   string `msgpack:"id"`
	Name string `msgpack:"name"`
}

// Admission is what a player needs to connect.
type Admission struct {
	Seat int
	// Link is the number that their datagrams carry.
	Link int
	Key  netcode.Key
}

// Admit gives a player the first free seat. A player who has a seat keeps it,
// under a fresh key that ends their old connection.
func (r *Room) Admit(now time.Duration, player Player) (Admission, error) {
	if err := cmp.Or(
		wire.CheckText("the player's id", player.ID, maxPlayerID),
		wire.CheckText("the player's name", player.Name, play.MaxName),
	); err != nil {
		return Admission{}, err
	}
	s := r.state
	seat, free := s.seatOf(player.ID), slices.Index(s.Members, nil)
	switch {
	case r.closed != 0:
		return Admission{}, ErrClosed
	case seat >= 0:
	case free < 0:
		return Admission{}, ErrFull
	case s.Playing && !s.info.JoinMidMatch:
		return Admission{}, ErrPlaying
	default:
		seat = free
	}
	entry := admission{Player: player, Link: s.freeLink(), Timeline: r.newTimeline()}
	r.randomBytes(entry.Key[:])
	r.batch.add(op{kind: opAdmit, seat: seat, data: mustMarshal(entry)})
	r.commit(now)
	return Admission{Seat: seat, Link: int(entry.Link), Key: entry.Key}, nil
}

// Remove frees a player's seat and tells them why. It reports whether they had one.
func (r *Room) Remove(now time.Duration, playerID string, why play.Reason) bool {
	seat := r.state.seatOf(playerID)
	if seat < 0 {
		return false
	}
	r.batch.add(op{kind: opRemove, seat: seat, number: uint64(cmp.Or(why, play.ReasonKicked))})
	r.commit(now)
	return true
}

// newTimeline returns an id other than 0. It is random, and not a count, since
// the record of an earlier one may be among what was lost.
func (r *Room) newTimeline() uint64 {
	var id [8]byte
	r.randomBytes(id[:])
	return binary.BigEndian.Uint64(id[:]) | 1
}
