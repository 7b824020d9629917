// Package view is the seam between the client's menus and one game's picture.
// The client knows no particular game: it is given a [Game] for each.
package view

import (
	"time"

	"github.com/sortie/sortie/client/internal/canvas"
	"github.com/sortie/sortie/client/internal/input"
	"github.com/sortie/sortie/pkg/game"
)

// Game is all that the client needs to play one game.
type Game struct {
	// Rules runs single-player matches, and names the game.
	Rules game.Game
	// Controls turn keys into the game's input.
	Controls []Control
	// NewView makes the picture of one match.
	NewView func() View
	// Emblem, if set, returns a seat's colour, and a picture of at most 160 by 110.
	Emblem func(seat int) (*canvas.Sprite, canvas.Color)
	// Sprites are painted ahead of a match, so that none of its frames waits.
	Sprites []*canvas.Sprite
}

// Control is one of a game's buttons.
type Control struct {
	// Label says what it does. Neighbours with one label share a hint.
	Label string
	Input game.Input
	// Keys are its keys. The first is the one that hints show.
	Keys []input.Key
	// Automatic marks the button that the "automatic fire" setting holds down.
	Automatic bool
}

// View draws one match.
type View interface {
	// Event is given each of the game's events, in order.
	Event(event game.Event)
	// Draw covers the whole canvas. It must not keep frame's memory.
	Draw(c *canvas.Canvas, frame *Frame)
}

// Frame is the moment to draw.
type Frame struct {
	// Sight is drawn at Sight.Step()-1+Fraction.
	game.Sight
	Fraction float64
	// Elapsed is the time since the last frame.
	Elapsed time.Duration
	// Players has an element for each seat, which is zero if it is vacant.
	Players [game.MaxSeats]Player
	// Online is false in single-player, where latency means nothing.
	Online bool
	// Shake says whether the player allows the picture to shake.
	Shake bool
}

// Player is who has a seat.
type Player struct {
	Name string
	// Latency is the round trip from the player to the room.
	Latency time.Duration
}
