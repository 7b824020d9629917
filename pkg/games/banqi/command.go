package banqi

import (
	"errors"
	"fmt"
	"strings"

	"github.com/sortie/sortie/pkg/game"
)

// The commands other than a [Move].
const (
	CommandResign = "RESIGN"
	// CommandDraw offers a draw, or agrees to one that is on offer.
	CommandDraw    = "DRAW"
	CommandAccept  = "ACCEPT"
	CommandDecline = "DECLINE"
)

// commands is the table of what a player may send.
var commands = []struct {
	// usage is the command's word, and an example of each square that it takes.
	usage, help string
	perform     func(m *match, seat int, squares []Square, emit game.Emit) error
}{
	{"FLIP a1", "turn up a face-down piece", (*match).commandFlip},
	{"MOVE a1 a2", "step to an empty square, or capture", (*match).commandMove},
	{CommandResign, "give up the game", (*match).resign},
	{CommandDraw, "offer a draw", (*match).offer},
	{CommandAccept, "agree to the draw on offer", (*match).accept},
	{CommandDecline, "refuse the draw on offer", (*match).decline},
}

func (m *match) Command(seat int, text string, emit game.Emit) error {
	if m.Ending != 0 {
		return errOver
	}
	words := strings.Fields(text)
	var known []string
	for _, command := range commands {
		usage := strings.Fields(command.usage)
		if len(words) == 0 || !strings.EqualFold(words[0], usage[0]) {
			known = append(known, command.usage)
			continue
		}
		if len(words) != len(usage) {
			return fmt.Errorf("write it like this: %s", command.usage)
		}
		squares := make([]Square, len(words)-1)
		for i, word := range words[1:] {
			var err error
			if squares[i], err = parseSquare(word); err != nil {
				return err
			}
		}
		return command.perform(m, seat, squares, emit)
	}
	return fmt.Errorf("banqi has no such command; it has %s", strings.Join(known, ", "))
}

func parseSquare(word string) (Square, error) {
	name := strings.ToLower(word)
	if len(name) != 2 || name[0] < 'a' || name[0] >= 'a'+Files || name[1] < '1' || name[1] >= '1'+Ranks {
		return 0, fmt.Errorf("%.20q is not a square: they run from a1 to h4", word)
	}
	return SquareAt(int(name[0]-'a'), int(name[1]-'1')), nil
}

func (m *match) commandFlip(seat int, squares []Square, emit game.Emit) error {
	return m.attempt(seat, Move{squares[0], squares[0]}, emit)
}

func (m *match) commandMove(seat int, squares []Square, emit game.Emit) error {
	if squares[0] == squares[1] {
		return errors.New("a move needs two different squares")
	}
	return m.attempt(seat, Move{squares[0], squares[1]}, emit)
}

func (m *match) attempt(seat int, move Move, emit game.Emit) error {
	if err := m.Check(seat, move); err != nil {
		return err
	}
	m.play(move, emit)
	return nil
}

func (m *match) resign(seat int, _ []Square, emit game.Emit) error {
	m.end(Resigned, opponent(seat), emit)
	return nil
}

// offer allows one offer between a player's turns, so that none can pester.
func (m *match) offer(seat int, _ []Square, emit game.Emit) error {
	switch {
	case m.Offer == opponent(seat):
		return m.accept(seat, nil, emit)
	case m.Offer == seat:
		return errors.New("your offer of a draw still stands")
	case m.Offered[seat]:
		return errors.New("take a turn before you offer a draw again")
	}
	m.Offer, m.Offered[seat] = seat, true
	emit(game.Event{To: game.Everyone, Kind: eventOffer, Args: []int32{int32(seat)}})
	return nil
}

var errNoOffer = errors.New("your opponent has not offered a draw")

func (m *match) accept(seat int, _ []Square, emit game.Emit) error {
	if m.Offer != opponent(seat) {
		return errNoOffer
	}
	m.end(Agreed, Nobody, emit)
	return nil
}

func (m *match) decline(seat int, _ []Square, emit game.Emit) error {
	if m.Offer != opponent(seat) {
		return errNoOffer
	}
	m.Offer = Nobody
	emit(game.Event{To: game.Everyone, Kind: eventDecline, Args: []int32{int32(seat)}})
	return nil
}
