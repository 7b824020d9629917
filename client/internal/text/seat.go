package text

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/game/narration"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/protocol/lobby"
	"github.com/sortie/sortie/protocol/play"
)

// viewPatience bounds the wait for a match's first view.
const viewPatience = 5 * time.Second

// seat is the player's place in a room, and what they have been told of it.
type seat struct {
	room      *player.Room
	turnBased bool
	narrator  narration.Narrator // or nil

	state player.RoomState
	// names is by seat, as words. One who left keeps theirs until another sits there.
	names [game.MaxSeats]string
	// frame is the newest view, which has been described if the game is turn-based.
	// Its Match is 0 before the first.
	frame player.Frame
	// told is the last result that needs no more telling.
	told *player.Result
}

func newSeat() *seat {
	s := new(seat)
	for i := range s.names {
		s.names[i] = fmt.Sprint("seat", i+1)
	}
	return s
}

func (s *seat) playing() bool { return s.state.Phase == play.Playing }

// hasView reports whether the frame is of the room's latest match.
func (s *seat) hasView() bool { return s.frame.Match != 0 && s.frame.Match == s.state.Match }

func (s *seat) learnNames() {
	for _, taken := range s.state.Seats {
		if taken.Seat >= 0 && taken.Seat < len(s.names) {
			s.names[taken.Seat] = quote(taken.Name)
		}
	}
}

func (s *seat) seatNames() []string { return s.names[:min(s.state.MaxSeats, len(s.names))] }

func (s *seat) moment() narration.Moment {
	step := max(0, float64(s.frame.Step())-1+s.frame.Fraction)
	return narration.Moment{View: s.frame.View, Step: uint32(step), Seat: s.frame.Seat, Names: s.seatNames()}
}

// look takes the newest view, and reports whether it shows anything new.
func (s *seat) look() bool {
	var newest player.Frame
	if !s.room.Frame(&newest) || newest.Match != s.state.Match { // its roster will follow
		return false
	}
	old := s.frame
	s.frame = newest
	if old.Match != newest.Match {
		return true
	}
	old.View.Step = newest.View.Step
	return !old.View.Equal(newest.View)
}

func (s *seat) moves() []string {
	if !s.playing() || !s.hasView() {
		return nil
	}
	return s.narrator.Moves(s.moment())
}

// awaitView gives a turn-based match under way a moment to show itself.
func (c *client) awaitView(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, viewPatience)
	defer cancel()
	// Without it the command has still succeeded, and the view is shown when it comes.
	_ = c.await(ctx, func() bool { s := c.seat; return s == nil || !s.turnBased || !s.playing() || s.hasView() })
}

func (c *client) describe() {
	for _, line := range c.seat.narrator.Describe(c.seat.moment()) {
		c.say(line.Topic, "%s", line.Text)
	}
}

// lacksWords refuses what only a game with a narrator can answer.
func (s *seat) lacksWords() error {
	if s.narrator == nil {
		return lobby.Errorf(lobby.CodeWrongState, "this client cannot put %s into words", s.state.Game)
	}
	return nil
}

func (c *client) board(context.Context, request) (string, error) {
	if err := c.seat.lacksWords(); err != nil {
		return "", err
	}
	if !c.seat.hasView() {
		return "", errNotPlaying
	}
	c.describe()
	return "", nil
}

func (c *client) listMoves(context.Context, request) (string, error) {
	if err := c.seat.lacksWords(); err != nil {
		return "", err
	}
	if !c.seat.playing() {
		return "", errNotPlaying
	}
	moves := c.seat.moves()
	if len(moves) > 0 {
		c.say("MOVES", "%s", strings.Join(moves, ", "))
	}
	return strconv.Itoa(len(moves)), nil
}

// gameCommand takes a line that is none of the client's own commands. If the
// room's game is turn-based and unknown, only the room can say whether it is a move.
func (c *client) gameCommand(ctx context.Context, first, line string) (string, error) {
	s := c.seat
	switch {
	case s != nil && s.narrator == nil && s.turnBased,
		s != nil && slices.ContainsFunc(c.gameCommands(s.state.Game), func(cmd command) bool { return cmd.word() == first }):
		return c.play(ctx, request{text: line})
	case s == nil && slices.Contains(c.words(), first):
		return "", c.lacks(needsRoom)
	}
	return "", errUnknown(first)
}

// play sends the game a command. In a turn-based game its OK follows the new view.
func (c *client) play(ctx context.Context, r request) (string, error) {
	return "", c.seat.room.Command(ctx, strings.Join(strings.Fields(r.text), " "))
}
