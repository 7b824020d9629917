package shooter

import "github.com/sortie/sortie/pkg/game"

// Scene is everything to draw in one frame. Positions are centres, in logical
// pixels, and may lie a little outside the field.
type Scene struct {
	// Time is the moment shown, in steps since the match began.
	Time float64
	// Sprites holds all but the ships, from back to front.
	Sprites []Sprite
	// Warnings holds what is announced and has not appeared yet.
	Warnings []Warning
	// Bursts holds the effects that begin in this frame. Each is given once.
	Bursts []Burst
	// Ships has one element for each seat.
	Ships [Seats]Ship
	// Wave counts from 1 to Waves, and is 0 before the first.
	Wave, Waves int
	// Endless marks the swarm mode, which has no waves and no limit on lives.
	Endless bool
	// Boss is zero until the boss is announced, and after its death.
	Boss Boss
	// Outcome is Won or Lost for the last seconds of a match, and 0 before.
	Outcome game.Outcome
}

// Sprite is an enemy, a shot or a pick-up.
type Sprite struct {
	// ID is that of the thing's record, or 0 for a player's shot that the room
	// has not confirmed yet.
	ID   uint32
	Kind Kind
	// Seat is who fired a player's shot.
	Seat int
	X, Y float64
	// VX and VY are in pixels a step.
	VX, VY float64
	// Age is the number of steps since the thing set out on its present path.
	Age float64
	// Flash is 1 when an enemy takes a hit, and fades to 0.
	Flash float64
}

// Warning is an enemy or an enemy shot that is about to appear.
type Warning struct {
	ID   uint32
	Kind Kind
	// X and Y are where an enemy will appear, which is usually just outside the
	// field, or where a shot will be fired from.
	X, Y float64
	// Progress rises from 0 to 1, when the thing appears.
	Progress float64
}

// BurstKind names an effect.
type BurstKind uint8

// The effects.
const (
	// BurstExplosion is the end of an enemy or a ship.
	BurstExplosion BurstKind = iota
	// BurstSpark is a shot that hit something.
	BurstSpark
	// BurstMuzzle is a ship firing.
	BurstMuzzle
	// BurstPickup is a pick-up being taken.
	BurstPickup
)

// Burst is the start of an effect, which the client animates.
type Burst struct {
	Kind BurstKind
	// Of is the kind of thing that exploded, hit, was fired or was taken.
	Of Kind
	// Seat is the owner, if that thing is a ship or a player's shot.
	Seat int
	X, Y float64
}

// Ship is one seat's ship and standing. It is zero for a vacant seat.
type Ship struct {
	Presence game.Presence
	// OnField is false while the ship waits to enter, its player is absent, or
	// it has no life left. Position and velocity mean nothing then.
	OnField bool
	X, Y    float64
	// VX and VY are in pixels a step.
	VX, VY float64
	// Shield is the number of steps for which the ship cannot be hurt.
	Shield int
	// Lives includes the one being played.
	Lives int
	// Power is the number of barrels, from 1 to MaxPower.
	Power int
	Score int64
}

// Boss is the state of the boss fight.
type Boss struct {
	// Phase counts from 1 to 3.
	Phase             int
	Health, MaxHealth int
}
