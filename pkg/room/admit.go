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

const (
	// MaxSpectators is how many may watch one room.
	MaxSpectators = 32
	// maxPlayerID is the longest id of a player, in characters.
	maxPlayerID = 128
)

// The reasons that Admit turns a player away.
var (
	ErrFull    = errors.New("the room is full")
	ErrPlaying = errors.New("the match has begun, and this game takes no players in mid-match")
	ErrKicked  = errors.New("the room's owner has kicked the player")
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
	// Seat is game.Spectator for one who watches.
	Seat int
	// Link is the number that their datagrams carry.
	Link int
	Key  netcode.Key
}

// Admit gives a player the first free seat, or else a bot's. A player who has a
// seat keeps it, under a fresh key that ends their old connection.
func (r *Room) Admit(now time.Duration, player Player) (Admission, error) {
	s := r.state
	if seat := s.placeOf(player.ID); seat >= 0 && s.isSeat(seat) {
		return r.admit(now, player, seat)
	}
	seat := slices.Index(s.seats(), nil)
	if seat < 0 {
		seat = slices.IndexFunc(s.seats(), isBot)
	}
	switch {
	case seat < 0:
		return Admission{}, ErrFull
	case s.Playing && !s.info.JoinMidMatch:
		return Admission{}, ErrPlaying
	}
	return r.admit(now, player, seat)
}

// Watch admits a spectator, who takes no seat, and gives up any that they had.
func (r *Room) Watch(now time.Duration, player Player) (Admission, error) {
	s := r.state
	place := s.placeOf(player.ID)
	if place < 0 || s.isSeat(place) {
		place = len(s.Members)
		if free := slices.Index(s.Members[s.info.MaxSeats:], nil); free >= 0 {
			place = s.info.MaxSeats + free
		}
	}
	if place >= s.info.MaxSeats+MaxSpectators {
		return Admission{}, ErrFull
	}
	return r.admit(now, player, place)
}

func (r *Room) admit(now time.Duration, player Player, place int) (Admission, error) {
	if err := cmp.Or(
		wire.CheckText("the player's id", player.ID, maxPlayerID),
		wire.CheckText("the player's name", player.Name, play.MaxName),
	); err != nil {
		return Admission{}, err
	}
	switch {
	case player.ID == "":
		return Admission{}, errors.New("the player has no id")
	case r.ended():
		return Admission{}, ErrClosed
	case r.state.keepsOut(player):
		return Admission{}, ErrKicked
	}
	s := r.state
	entry := admission{Player: player, Link: s.freeLink(), Timeline: r.newTimeline()}
	r.randomBytes(entry.Key[:])
	if old := s.placeOf(player.ID); old >= 0 && old != place {
		r.batch.add(op{kind: opRemove, seat: old, number: uint64(play.ReasonReplaced)})
	}
	r.batch.add(op{kind: opAdmit, seat: place, data: mustMarshal(entry)})
	r.commit(now)
	return Admission{Seat: s.seatAt(place), Link: int(entry.Link), Key: entry.Key}, nil
}

// Remove puts a player or spectator out, and tells them why. It reports whether
// they were here.
func (r *Room) Remove(now time.Duration, playerID string, why play.Reason) bool {
	seat := r.state.placeOf(playerID)
	if seat < 0 || r.ended() {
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
