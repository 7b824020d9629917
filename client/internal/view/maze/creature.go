package maze

import (
	"math"

	"github.com/sortie/sortie/client/app/canvas"
)

// breed is the look of one seat's creature. Each differs from the others in outline
// and face as well as in colour. Lengths are in radii of the body, with the face toward z.
type breed struct {
	color canvas.Color
	// eyes are mirrored left and right, as are knobs: ears, horns and feelers.
	eyes, knobs []spot
	// scowl is the slope of the eyelids, and grin the curve of the mouth.
	scowl, grin float64
	mouth       float64
	teeth       int
	// marked is below zero where the coat is darker.
	marked func(at vec) float64

	icon, portrait *canvas.Sprite
}

type spot struct {
	at     vec
	radius float64
}

var breeds = withSprites([]*breed{
	{
		color: canvas.RGB(0x3fc8ff), eyes: []spot{{vec{y: 0.2}, 0.46}}, scowl: 0, grin: 0.9, mouth: 0.4, teeth: 2,
		knobs:  []spot{{vec{y: 1.02}, 0.1}, {vec{y: 1.17}, 0.07}, {vec{y: 1.36}, 0.16}},
		marked: func(v vec) float64 { return math.Abs(v.z+0.55) - 0.12 },
	},
	{
		color: canvas.RGB(0xff5a52), eyes: []spot{{vec{x: 0.34, y: 0.22}, 0.27}}, scowl: 0.75, grin: 0.8, mouth: 0.56, teeth: 5,
		knobs:  []spot{{vec{0.6, 0.82, 0.1}, 0.2}, {vec{0.74, 1.03, 0.14}, 0.14}, {vec{0.77, 1.2, 0.2}, 0.085}},
		marked: func(v vec) float64 { return max(math.Abs(math.Mod(v.y+2, 0.4)-0.2)-0.07, v.z) },
	},
	{
		color: canvas.RGB(0x6fe05a), eyes: []spot{{vec{x: 0.48, y: 0.14}, 0.2}, {vec{y: 0.42}, 0.25}}, scowl: -0.1, grin: 0.5, mouth: 0.62, teeth: 0,
		knobs:  []spot{{vec{1.02, 0.15, 0}, 0.2}, {vec{1.25, 0.25, 0}, 0.12}},
		marked: func(v vec) float64 { return max(0.1-0.3*math.Sin(7*v.x)*math.Sin(7*v.y), v.z-0.2) },
	},
	{
		color: canvas.RGB(0xffd040), eyes: []spot{{vec{x: 0.3, y: 0.2}, 0.29}}, scowl: -0.35, grin: 1.2, mouth: 0.3, teeth: 2,
		knobs:  []spot{{vec{0.74, 0.84, 0}, 0.38}},
		marked: func(v vec) float64 { return max(math.Abs(math.Mod(v.z+2.1, 0.44)-0.22)-0.1, v.z-0.3) },
	},
	{
		color: canvas.RGB(0xb57aff), eyes: []spot{{vec{x: 0.24, y: 0.14}, 0.21}, {vec{x: 0.5, y: 0.46}, 0.14}}, scowl: 0.4, grin: -0.5, mouth: 0.4, teeth: 4,
		knobs:  []spot{{vec{0.95, -0.45, 0.2}, 0.16}, {vec{0.72, -0.76, 0.35}, 0.16}, {vec{0.72, -0.7, -0.4}, 0.16}},
		marked: func(v vec) float64 { return max(math.Abs(v.x)-0.5*math.Abs(v.y)-0.04, v.z+0.5) },
	},
	{
		color: canvas.RGB(0xff9438), eyes: []spot{{vec{x: 0.38, y: 0.16}, 0.23}}, scowl: 0.45, grin: -0.7, mouth: 0.52, teeth: 3,
		knobs:  []spot{{vec{0, 0.92, 0.5}, 0.17}, {vec{0, 1.12, 0.1}, 0.23}, {vec{0, 1.02, -0.35}, 0.2}, {vec{0, 0.72, -0.75}, 0.17}},
		marked: func(v vec) float64 { return max(math.Abs(v.x)-0.22, min(0.5-v.y, v.z)) },
	},
	{
		color: canvas.RGB(0xff7ac8), eyes: []spot{{vec{x: 0.36, y: 0.1}, 0.3}}, scowl: -0.15, grin: 2, mouth: 0.22, teeth: 0,
		knobs:  []spot{{vec{0.36, 1, 0}, 0.18}, {vec{0.43, 1.2, 0}, 0.19}, {vec{0.52, 1.38, 0}, 0.15}, {vec{0, -0.3, -1.02}, 0.24}},
		marked: func(v vec) float64 { return math.Hypot(math.Abs(v.x)-0.62, v.y+0.32) - 0.13 },
	},
	{
		color: canvas.RGB(0xdfe8f0), eyes: []spot{{vec{x: 0.3, y: 0.24}, 0.2}}, scowl: 0.2, grin: 0.1, mouth: 0.5, teeth: 7,
		knobs:  []spot{{vec{0.98, 0.1, 0}, 0.27}, {vec{0.3, -0.95, 0.2}, 0.2}},
		marked: func(v vec) float64 { return math.Abs(v.y-0.24) - 0.26 },
	},
})

func withSprites(all []*breed) []*breed {
	for _, b := range all {
		b.icon, b.portrait = b.sprite(10), b.sprite(35)
	}
	return all
}

