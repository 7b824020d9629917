// Package input describes what a player does with keyboard, mouse and gamepad,
// in terms that belong to no windowing library.
package input

// Kind says what an [Event] reports.
type Kind uint8

// The kinds of event.
const (
	// Press and Release report Key, which may be a gamepad's or a mouse's. Press
	// also sets Letter and the modifiers. A mouse's buttons also set X and Y.
	Press Kind = iota + 1
	Release
	// Type reports Text that was typed or pasted.
	Type
	// Compose reports the unfinished Text of an input method, or "" for none.
	Compose
	// Point reports the mouse at X, Y on the canvas. Click stands for the Press
	// of MouseLeft.
	Point
	Click
	// Scroll reports the wheel turned down by Y notches.
	Scroll
	// FocusLost means that keys may be released unseen from now on.
	FocusLost
	// Quit asks the program to end.
	Quit
)

// Event is one thing that the player did.
type Event struct {
	Kind Kind
	Key  Key
	// Letter is the lower-case Latin letter that the key stands for in
	// shortcuts, or 0.
	Letter rune
	// Control is also set by the Command key.
	Control, Shift, Repeat bool
	Text                   string
	X, Y                   float64
}

// Action is what an event means to a menu, whatever device it came from.
type Action uint8

// The actions.
const (
	None Action = iota
	Up
	Down
	Left
	Right
	Next
	Previous
	Confirm
	Back
)

// Action returns the event's meaning to a menu. A held key repeats movement,
// but never confirms or backs out of one screen after another.
func (e Event) Action() Action {
	if e.Kind != Press {
		return None
	}
	switch action := actions[e.Key]; {
	case e.Key == KeyTab && e.Shift:
		return Previous
	case e.Repeat && (action == Confirm || action == Back):
		return None
	default:
		return action
	}
}

var actions = map[Key]Action{
	KeyUp: Up, PadUp: Up, StickUp: Up,
	KeyDown: Down, PadDown: Down, StickDown: Down,
	KeyLeft: Left, PadLeft: Left, StickLeft: Left,
	KeyRight: Right, PadRight: Right, StickRight: Right,
	KeyTab: Next, PadRB: Next, PadLB: Previous,
	KeyEnter: Confirm, KeyNumEnter: Confirm, PadA: Confirm,
	KeyEscape: Back, PadB: Back,
}

// Pressed reports whether the event is a fresh press of the key.
func (e Event) Pressed(key Key) bool { return e.Kind == Press && !e.Repeat && e.Key == key }

// Shortcut reports whether the event is a fresh press of the letter alone.
func (e Event) Shortcut(letter rune) bool {
	return e.Kind == Press && !e.Repeat && !e.Control && e.Letter == letter
}
