package banqi

import (
	"slices"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/pkg/game"
	rules "github.com/sortie/sortie/pkg/games/banqi"
)

// hand is what the player is in the middle of doing.
type hand struct {
	// holding says that the piece on the square held is picked up, and dragging that
	// it follows the mouse. again marks a second press on it, which puts it back.
	holding, dragging, again bool
	held                     rules.Square
	pointer                  canvas.Point
	// keys says that the cursor was last moved by keyboard or gamepad, and pointing
	// that the mouse is over it.
	keys, pointing bool
	// resigning says that the player is being asked whether they mean it.
	resigning bool
	// moved says that a move has been sent for this turn, which the view does not show yet.
	moved bool
}

func (h *hand) putBack() { h.holding, h.dragging = false, false }

// Handle plays by mouse, keyboard or gamepad.
func (t *table) Handle(e input.Event) bool {
	if !t.known || t.seat == game.Spectator || t.state.Ending != 0 {
		return false
	}
	if t.pressButton(e) {
		return true
	}
	action := e.Action()
	switch {
	case e.Kind == input.FocusLost:
		t.dragging = false
		return false
	case e.Kind == input.Point:
		t.point(e)
		return false
	case e.Kind == input.Click:
		t.click(e)
	case e.Kind == input.Release && e.Key == input.MouseLeft:
		t.letGo(e)
	case action == input.Back || e.Pressed(input.KeyBackspace) || e.Pressed(input.MouseRight):
		busy := t.holding || t.resigning
		t.putBack()
		t.resigning = false
		return busy
	case e.Pressed(input.KeySpace) || e.Pressed(input.PadA):
		if t.keys || t.pointing { // a cursor that nobody has seen must not flip a piece
			t.choose(t.cursor)
		}
		t.keys = true
	case action >= input.Up && action <= input.Right:
		t.steer(action)
	default:
		return false
	}
	return true
}

func (t *table) steer(action input.Action) {
	way := map[input.Action][2]int{input.Up: {0, 1}, input.Down: {0, -1}, input.Left: {-1, 0}, input.Right: {1, 0}}[action]
	t.keys, t.dragging = true, false
	t.cursor = rules.SquareAt(min(max(t.cursor.File()+way[0], 0), rules.Files-1), min(max(t.cursor.Rank()+way[1], 0), rules.Ranks-1))
}

func (t *table) point(e input.Event) {
	t.pointer, t.keys = canvas.Point{X: e.X, Y: e.Y}, false
	square, onBoard := squareAt(e.X, e.Y)
	if t.pointing = onBoard; onBoard {
		t.cursor = square
	}
}

func (t *table) click(e input.Event) {
	t.point(e)
	t.again = t.pointing && t.holding && t.held == t.cursor
	switch {
	case !t.pointing:
		t.putBack()
	case !t.again:
		t.choose(t.cursor)
	}
	t.dragging = t.holding && t.held == t.cursor
}

func (t *table) letGo(e input.Event) {
	if !t.dragging {
		return
	}
	t.dragging = false
	switch t.point(e); {
	case !t.pointing, t.cursor == t.held && t.again:
		t.putBack()
	case t.cursor != t.held:
		t.dropped = t.attempt(rules.Move{From: t.held, To: t.cursor})
	}
}

// choose does with a square whatever the player must mean. With a piece in hand
// it never flips, since a flip cannot be taken back.
func (t *table) choose(square rules.Square) {
	piece := t.state.Board[square]
	own := piece.Colour() != rules.NoColour && piece.Colour() == t.state.Colour(t.seat)
	t.resigning, t.dropped = false, false
	switch {
	case t.holding && (square == t.held || piece == rules.FaceDown):
		t.putBack()
	case own && len(t.moves) > 0:
		t.holding, t.held = true, square
		if t.host.Play(liftSound); !slices.ContainsFunc(t.moves, func(m rules.Move) bool { return m.From == square }) {
			t.tell("That " + piece.Kind().String() + " has no move")
		}
	case t.holding:
		t.attempt(rules.Move{From: t.held, To: square})
	case piece == rules.FaceDown:
		t.attempt(rules.Move{From: square, To: square})
	case piece != rules.Empty: // the rules say why it cannot be moved
		t.attempt(rules.Move{From: square, To: square ^ 1})
	}
}

// attempt sends a move, unless the rules already have an objection.
func (t *table) attempt(move rules.Move) (sent bool) {
	if t.moved {
		return false
	}
	if err := t.state.Check(t.seat, move); err != nil {
		t.refuse(err)
		return false
	}
	t.putBack()
	t.moved = true
	t.send(move.String())
	return true
}

func (t *table) send(command string) {
	t.host.Command(command, func(refusal error) {
		if refusal != nil {
			t.moved = false
			t.refuse(refusal)
		}
	})
}

func (t *table) refuse(why error) {
	t.tell(ui.Capital(why.Error()))
	t.host.Play(refusalSound)
}

// button is one of the two beside the board.
type button struct {
	label  string
	letter rune
	// press is nil while the button can do nothing.
	press func()
	// urgent marks the answers to a question.
	urgent bool
}

// padButtons press the first button and the second.
var padButtons = [2]input.Key{input.PadX, input.PadY}

// buttons returns what the two buttons do now. Resigning is confirmed with the
// other button, so that a double click cannot do it.
func (t *table) buttons() [2]button {
	sends := func(command string) func() {
		return func() {
			t.resigning = false
			t.send(command)
		}
	}
	asks := func(resigning bool) func() { return func() { t.resigning = resigning } }
	draw, resign := button{label: "Offer draw", letter: 'd', press: sends(rules.CommandDraw)}, button{label: "Resign", letter: 'r', press: asks(true)}
	switch s := &t.state; {
	case s.Ending != 0:
		draw.press, resign.press = nil, nil
	case t.resigning:
		return [2]button{{"Resign", 'y', sends(rules.CommandResign), true}, {"Play on", 'n', asks(false), true}}
	case s.Offer == 1-t.seat:
		return [2]button{{"Accept", 'y', sends(rules.CommandAccept), true}, {"Decline", 'n', sends(rules.CommandDecline), true}}
	case s.Offer == t.seat || s.Offered[t.seat]:
		draw.press = nil
	}
	return [2]button{draw, resign}
}

func (t *table) pressButton(e input.Event) bool {
	for i, b := range t.buttons() {
		if b.press != nil && (e.Shortcut(b.letter) || e.Pressed(padButtons[i]) || e.Kind == input.Click && buttonArea(i).Contains(e.X, e.Y)) {
			t.host.Play(liftSound)
			b.press()
			return true
		}
	}
	return false
}
