// Package input describes what a player does with keyboard and mouse, in terms
// that belong to no windowing library.
package input

// Key is a place on the keyboard, whatever the layout prints on it: its USB
// usage number. Keys are named after the US layout.
type Key uint16

// The keys that the client gives a meaning to.
const (
	KeyA         Key = 4
	KeyD         Key = 7
	KeyS         Key = 22
	KeyW         Key = 26
	KeyZ         Key = 29
	KeyEnter     Key = 40
	KeyEscape    Key = 41
	KeyBackspace Key = 42
	KeyTab       Key = 43
	KeySpace     Key = 44
	KeyF3        Key = 60
	KeyF11       Key = 68
	KeyInsert    Key = 73
	KeyHome      Key = 74
	KeyPageUp    Key = 75
	KeyDelete    Key = 76
	KeyEnd       Key = 77
	KeyPageDown  Key = 78
	KeyRight     Key = 79
	KeyLeft      Key = 80
	KeyDown      Key = 81
	KeyUp        Key = 82
	KeyPadEnter  Key = 88
)

// Kind says what an [Event] reports.
type Kind uint8

// The kinds of event.
const (
	// Press and Release report Key. Press also sets Letter and the modifiers.
	Press Kind = iota + 1
	Release
	// Type reports Text that was typed or pasted.
	Type
	// Compose reports the unfinished Text of an input method, or "" for none.
	Compose
	// Point and Click report the mouse at X, Y on the canvas.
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
	switch {
	case e.Key == KeyUp:
		return Up
	case e.Key == KeyDown:
		return Down
	case e.Key == KeyLeft:
		return Left
	case e.Key == KeyRight:
		return Right
	case e.Key == KeyTab && e.Shift:
		return Previous
	case e.Key == KeyTab:
		return Next
	case e.Repeat:
		return None
	case e.Key == KeyEnter || e.Key == KeyPadEnter:
		return Confirm
	case e.Key == KeyEscape:
		return Back
	default:
		return None
	}
}

// Pressed reports whether the event is a fresh press of the key.
func (e Event) Pressed(key Key) bool { return e.Kind == Press && !e.Repeat && e.Key == key }

// Shortcut reports whether the event is a fresh press of the letter alone.
func (e Event) Shortcut(letter rune) bool {
	return e.Kind == Press && !e.Repeat && !e.Control && e.Letter == letter
}

// LetterOf returns the shortcut letter of a key that types symbol. Where the
// layout is not Latin, that is the letter in the same place on a US keyboard.
func LetterOf(key Key, symbol rune) rune {
	switch {
	case symbol >= 'a' && symbol <= 'z':
		return symbol
	case symbol > 0x7f && key >= KeyA && key <= KeyZ:
		return 'a' + rune(key-KeyA)
	default:
		return 0
	}
}
