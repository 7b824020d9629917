package shooter

import "github.com/sortie/sortie/pkg/game"

// Scene is everything to draw in one frame. It needs no event, so a replay or a
// late arrival shows the same. Positions are centres, in logical pixels, and may
// lie outside the field.
type Scene struct {
	// Time is the moment shown, in steps since the match began.
	Time float64
	// Scroll is the distance flown in pixels, for backgrounds.
	Scroll float64
	// Tiles holds the terrain.
	Tiles []Tile
	// Sprites holds enemies, shots and pick-ups, from back to front.
	Sprites []Sprite
	// Warnings holds the dangers that are about to appear.
	Warnings []Warning
	// Bursts holds the effects that begin in this frame. Each is given once.
	Bursts []Burst
	// Ships has one element for each seat.
	Ships [Seats]Ship
	Stage Stage
	// Endless marks the swarm mode, which has no stage and no limit on lives.
	Endless bool
	// Boss is zero until the boss is announced, and after its death.
	Boss Boss
	// Outcome is Won or Lost for the last seconds of a match, and 0 before.
	Outcome game.Outcome
}

// Stage is the stage being played.
type Stage struct {
	// Number counts from 1 to Count.
	Number, Count int
	Title         string
	Theme         Theme
	Act           Act
	// Age is the number of steps since the act began.
	Age float64
	// Progress rises from 0 to 1, where the boss waits.
	Progress float64
	// Caption is a line for the players, such as a hint, or "". It stands for
	// some seconds.
	Caption string
	// Bonus is what each player earned by clearing the stage, during ActClear,
	// beside what their own lives were worth.
	Bonus int
	// Difficulty is "easy", "normal" or "hard".
	Difficulty string
}

// Theme is a stage's look and music. Draw an unknown one as ThemeBelt.
type Theme uint8

// The themes.
const (
	// ThemeBelt is an asteroid belt in open space.
	ThemeBelt Theme = iota
	// ThemeHollow is a living cavern.
	ThemeHollow
	// ThemeFoundry is the inside of a war machine.
	ThemeFoundry

	themeCount
)

// Act is a part of a stage.
type Act uint8

// The acts, in order. A stage with no boss goes from ActWaves to ActClear.
const (
	// ActIntro is three quiet seconds for the title.
	ActIntro Act = iota
	ActWaves
	// ActAlarm is three seconds of warning before the boss.
	ActAlarm
	ActBoss
	// ActClear is five quiet seconds after a victory.
	ActClear
)

// Tile is one square of terrain.
type Tile struct {
	X, Y float64
	// Column and Row stay with the tile, for choosing among pictures.
	Column, Row int
	// Breakable tiles give way to one shot.
	Breakable bool
	// Open holds the sides on which no tile of the same sort adjoins. Beyond the
	// top and bottom of the field, terrain goes on.
	Open Sides
}

// Sides is a set of a tile's sides.
type Sides uint8

// The sides.
const (
	SideTop Sides = 1 << iota
	SideRight
	SideBottom
	SideLeft
)

// Sprite is an enemy, a shot or a pick-up.
type Sprite struct {
	// ID is that of the thing's record, or 0 for a player's shot that the room
	// has not confirmed yet.
	ID   uint32
	Kind Kind
	// Seat is who fired a player's shot, and Level its power or charge, from 0
	// to MaxPower.
	Seat, Level int
	X, Y        float64
	// VX and VY are in pixels a step.
	VX, VY float64
	// Age is the number of steps since the thing set out on its present path, and
	// Left the number until it ends by itself, or 0 if it never does.
	Age, Left float64
	// Flash is 1 when an enemy takes a hit, and fades to 0.
	Flash float64
	// Windup rises from 0 to 1 before an enemy dives, falls, lunges or bursts.
	Windup float64
	// Hanging marks what is fixed to terrain above it.
	Hanging bool
	// Shut marks a core that cannot be hurt for now.
	Shut bool
	// Taken marks a pick-up that this player has had. It stays for the others.
	Taken bool
}

// Warning is an enemy or an enemy shot that is about to appear.
type Warning struct {
	Kind Kind
	// X and Y are where an enemy will appear, which is usually just outside the
	// field, or where a shot will be fired from. A ray, a pillar and a shard are
	// already on their way, harmless, and these are where they are now.
	X, Y float64
	// Progress rises from 0 to 1, when the thing appears.
	Progress float64
}

// BurstKind names an effect.
type BurstKind uint8

// The effects.
const (
	// BurstExplosion is the end of an enemy, a ship or a tile.
	BurstExplosion BurstKind = iota
	// BurstSpark is a shot that hit something.
	BurstSpark
	// BurstMuzzle is a ship or an enemy firing.
	BurstMuzzle
	// BurstPickup is a pick-up being taken.
	BurstPickup
	// BurstDeflect is a player's shot that met armour or solid terrain.
	BurstDeflect
	// BurstBlock is an enemy's shot that a pod stopped.
	BurstBlock
	// BurstLaunch is a pod leaving its ship, and BurstDock its return.
	BurstLaunch
	BurstDock
	// BurstPhase is a boss entering its second or a later phase.
	BurstPhase
)

// Burst is the start of an effect, which the client animates.
type Burst struct {
	Kind BurstKind
	// Of is the kind of thing that exploded, hit, was fired or was taken.
	Of Kind
	// Seat is the owner of a ship, a pod or a player's shot, or who took a pick-up.
	Seat int
	X, Y float64
}

// Weapon is a ship's gun.
type Weapon uint8

// The weapons.
const (
	WeaponCannon Weapon = iota
	WeaponSpread
	WeaponLaser
	WeaponWave
)

// Limits of a ship's upgrades.
const (
	MaxPower    = 3
	MaxMissiles = 2
	MaxSpeed    = 2
)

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
	Lives  int
	Weapon Weapon
	// Power, Missiles and Speed count upgrades from 0. The cannon's power is 0.
	Power, Missiles, Speed int
	// Charge rises from 0 to MaxPower while fire is held. Its whole part is the
	// level of the beam that letting go would fire.
	Charge float64
	Pod    Pod
	Score  int64
	// Chain counts kills in quick succession, and Multiplier is what it makes the
	// next one worth, from 1 to 5. ChainLeft falls from 1 to 0, when it breaks.
	Chain, Multiplier int
	ChainLeft         float64
}

// Pod is a ship's pod.
type Pod struct {
	// OnField is false when the ship's is, and in the swarm mode.
	OnField bool
	Docked  bool
	X, Y    float64
}

// Boss is the state of the boss fight.
type Boss struct {
	// Kind is that of its main part. It is known from ActAlarm on.
	Kind Kind
	// Phase counts from 1 to 3. Each takes a third of the health.
	Phase             int
	Health, MaxHealth int
}

// Tally is one player's figures, for a table of results.
type Tally struct {
	// Kills counts enemies destroyed, and Losses ships lost.
	Kills, Losses int
	// BestChain is the longest run of kills in quick succession.
	BestChain int
	// Blocked counts the shots that the pod stopped.
	Blocked int
	// BossShare is the percentage of the bosses' damage that this player dealt.
	BossShare int
}
