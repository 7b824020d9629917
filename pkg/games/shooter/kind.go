package shooter

// Lengths in logical pixels. The origin is the field's top left corner.
const (
	Width  = 640
	Height = 360
	// TileSize is the side of one square of terrain.
	TileSize = 20
)

// Kind says what a thing is. Kinds travel in views, saves and replays, so a
// number never changes its meaning or its sizes, and new kinds go at the end.
type Kind uint8

// The kinds. Ships face right, and enemies face left.
const (
	// KindShip is a player's ship. Each seat's has its own shape and colour.
	KindShip Kind = iota
	// KindPod is a ship's indestructible companion.
	KindPod
	// KindBolt is the shot of the plain cannon, and of a pod.
	KindBolt
	// KindSpark is one of the spread weapon's fan of shots.
	KindSpark
	// KindLance is the laser's shot, which pierces.
	KindLance
	// KindRipple is the wave weapon's shot, which weaves and passes through terrain.
	KindRipple
	// KindMissile curves toward an enemy.
	KindMissile
	// KindBeam is the charged shot, which pierces.
	KindBeam

	// KindSpreadUp, KindLaserUp and KindWaveUp each fit that weapon, and raise its power.
	KindSpreadUp
	KindLaserUp
	KindWaveUp
	// KindMissileUp adds a homing missile to each salvo.
	KindMissileUp
	// KindSpeedUp makes a ship faster.
	KindSpeedUp
	// KindShield protects a ship for some seconds.
	KindShield
	// KindLife brings back a fallen player, or adds a life.
	KindLife

	// KindRay is a horizontal sheet of light that nothing stops.
	KindRay
	// KindPillar is a vertical one.
	KindPillar
	// KindNeedle is a fast enemy shot that points the way it flies.
	KindNeedle
	// KindBomb is an enemy shot that falls.
	KindBomb
	// KindOrb is a large, slow enemy shot. A pod does not block it.
	KindOrb
	// KindPellet is a small enemy shot.
	KindPellet

	// KindDrone flies straight, in formation.
	KindDrone
	// KindWeaver flies along a sine wave.
	KindWeaver
	// KindDart drifts in and then dives at a ship.
	KindDart
	// KindGunship is slow and tough, and fires fans.
	KindGunship
	// KindLobber skims the bottom of the field and throws bombs.
	KindLobber
	// KindMine appears in the field, stands still and fires rings.
	KindMine
	// KindCarrier is unarmed, and drops a pick-up.
	KindCarrier
	// KindRock is falling debris.
	KindRock
	// KindBoulder drifts, and breaks into shards.
	KindBoulder
	// KindShard is a falling piece of a boulder.
	KindShard
	// KindTurret stands on terrain, or hangs from it, and fires at ships.
	KindTurret
	// KindSpike hangs from terrain, and falls as a ship comes near.
	KindSpike
	// KindSpore floats, and bursts into a ring of shots unless it is destroyed first.
	KindSpore
	// KindSnakeHead leads a snake, which dies with it.
	KindSnakeHead
	// KindSnakeBody is one tough segment of a snake.
	KindSnakeBody
	// KindSniper fires a ray.
	KindSniper
	// KindEmitter stands on terrain, or hangs from it, and fires a pillar.
	KindEmitter
	// KindPress is an indestructible block that pounds up and down.
	KindPress

	// KindCore is a boss's weak point: the only part whose damage counts.
	KindCore
	// KindDreadnought is the armoured hull of the first boss.
	KindDreadnought
	// KindCannon is a boss's gun, which can be shot off.
	KindCannon
	// KindWyrmHead is the armoured head of the second boss.
	KindWyrmHead
	// KindWyrmBody is one of its armoured segments.
	KindWyrmBody
	// KindWarden is the armoured hub of the third boss.
	KindWarden
	// KindPlate is a shield that circles it, and can be shot off.
	KindPlate

	// KindTerrain is one column of tiles. A [Scene] shows it as [Tile] values.
	KindTerrain

	kindCount
)

