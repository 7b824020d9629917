package shooter

import (
	"math"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/internal/art"
	rules "github.com/sortie/sortie/pkg/games/shooter"
)

// facing is how a picture, which is drawn heading left, follows its thing.
type facing uint8

const (
	fixed facing = iota
	// mirrored ones turn round when they fly right.
	mirrored
	// pointed ones point the way that they fly.
	pointed
	// rooted ones are upside down when they hang.
	rooted
)

// look is a kind's animation, and the number of steps that it lasts.
type look struct {
	loop   art.Animation
	steps  float64
	facing facing
}

// looks covers enemies and their shots, but for lasers and the bodies of bosses.
var looks = map[rules.Kind]look{
	rules.KindBomb:      {art.Bomb, 10, fixed},
	rules.KindOrb:       {art.Orb, 16, fixed},
	rules.KindPellet:    {art.Pellet, 12, fixed},
	rules.KindNeedle:    {art.Needle, 8, pointed},
	rules.KindDrone:     {art.Drone, 30, mirrored},
	rules.KindWeaver:    {art.Weaver, 36, mirrored},
	rules.KindDart:      {art.Dart, 8, pointed},
	rules.KindGunship:   {art.Gunship, 12, mirrored},
	rules.KindLobber:    {art.Lobber, 12, mirrored},
	rules.KindMine:      {art.Mine, 28, fixed},
	rules.KindCarrier:   {art.Carrier, 36, mirrored},
	rules.KindRock:      {art.Rock, 96, fixed},
	rules.KindBoulder:   {art.Animation{art.Boulder}, 1, fixed},
	rules.KindShard:     {art.Shard, 40, fixed},
	rules.KindTurret:    {art.Turret, 40, rooted},
	rules.KindSpike:     {art.Spike, 36, fixed},
	rules.KindSpore:     {art.Spore, 60, fixed},
	rules.KindSnakeHead: {art.SnakeHead, 24, pointed},
	rules.KindSnakeBody: {art.SnakeBody, 24, pointed},
	rules.KindSniper:    {art.Sniper, 18, fixed},
	rules.KindEmitter:   {art.Emitter, 24, rooted},
	rules.KindPress:     {art.Press, 40, fixed},
	rules.KindCore:      {art.Core, 30, fixed},
	rules.KindCannon:    {art.Gun, 36, fixed},
	rules.KindPlate:     {art.Buckler, 30, fixed},
}

func (m *match) drawEnemy(c *canvas.Canvas, s *rules.Sprite, x, y float64) {
	time := m.scene.Time
	light := canvas.White.Fade(0.55 * s.Flash * m.glare())
	if s.Kind.Size().W >= 40 || s.Kind == rules.KindCore || s.Kind == rules.KindPlate {
		light = light.Fade(0.4) // it is hit all the time, and must not strobe
	}
	if s.Windup > 0 {
		x += 3 * s.Windup * math.Sin(time*1.9)
		light = light.Plus(art.Danger.Fade(s.Windup * (0.4 + 0.2*m.glare()*math.Sin(time*0.7))))
	}
	if m.drawBoss(c, s, phaseOf(m.scene), x, y, light) {
		return
	}
	look, known := looks[s.Kind]
	if !known { // from a later release
		look = looks[rules.KindMine]
	}
	picture := look.loop.At(time/look.steps + 0.37*float64(s.ID%64))
	var pose canvas.Pose
	switch {
	case look.facing == pointed:
		pose = heading(-s.VX, -s.VY)
	case look.facing == mirrored && s.VX > 0.3:
		pose.Wide = -1
	case look.facing == rooted && s.Hanging:
		pose.Tall = -1
	}
	switch s.Kind {
	case rules.KindBoulder:
		pose.Angle = 0.5 * math.Sin(time/90+float64(s.ID))
	case rules.KindSpore:
		pose.Wide, pose.Tall = 1+0.35*s.Windup, 1+0.35*s.Windup
	case rules.KindTurret:
		dx, dy := m.towardPrey(s)
		if (dy < 0) == s.Hanging { // it cannot aim into its own footing
			dy = 0
		}
		c.DrawPosed(art.Barrel, x, y, heading(-dx, -dy), 1, light)
	case rules.KindPress:
		drawRails(c, x)
	case rules.KindPlate:
		if hub := m.find(rules.KindWarden); hub != nil {
			pose = heading(hub.X-s.X, hub.Y-s.Y)
		}
	case rules.KindCore:
		if s.Shut {
			picture = art.ShutCore
		} else { // it is too bright to flash, and flinches
			pose.Wide, pose.Tall, light = 1+0.12*s.Flash, 1+0.12*s.Flash, canvas.Color{}
		}
	}
	c.DrawPosed(picture, x, y, pose, 1, light)
}

// drawRails draws the rails that a press runs on. They are dim, being harmless.
func drawRails(c *canvas.Canvas, x float64) {
	for _, side := range [...]float64{-1, 1} {
		c.Fade(canvas.Rect{X: x + 22*side - 3, W: 6, H: canvas.Height}, canvas.RGB(0x4a4458).Fade(0.8), canvas.RGB(0x14121c).Fade(0.8))
	}
}

// towardPrey returns the way from a thing to the nearest ship, or else to the left.
func (m *match) towardPrey(s *rules.Sprite) (dx, dy float64) {
	dx = -2 * rules.Width
	for i := range m.scene.Ships {
		if ship := &m.scene.Ships[i]; ship.OnField && math.Hypot(ship.X-s.X, ship.Y-s.Y) < math.Hypot(dx, dy) {
			dx, dy = ship.X-s.X, ship.Y-s.Y
		}
	}
	return dx, dy
}

// find returns the first thing of a kind, or nil.
func (m *match) find(kind rules.Kind) *rules.Sprite {
	for i := range m.scene.Sprites {
		if m.scene.Sprites[i].Kind == kind {
			return &m.scene.Sprites[i]
		}
	}
	return nil
}
