package shooter

import (
	"math"
	"slices"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/internal/art"
	rules "github.com/sortie/sortie/pkg/games/shooter"
)

const (
	// zoom is the number of canvas units in one of the field's.
	zoom           = canvas.Width / rules.Width
	stepsPerSecond = 60
)

// layer is a place in the order of drawing.
type layer uint8

// From back to front. Nothing hides an enemy's shot.
const (
	underTerrain layer = iota
	hulls
	playerShots
	enemies
	pickups
	enemyShots
)

func layerOf(kind rules.Kind) layer {
	switch kind {
	case rules.KindRay, rules.KindPillar, rules.KindPress:
		return underTerrain
	case rules.KindDreadnought, rules.KindWarden, rules.KindWyrmBody, rules.KindSnakeBody:
		return hulls
	}
	switch kind.Class() {
	case rules.ClassPlayerShot:
		return playerShots
	case rules.ClassPickup:
		return pickups
	case rules.ClassEnemyShot:
		return enemyShots
	default:
		return enemies
	}
}

// at maps a point of the field to the canvas.
func (m *match) at(x, y float64) (float64, float64) { return x*zoom + m.dx, y*zoom + m.dy }

func (m *match) drawTerrain(c *canvas.Canvas) {
	set := themeOf(m.scene).scenery.Tiles
	for _, tile := range m.scene.Tiles {
		if x, y := m.at(tile.X, tile.Y); tile.Breakable {
			c.Draw(set.Weak(tile.Column, tile.Row), x, y)
		} else {
			c.Draw(set.Solid(tile.Column, tile.Row), x, y)
		}
	}
	for _, side := range [...]int{1, 3, 2, 0} { // floors and ceilings lie over the ends of walls
		for _, tile := range m.scene.Tiles {
			if !tile.Breakable && tile.Open&(rules.SideTop<<side) != 0 {
				x, y := m.at(tile.X, tile.Y)
				c.Draw(set.Lip(side, tile.Column, tile.Row), x, y)
			}
		}
	}
}

// crowded reports whether the boss's alarm finds a danger on the field that is
// drawn below friendly fire. Its banner then goes behind everything.
func (m *match) crowded() bool {
	low := func(s rules.Sprite) bool { return layerOf(s.Kind) < playerShots }
	return m.scene.Stage.Act == rules.ActAlarm && (len(m.scene.Tiles) > 0 || slices.ContainsFunc(m.scene.Sprites, low))
}

func (m *match) drawField(c *canvas.Canvas) {
	m.drawCaption(c)
	m.drawSprites(c, hulls)
	m.drawWreck(c)
	m.drawSprites(c, playerShots)
	m.particles.Draw(c, m.dx, m.dy, m.glare())
	if !m.crowded() {
		m.drawAct(c) // over friendly fire, and under every danger
	}
	m.drawSprites(c, enemies)
	m.drawSprites(c, pickups)
	m.drawWhiteout(c)
	m.drawLabels(c)
	for seat := range m.scene.Ships {
		if seat != m.frame.Seat {
			m.drawShip(c, seat)
		}
	}
	if m.own() != nil {
		m.drawShip(c, m.frame.Seat)
	}
	m.drawPointer(c)
	for _, warning := range m.scene.Warnings {
		m.drawWarning(c, warning)
	}
	m.drawSprites(c, enemyShots)
}

// offScreen is how far outside the field, in its pixels, a thing may still be seen.
const offScreen = 110

func (m *match) drawSprites(c *canvas.Canvas, which layer) {
	for i := range m.scene.Sprites {
		s := &m.scene.Sprites[i]
		if which == hulls { // from the tail, so that each segment lies over the next
			s = &m.scene.Sprites[len(m.scene.Sprites)-1-i]
		}
		if layerOf(s.Kind) == which {
			m.drawSprite(c, s)
		}
	}
}

func (m *match) drawSprite(c *canvas.Canvas, s *rules.Sprite) {
	x, y := m.at(s.X, s.Y)
	gift, isGift := gifts[s.Kind]
	switch {
	case s.Kind == rules.KindRay || s.Kind == rules.KindPillar:
		m.drawLaser(c, s, x, y)
	case s.X < -offScreen || s.X > rules.Width+offScreen || s.Y < -offScreen || s.Y > rules.Height+offScreen:
	case s.Kind.Class() == rules.ClassPlayerShot:
		m.drawPlayerShot(c, s, x, y)
	case isGift && s.Taken:
		c.DrawLit(gift.Loop[0], x, y, 0.28, canvas.Color{})
	case isGift:
		c.Draw(gift.Loop.At(m.scene.Time/30), x, y)
	default:
		m.drawEnemy(c, s, x, y)
	}
}

func (m *match) drawLaser(c *canvas.Canvas, s *rules.Sprite, x, y float64) {
	// It is at least as wide as its hitbox for as long as it lasts.
	width := 0.75 + 0.25*min(s.Age/5, 1)
	if s.Left > 0 {
		width = min(width, 0.75+0.25*s.Left/8)
	}
	size := s.Kind.Size()
	w, h := float64(size.W)*zoom, float64(size.H)*zoom
	if s.Kind == rules.KindRay {
		h *= width
	} else {
		w *= width
	}
	art.Laser(c, canvas.Rect{X: x - w/2, Y: y - h/2, W: w, H: h}, m.scene.Time)
	if s.Kind == rules.KindRay {
		c.Glow(x+w/2, y, 1.3*h, art.Danger.Light())
		c.Glow(x+w/2, y, 0.9*h, canvas.White)
	}
}

// heading returns the pose that turns something that faces right along vx, vy.
func heading(vx, vy float64) canvas.Pose {
	if vx == 0 && vy == 0 {
		return canvas.Pose{}
	}
	return canvas.Pose{Angle: math.Atan2(vy, vx)}
}