// Class groups the kinds that the rules treat alike.
type Class uint8

// The classes.
const (
	// ClassShip is ships and their pods.
	ClassShip Class = iota
	ClassPlayerShot
	ClassPickup
	ClassEnemy
	ClassEnemyShot
	ClassTerrain
)

// Hurts reports whether things of this class destroy a ship that they touch.
func (c Class) Hurts() bool { return c == ClassEnemy || c == ClassEnemyShot || c == ClassTerrain }

// Size is a width and a height in logical pixels, both even.
type Size struct{ W, H int }

// quality is a set of ways in which a kind departs from the rest of its class.
type quality uint8

const (
	// piercing shots fly on through what they damage.
	piercing quality = 1 << iota
	// phasing shots pass through terrain.
	phasing
	// heavy enemy shots pass a pod.
	heavy
	// lasting enemy shots outlast a hit.
	lasting
	// massive enemies stop even a piercing shot.
	massive
)

// traits is what all things of one kind have in common.
type traits struct {
	name         string
	class        Class
	size, hitbox Size
	// An enemy with no health cannot be destroyed.
	health, points int32
	quality        quality
}

// Whatever hurts has a hitbox smaller than its picture, and a pick-up has a
// larger one, so that a close call goes the player's way.
var kinds = [kindCount]traits{
	KindShip:    {"ship", ClassShip, Size{32, 18}, Size{12, 6}, 0, 0, 0},
	KindPod:     {"pod", ClassShip, Size{16, 16}, Size{16, 20}, 0, 0, 0},
	KindBolt:    {"bolt", ClassPlayerShot, Size{14, 4}, Size{14, 8}, 0, 0, 0},
	KindSpark:   {"spark", ClassPlayerShot, Size{10, 6}, Size{12, 8}, 0, 0, 0},
	KindLance:   {"lance", ClassPlayerShot, Size{36, 6}, Size{36, 10}, 0, 0, piercing},
	KindRipple:  {"ripple", ClassPlayerShot, Size{12, 18}, Size{12, 18}, 0, 0, phasing},
	KindMissile: {"missile", ClassPlayerShot, Size{14, 6}, Size{12, 12}, 0, 0, phasing},
	KindBeam:    {"beam", ClassPlayerShot, Size{72, 28}, Size{64, 26}, 0, 0, piercing},

	KindSpreadUp:  {"spread", ClassPickup, Size{20, 20}, Size{36, 30}, 0, 100, 0},
	KindLaserUp:   {"laser", ClassPickup, Size{20, 20}, Size{36, 30}, 0, 100, 0},
	KindWaveUp:    {"wave", ClassPickup, Size{20, 20}, Size{36, 30}, 0, 100, 0},
	KindMissileUp: {"missiles", ClassPickup, Size{20, 20}, Size{36, 30}, 0, 100, 0},
	KindSpeedUp:   {"speed", ClassPickup, Size{20, 20}, Size{36, 30}, 0, 100, 0},
	KindShield:    {"shield", ClassPickup, Size{20, 20}, Size{36, 30}, 0, 100, 0},
	KindLife:      {"life", ClassPickup, Size{20, 20}, Size{36, 30}, 0, 100, 0},

	KindRay:    {"ray", ClassEnemyShot, Size{Width, 20}, Size{Width, 12}, 0, 0, phasing | heavy | lasting},
	KindPillar: {"pillar", ClassEnemyShot, Size{20, Height}, Size{10, Height}, 0, 0, phasing | heavy | lasting},
	KindNeedle: {"needle", ClassEnemyShot, Size{16, 6}, Size{4, 4}, 0, 0, 0},
	KindBomb:   {"bomb", ClassEnemyShot, Size{10, 10}, Size{6, 6}, 0, 0, 0},
	KindOrb:    {"orb", ClassEnemyShot, Size{12, 12}, Size{8, 8}, 0, 0, heavy},
	KindPellet: {"pellet", ClassEnemyShot, Size{8, 8}, Size{4, 4}, 0, 0, 0},

	KindDrone:     {"drone", ClassEnemy, Size{20, 16}, Size{16, 12}, 3, 50, 0},
	KindWeaver:    {"weaver", ClassEnemy, Size{22, 20}, Size{16, 14}, 3, 80, 0},
	KindDart:      {"dart", ClassEnemy, Size{24, 14}, Size{18, 10}, 6, 120, 0},
	KindGunship:   {"gunship", ClassEnemy, Size{44, 30}, Size{36, 24}, 56, 500, 0},
	KindLobber:    {"lobber", ClassEnemy, Size{28, 22}, Size{22, 18}, 16, 250, 0},
	KindMine:      {"mine", ClassEnemy, Size{24, 24}, Size{18, 18}, 28, 300, 0},
	KindCarrier:   {"carrier", ClassEnemy, Size{32, 24}, Size{26, 20}, 10, 200, 0},
	KindRock:      {"rock", ClassEnemy, Size{26, 26}, Size{18, 18}, 10, 60, 0},
	KindBoulder:   {"boulder", ClassEnemy, Size{56, 56}, Size{40, 40}, 60, 400, 0},
	KindShard:     {"shard", ClassEnemy, Size{14, 14}, Size{8, 8}, 3, 20, 0},
	KindTurret:    {"turret", ClassEnemy, Size{24, 20}, Size{18, 16}, 12, 200, 0},
	KindSpike:     {"spike", ClassEnemy, Size{14, 28}, Size{8, 22}, 8, 80, 0},
	KindSpore:     {"spore", ClassEnemy, Size{26, 26}, Size{20, 20}, 12, 150, 0},
	KindSnakeHead: {"snake", ClassEnemy, Size{28, 24}, Size{22, 20}, 28, 600, 0},
	KindSnakeBody: {"segment", ClassEnemy, Size{20, 20}, Size{14, 14}, 40, 50, 0},
	KindSniper:    {"sniper", ClassEnemy, Size{40, 22}, Size{32, 18}, 36, 450, 0},
	KindEmitter:   {"emitter", ClassEnemy, Size{24, 20}, Size{20, 16}, 32, 300, 0},
	KindPress:     {"press", ClassEnemy, Size{40, 80}, Size{34, 74}, 0, 0, massive},

	KindCore:        {"core", ClassEnemy, Size{32, 32}, Size{28, 28}, 0, 0, massive},
	KindDreadnought: {"dreadnought", ClassEnemy, Size{120, 112}, Size{92, 84}, 0, 10000, massive},
	KindCannon:      {"cannon", ClassEnemy, Size{40, 24}, Size{34, 20}, 160, 1000, massive},
	KindWyrmHead:    {"wyrm", ClassEnemy, Size{64, 52}, Size{44, 38}, 0, 15000, massive},
	KindWyrmBody:    {"coil", ClassEnemy, Size{40, 40}, Size{26, 26}, 0, 0, 0},
	KindWarden:      {"warden", ClassEnemy, Size{88, 88}, Size{60, 60}, 0, 20000, massive},
	KindPlate:       {"plate", ClassEnemy, Size{32, 32}, Size{26, 26}, 150, 500, massive},

	KindTerrain: {"terrain", ClassTerrain, Size{TileSize, Height}, Size{TileSize, Height}, 0, 10, 0},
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

func (k Kind) is(q quality) bool { return k.traits().quality&q != 0 }

// String returns the kind's name, such as "drone".
func (k Kind) String() string { return k.traits().name }

// Class returns the kind's class.
func (k Kind) Class() Class { return k.traits().class }

// Size returns the size of the kind's picture, which is centred on its position.
func (k Kind) Size() Size { return k.traits().size }

// Hitbox returns the size of the box that collides, which is centred too.
func (k Kind) Hitbox() Size { return k.traits().hitbox }