// breedOf returns a seat's breed, whatever number a room sends.
func breedOf(seat int) *breed { return breeds[uint(seat)%uint(len(breeds))] }

// figureReach is how far a knob may be from the middle of the body.
const figureReach = 1.55

func (b *breed) sprite(radius float64) *canvas.Sprite {
	return canvas.NewSprite(2*figureReach*radius, 2*figureReach*radius, func(p *canvas.Pen) {
		f := b.figure(0.25, 0.7/radius)
		p.Wash(func(x, y float64) canvas.Color { return f.at(x/radius, -y/radius) })
	})
}

// figure is a creature as it is seen in one frame. Here z points at the viewer.
type figure struct {
	*breed
	turned rotation
	// blur is half a pixel, and lids how far the eyes are shut, from 0 to 1.
	blur, lids float64
	// placed holds count knobs, turned with the body.
	placed [8]spot
	count  int
}

// figure turns the creature, from facing the viewer, toward the viewer's right.
func (b *breed) figure(angle, blur float64) figure {
	f := figure{breed: b, turned: rotationBy(angle), blur: blur}
	for _, k := range b.knobs {
		f.placed[f.count] = spot{f.turned.apply(k.at), k.radius}
		if f.count++; k.at.x != 0 {
			f.placed[f.count] = spot{f.turned.apply(vec{-k.at.x, k.at.y, k.at.z}), k.radius}
			f.count++
		}
	}
	return f
}

// at returns the colour at a point, with y upward.
func (f *figure) at(x, y float64) (color canvas.Color) {
	front := math.Inf(-1)
	if rest := 1 - x*x - y*y; rest > -2*f.blur {
		normal := vec{x, y, math.Sqrt(max(rest, 0))}
		color, front = lit(f.skin(f.turned.undo(normal)), normal).Fade(soft(-rest/2, f.blur)), normal.z
	}
	for _, k := range f.placed[:f.count] {
		dx, dy := (x-k.at.x)/k.radius, (y-k.at.y)/k.radius
		rest := 1 - dx*dx - dy*dy
		if rest*k.radius <= -2*f.blur {
			continue
		}
		normal := vec{dx, dy, math.Sqrt(max(rest, 0))}
		knob := lit(f.color.Mix(canvas.White, 0.3), normal).Fade(soft(-rest*k.radius/2, f.blur))
		if z := k.at.z + normal.z*k.radius; z > front {
			color, front = knob.Plus(color.Fade(float64(1-knob.A))), z
		} else {
			color = color.Plus(knob.Fade(float64(1 - color.A)))
		}
	}
	return color
}

var (
	inkColor = canvas.RGB(0x140c24)
	rimColor = canvas.RGB(0x7080ff).Light()
)

// lit shades a round surface, lit from the upper left.
func lit(color canvas.Color, normal vec) canvas.Color {
	shine, edge := clamp(normal.dot(vec{-0.3, 0.52, 0.8})), 1-normal.z
	for range 6 {
		shine *= shine
	}
	color = color.Shade(0.42 + 0.7*clamp(normal.dot(vec{-0.35, 0.55, 0.76})))
	return color.Plus(canvas.White.Light().Fade(0.5 * shine)).Plus(rimColor.Fade(0.4 * edge * edge * edge))
}

// skin returns the unlit colour at a point of the body.
func (f *figure) skin(p vec) canvas.Color {
	color := f.color.Shade(1 - 0.5*soft(f.marked(p), f.blur))
	if p.z < 0.2 {
		return color
	}
	x := math.Abs(p.x)
	for _, eye := range f.eyes {
		dx, dy := x-eye.at.x, p.y-eye.at.y
		distance := math.Sqrt(dx*dx + dy*dy)
		if distance > eye.radius+0.04+f.blur {
			continue
		}
		lid := dy - eye.radius*(0.62-1.7*f.lids) - f.scowl*dx
		ball := canvas.White.Shade(1.15).Mix(f.color.Shade(0.55), soft(distance-eye.radius*0.58, f.blur))
		ball = ball.Mix(inkColor, soft(distance-eye.radius*0.36, f.blur))
		glint := math.Hypot(p.x-math.Copysign(eye.at.x, p.x)+eye.radius*0.2, dy-eye.radius*0.2)
		ball = ball.Mix(canvas.White.Shade(1.3), soft(glint-eye.radius*0.13, f.blur))
		ball = ball.Mix(inkColor, soft(-lid-0.035, f.blur)).Mix(f.color.Shade(0.72), soft(-lid, f.blur))
		return color.Mix(inkColor, soft(distance-eye.radius-0.03, f.blur)).Mix(ball, soft(distance-eye.radius, f.blur))
	}
	// The mouth hangs from the curve of the upper lip.
	across := x / f.mouth
	down, opening := -0.44+f.grin*x*x*0.6-p.y, 0.2*(1-across*across)
	inside := max(-down, down-opening)
	if inside > f.blur {
		return color
	}
	mouth := inkColor.Mix(canvas.RGB(0xc83858), (down-0.1)*10)
	if f.teeth > 0 {
		_, phase := math.Modf((p.x/f.mouth + 1) / 2 * float64(f.teeth))
		mouth = mouth.Mix(canvas.White.Shade(1.3), soft(down-0.13*(1-2*math.Abs(phase-0.5)), f.blur))
	}
	return color.Mix(mouth, soft(inside, f.blur))
}
