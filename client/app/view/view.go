// Package view is the seam between the client's menus and one game's picture and
// sound. The client knows no particular game: it is given a [Game] for each.
// Every call here is made on one goroutine.
package view

import (
	"slices"
	"time"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/client/app/sound"
	"github.com/sortie/sortie/pkg/game"
)

// Game is all that the client needs to play one game. Only Rules and NewView
// are required.
type Game struct {
	// Rules runs single-player matches, and names the game.
	Rules game.Game
	// NewView makes the picture of one match. It is also called after each seek in
	// a replay, and a spectator may arrive at any step. So it should be cheap, and
	// whatever lasts should be drawn from the frame and not from past events.
	NewView func(Host) View
	// Controls turn keys into the game's input.
	Controls []Control
	// Hints tell of the keys that a [Handler] takes.
	Hints []Hint
	// Emblem returns a seat's colour, and nil or a picture of at most 160 by 110.
	// It is asked only about the seats that Rules declares.
	Emblem func(seat int) (*canvas.Sprite, canvas.Color)
	// Sprites are painted ahead of a match, so that none of its frames waits.
	Sprites []*canvas.Sprite
	// Bots is the number of bots that single-player offers at first. It is raised
	// to what the game needs.
	Bots int
	// SoloOptions are the defaults that differ in single-player.
	SoloOptions game.Options
	// Linger is how long the last frame is still drawn, before the results.
	Linger time.Duration
}

// Control is one of a game's buttons. The player may give it other keys.
type Control struct {
	// Name is unique in the game: "Move up". Options shows it, and saves keys under it.
	Name string
	// Label, if set, replaces the name in hints, where neighbours that have one
	// label share a hint: "Move".
	Label string
	Input game.Input
	// Keys are its usual keys, on keyboard, mouse and gamepad. Hints show the first
	// of each device. The client keeps Esc, Enter, F3, F11, PadStart and PadBack.
	Keys []input.Key
	// Automatic marks the button that the "automatic fire" setting holds down. With
	// no Keys, only that setting does.
	Automatic bool
}

// Bound returns the buttons that a key presses.
func Bound(controls []Control, key input.Key) (buttons game.Input) {
	for _, control := range controls {
		if slices.Contains(control.Keys, key) {
			buttons |= control.Input
		}
	}
	return buttons
}

// Hint says what some keys do. The first of the device in use is shown.
type Hint struct {
	Does string
	Keys []input.Key
}

// Host is what the client does for a view.
type Host interface {
	// Play starts a sound.
	Play(effect sound.Effect)
	// SetMusic fades to a piece, or to none for nil. The piece that is playing
	// carries on, so it may be named every frame.
	SetMusic(music *sound.Music)
	// Command sends the game a command. Later, between frames, answered is given nil
	// or the refusal. If answered is nil, the client shows a refusal itself.
	Command(text string, answered func(refusal error))
	// Hold holds buttons besides those of the Controls, until the next call or until
	// the match loses the keys. It is for steering by mouse.
	Hold(buttons game.Input)
	// Bound returns the buttons that a key holds, as the player has set it.
	Bound(key input.Key) game.Input
}

// View shows one match. It may also be a [Handler] and a [Reporter].
type View interface {
	// Event is given each of the game's events, in order.
	Event(event game.Event)
	// Draw covers the whole canvas. It must not keep frame's memory.
	Draw(c *canvas.Canvas, frame *Frame)
}

// Handler is a [View] that takes input of its own.
type Handler interface {
	// Handle is given a seated player's events, unless a menu or the chat is open:
	// it gets FocusLost when one opens. It reports whether it used the event. An
	// unused Esc opens the menu, and an unused Enter or T the chat.
	Handle(e input.Event) bool
}

// Reporter is a [View] that adds to the table of results.
type Reporter interface {
	// Report is called once the match's last frame has been drawn.
	Report() Report
}

// Report is a game's own part of the results.
type Report struct {
	// Summary is a line that says how the match ended.
	Summary string
	// Columns stand between the names and the scores. Up to five fit.
	Columns []Column
	// NoScore leaves the scores out.
	NoScore bool
}

// Column is a heading, and a short text for each seat.
type Column struct {
	Title string
	Seats [game.MaxSeats]string
}

// Frame is the moment to draw.
type Frame struct {
	// Sight is drawn at Sight.Step()-1+Fraction. Its Seat is game.Spectator for one
	// who watches, live or in a replay. Its step goes back if a room is rewound.
	game.Sight
	// Fraction is from 0 to 1 for a player of a real-time game. In other cases it
	// may grow past 1 until the next view comes.
	Fraction float64
	// Elapsed is the match's time since the last frame: none in a pause, and more
	// or less than the clock's in a replay at another speed.
	Elapsed time.Duration
	// Players has an element for each seat, which is zero if it is vacant.
	Players [game.MaxSeats]Player
	// Options are the room's. The map must not be changed.
	Options game.Options
	// Online is false in single-player and replays, where latency means nothing.
	Online bool
	// Replay is true in a replay.
	Replay bool
	// Shake and Flashes say whether the player allows the picture to shake, and
	// large parts of it to flash or strobe.
	Shake, Flashes bool
	// Device is the one that the player used last.
	Device input.Device
}

// Player is who has a seat.
type Player struct {
	Name string
	// Latency is the round trip from the player to the room, or 0 while unknown.
	Latency time.Duration
	// Bot marks a seat that the room plays, and Away one whose link is down.
	Bot, Away bool
}
