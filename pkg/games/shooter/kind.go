package shooter

// The size of the field, in logical pixels. The origin is its top left corner.
const (
	Width  = 640
	Height = 360
)

// Kind says what a thing is. Kinds travel in views and saves, so a number
// never changes its meaning.
type Kind uint8

// The kinds. Ships and their shots face right, and enemies face left.
const (
	// KindShip is a player's ship. Each seat's has its own shape and colour.
	KindShip Kind = iota
	// KindBolt is a player's shot.
	KindBolt
	// KindPower is a pick-up that adds a barrel to the gun.
	KindPower
	// KindShield is a pick-up that protects a ship for some seconds.
	KindShield
	// KindLife is a pick-up that brings back a fallen player, or adds a life.
	KindLife
	// KindBomb is an enemy shot that falls.
	KindBomb
	// KindOrb is a large, slow enemy shot.
	KindOrb
	// KindPellet is a small enemy shot.
	KindPellet
	// KindDrone flies straight, in formation.
	KindDrone
	// KindWeaver flies along a sine wave.
	KindWeaver
	// KindDart drifts in and then dives at a ship.
	KindDart
	// KindGunship is slow and armoured, and fires fans.
	KindGunship
	// KindLobber skims the bottom of the field and throws bombs.
	KindLobber
	// KindMine appears in the field, stands still and fires rings.
	KindMine
	// KindRock is falling debris.
	KindRock
	// KindCarrier is unarmed, and drops a pick-up.
	KindCarrier
	// KindBoss ends the stage.
	KindBoss

	kindCount
)

// Class groups the kinds that the rules treat alike.
type Class uint8

// The classes. Enemies and enemy shots hurt a ship that they touch.
const (
	ClassShip Class = iota
	ClassPlayerShot
	ClassPickup
	ClassEnemy
	ClassEnemyShot
)

// Hurts reports whether things of this class destroy a ship.
func (c Class) Hurts() bool { return c == ClassEnemy || c == ClassEnemyShot }

// Size is a width and a height in logical pixels, both even.
type Size struct{ W, H int }

// traits is what all things of one kind have in common.
type traits struct {
	name           string
	class          Class
	size, hitbox   Size
	health, points int32
}

// Whatever hurts has a hitbox smaller than its picture, and a pick-up has a
// larger one, so that a close call goes the player's way.
var kinds = [kindCount]traits{
	KindShip:    {"ship", ClassShip, Size{32, 18}, Size{12, 6}, 0, 0},
	KindBolt:    {"bolt", ClassPlayerShot, Size{14, 4}, Size{14, 8}, 0, 0},
	KindPower:   {"power", ClassPickup, Size{16, 16}, Size{36, 30}, 0, 100},
	KindShield:  {"shield", ClassPickup, Size{16, 16}, Size{36, 30}, 0, 100},
	KindLife:    {"life", ClassPickup, Size{16, 16}, Size{36, 30}, 0, 100},
	KindBomb:    {"bomb", ClassEnemyShot, Size{10, 10}, Size{6, 6}, 0, 0},
	KindOrb:     {"orb", ClassEnemyShot, Size{12, 12}, Size{8, 8}, 0, 0},
	KindPellet:  {"pellet", ClassEnemyShot, Size{8, 8}, Size{4, 4}, 0, 0},
	KindDrone:   {"drone", ClassEnemy, Size{20, 16}, Size{16, 12}, 1, 50},
	KindWeaver:  {"weaver", ClassEnemy, Size{22, 20}, Size{16, 14}, 1, 80},
	KindDart:    {"dart", ClassEnemy, Size{24, 14}, Size{18, 10}, 2, 120},
	KindGunship: {"gunship", ClassEnemy, Size{44, 30}, Size{36, 24}, 12, 500},
	KindLobber:  {"lobber", ClassEnemy, Size{28, 22}, Size{22, 18}, 4, 250},
	KindMine:    {"mine", ClassEnemy, Size{24, 24}, Size{18, 18}, 7, 300},
	KindRock:    {"rock", ClassEnemy, Size{26, 26}, Size{18, 18}, 3, 60},
	KindCarrier: {"carrier", ClassEnemy, Size{32, 24}, Size{26, 20}, 3, 200},
	KindBoss:    {"boss", ClassEnemy, Size{120, 112}, Size{92, 84}, 500, 5000},
}

// Kinds lists every kind, in order of number.
func Kinds() []Kind {
	all := make([]Kind, kindCount)
	for i := range all {
		all[i] = Kind(i)
	}
	return all
}

func (k Kind) traits() *traits {
	if k >= kindCount {
		return &unknownKind
	}
	return &kinds[k]
}

// unknownKind stands for a kind from a later release. It is safest to take it
// for something that hurts.
var unknownKind = traits{name: "unknown", class: ClassEnemy, size: Size{16, 16}, hitbox: Size{16, 16}}

// String returns the kind's name, such as "drone".
func (k Kind) String() string { return k.traits().name }

// Class returns the kind's class.
func (k Kind) Class() Class { return k.traits().class }

// Size returns the size of the kind's picture, which is centred on its position.
func (k Kind) Size() Size { return k.traits().size }

// Hitbox returns the size of the box that collides, which is centred too.
func (k Kind) Hitbox() Size { return k.traits().hitbox }
