// Package banqi draws banqi, makes its sounds, and turns clicks, keys and a
// gamepad into its commands.
package banqi

import (
	"cmp"
	"fmt"
	"strconv"
	"time"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/client/app/view"
	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/pkg/game"
	rules "github.com/sortie/sortie/pkg/games/banqi"
)

// Game returns banqi for the client.
func Game() view.Game {
	return view.Game{
		Rules:   rules.Game{},
		NewView: func(host view.Host) view.View { return &table{host: host, cursor: rules.SquareAt(3, 1)} },
		Hints: []view.Hint{
			{Does: "Flip, pick up or put down", Keys: []input.Key{input.MouseLeft, input.KeySpace, input.PadA}},
			{Does: "Put back", Keys: []input.Key{input.MouseRight, input.KeyBackspace, input.PadB}},
		},
		// A seat has no colour until the first flip, so neither is red or black.
		Emblem: func(seat int) (*canvas.Sprite, canvas.Color) {
			return seatEmblem, []canvas.Color{gold, jadeLight}[seat%rules.Seats]
		},
		Sprites: allSprites(),
		Bots:    1,
		Linger:  3 * time.Second,
	}
}

// Lengths of animations, in seconds.
const (
	turnSeconds   = 0.42
	noticeSeconds = 4
)

// table is one match on the screen. All that it shows comes from the newest
// view, and what moves or sounds from how that differs from the one before.
type table struct {
	host view.Host
	// state is sound once known is set. spare takes the next view.
	state, spare rules.State
	known        bool
	seat         int
	names        [rules.Seats]string
	step         uint32
	moves        []rules.Move // the player's own, on their turn

	// now is the time drawn so far. The others are when something began.
	now, turnAt, endAt, noticeAt float64
	notice                       string
	// dropped says that the player dragged the last piece moved to its square.
	dropped bool
	// warnedAt is the last second of the player's clock that has ticked.
	warnedAt int

	hand
	cursor rules.Square
}

// Event ignores events, since the view holds all that they say.
func (t *table) Event(game.Event) {}

func (t *table) Draw(c *canvas.Canvas, frame *view.Frame) {
	t.follow(frame)
	c.Scroll(backdrop, 0)
	if !t.known {
		return
	}
	t.drawSide(c, frame)
	t.drawPlayers(c, frame)
	t.drawBoard(c)
	t.drawNotice(c)
	t.drawEnding(c)
}

// follow takes in a frame.
func (t *table) follow(frame *view.Frame) {
	t.now += frame.Elapsed.Seconds()
	t.seat, t.step = frame.Seat, uint32(max(0, float64(frame.Step())-1+frame.Fraction))
	if t.seat >= rules.Seats {
		t.seat = game.Spectator
	}
	for seat := range t.names { // a player who leaves keeps their name
		t.names[seat] = cmp.Or(frame.Players[seat].Name, t.names[seat], fmt.Sprint("Player ", seat+1))
	}
	if !t.spare.Read(frame.View) {
		return
	}
	t.state, t.spare = t.spare, t.state
	if t.known {
		t.react(&t.spare)
	} else {
		t.known, t.turnAt, t.endAt = true, t.now-turnSeconds, t.now-turnSeconds
	}
	if t.moves = nil; t.state.Turn == t.seat {
		t.moves = t.state.Moves()
	}
	if len(t.moves) == 0 {
		t.putBack()
	}
	t.warnOfClock()
	if t.state.Ending == 0 {
		t.host.SetMusic(music)
	} else {
		t.host.SetMusic(nil)
	}
}

// react starts the animations and sounds for what has changed.
func (t *table) react(before *rules.State) {
	s := &t.state
	if s.Turns != before.Turns {
		t.putBack()
		t.notice, t.moved = "", false
	}
	if s.Turns > before.Turns {
		t.turnAt = t.now
		turn := s.Recent[len(s.Recent)-1]
		t.dropped = t.dropped && turn.Seat == t.seat
		t.host.Play(soundOf(turn))
	}
	switch {
	case s.Ending != 0 && before.Ending == 0:
		t.endAt = t.now
		t.host.Play(endingSound(s.Winner, t.seat))
	case s.Offer != rules.Nobody && s.Offer != before.Offer:
		t.notice = ""
		t.host.Play(offerSound)
	case s.Ending == 0 && s.Offer == rules.Nobody && before.Offer != rules.Nobody:
		t.tell(t.names[1-before.Offer] + " declines the draw")
	}
}

// lowClock is the time left, in steps, from which a clock shows and sounds urgent.
const lowClock = 10 * rules.StepRate

func (t *table) warnOfClock() {
	if len(t.moves) == 0 {
		return
	}
	left := t.state.Clock(t.seat, t.step)
	if second := (left + rules.StepRate - 1) / rules.StepRate; left <= lowClock && second != t.warnedAt {
		t.warnedAt = second
		t.host.Play(tickSound)
	}
}

// tell shows a sentence for a moment.
func (t *table) tell(sentence string) { t.notice, t.noticeAt = sentence, t.now }

// Report gives the results each player's colour, captures and clock.
func (t *table) Report() view.Report {
	if !t.known || t.state.Ending == 0 {
		return view.Report{NoScore: true}
	}
	s, columns := &t.state, []view.Column{{Title: "Colour"}, {Title: "Captures"}, {Title: "Time left"}}
	for seat := range rules.Seats {
		columns[0].Seats[seat] = ui.Capital(s.Colour(seat).String())
		columns[1].Seats[seat] = strconv.Itoa(s.Captures(seat))
		columns[2].Seats[seat] = rules.ClockText(s.Clock(seat, t.step))
	}
	return view.Report{Summary: s.Ending.Sentence(s.Winner, t.names[:]), Columns: columns, NoScore: true}
}
