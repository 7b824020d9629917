package maze

import (
	"math"
	"math/bits"
	"sync"

	"github.com/sortie/sortie/client/app/canvas"
)

const (
	textureBits = 9
	textureSize = 1 << textureBits
)

// texel is how much of a surface's own colour shows, and how much of its trim's
// light. Together they are at most 255.
type texel struct{ matte, glow uint8 }

// texture is a square pattern, kept at every halving of its width and of its height,
// so that a wall does not glitter when it is far off or seen from the side. Each
// copy is stored column by column.
type texture [textureBits + 1][textureBits + 1][]texel

type surfaces struct {
	walls [4]*texture
	floor *texture
}

// textures are painted once, when they are first needed.
var textures = sync.OnceValue(func() (t surfaces) {
	plain := newTexture(wallPattern(func(_, _ float64) float64 { return 1 }))
	t.walls = [...]*texture{plain, newTexture(wallPattern(ringSign)), plain, newTexture(wallPattern(chevronSign))}
	t.floor = newTexture(floorPattern)
	return t
})

// primer shows nothing. It has the textures painted ahead of a match, with the sprites.
var primer = canvas.NewSprite(1, 1, func(*canvas.Pen) { textures() })

func newTexture(pattern func(u, v float64) (matte, glow float64)) *texture {
	t := new(texture)
	full := make([]texel, textureSize*textureSize)
	for i := range full {
		matte, glow := pattern((float64(i/textureSize)+0.5)/textureSize, (float64(i%textureSize)+0.5)/textureSize)
		glow = clamp(glow)
		full[i] = texel{uint8(255 * clamp(matte) * (1 - glow)), uint8(255 * glow)}
	}
	for across := range t {
		for down := range t[across] {
			switch {
			case down > 0:
				t[across][down] = halved(t[across][down-1], 1)
			case across > 0:
				t[across][0] = halved(t[across-1][0], textureSize)
			default:
				t[0][0] = full
			}
		}
	}
	return t
}

// halved averages the texels that are stride apart.
func halved(from []texel, stride int) []texel {
	to := make([]texel, len(from)/2)
	for i := range to {
		first := 2*i - i&(stride-1)
		a, b := from[first], from[first+stride]
		to[i] = texel{uint8((int(a.matte) + int(b.matte)) / 2), uint8((int(a.glow) + int(b.glow)) / 2)}
	}
	return to
}

// level returns the halving that suits a pixel which covers that share of a texture.
func level(share float64) int {
	return min(bits.Len(uint(min(math.Abs(share), 1)*textureSize*0.7)), textureBits)
}

// wallPattern is a panel of stone blocks between two posts, with a lit strip at its
// head and its foot. sign gives the distance to the lines of an inlaid sign.
func wallPattern(sign func(x, y float64) float64) func(u, v float64) (matte, glow float64) {
	return func(u, v float64) (matte, glow float64) {
		side := min(u, 1-u)
		switch {
		case v < 0.07:
			matte = 0.62 + 0.38*soft(v-0.012, 0.004) - 0.4*soft(0.066-v, 0.003)
		case v > 0.92:
			matte = 0.5 - 3.5*(v-0.92) + 0.25*soft(v-0.928, 0.003)
		case side < 0.045:
			matte = 0.8 - 0.3*soft(side-0.004, 0.003) + 0.15*soft(math.Abs(side-0.036)-0.003, 0.003) - 0.3*v
		default:
			course := (v - 0.07) / 0.17
			block := u*3 + 0.5*math.Mod(math.Floor(course), 2)
			across, down := (block-math.Floor(block))/3, (course-math.Floor(course))*0.17
			matte = 0.66 + 0.16*noise(int(block), int(course)) - 0.3*v + 0.07*mottle(u*22, v*22)
			matte += 0.2*soft(down-0.012, 0.004) - 0.12*soft(0.158-down, 0.005)
			matte *= 1 - 0.62*soft(min(across, 1.0/3-across, down, 0.17-down)-0.004, 0.003)
			matte *= 1 - 0.5*soft(side-0.05, 0.025)
		}
		for _, line := range [...]struct{ distance, strength float64 }{
			{max(math.Abs(v-0.04)-0.008, 0.05-side), 1}, {max(math.Abs(v-0.95)-0.003, 0.05-side), 0.75}, {sign(u-0.5, v-0.45), 0.9},
		} {
			near := max(line.distance, 0) * 30
			glow += line.strength * (0.75*soft(line.distance, 0.004) + 0.25/(1+near*near))
		}
		return matte, glow
	}
}

func ringSign(x, y float64) float64 {
	radius := math.Sqrt(x*x + y*y)
	return min(max(math.Abs(radius-0.11)-0.004, 0.018-min(math.Abs(x), math.Abs(y))), math.Abs(math.Abs(x)+math.Abs(y)-0.05)-0.004)
}

func chevronSign(x, y float64) float64 {
	y -= math.Abs(x) * 0.7
	return max(min(math.Abs(y+0.09), math.Abs(y+0.03), math.Abs(y-0.03))-0.005, math.Abs(x)-0.085)
}

// floorPattern is four polished tiles, with a lit seam between cells and a stud in the middle.
func floorPattern(u, v float64) (matte, glow float64) {
	x, y := math.Abs(u-0.5), math.Abs(v-0.5)
	matte = 0.62 + 0.14*float64((int(2*u)+int(2*v))%2) + 0.1*mottle(u*14, v*14)
	matte *= 1 - 0.55*soft(min(x, y)-0.003, 0.003)
	seam := 0.5 - max(x, y)
	return matte, 0.5*soft(seam-0.004, 0.005) + 0.16*soft(seam, 0.04) + 0.6*soft(math.Abs(x+y-0.035)-0.004, 0.003)
}

// soft is 1 well inside an outline and 0 well outside, given the distance to it.
func soft(distance, blur float64) float64 { return clamp(0.5 - distance/(2*blur)) }

func clamp(v float64) float64 {
	switch {
	case v > 1:
		return 1
	case v > 0:
		return v
	default:
		return 0
	}
}

// noise returns a number from 0 to 1 that depends only on its arguments.
func noise(a, b int) float64 {
	h := uint32(a)*0x9e3779b1 + uint32(b)*0x85ebca77 + 0x27d4eb2f
	h = (h ^ h>>15) * 0x2c1b3c6d
	h = (h ^ h>>12) * 0x297a2d39
	return float64(h>>8) / (1 << 24)
}

// mottle is noise that changes smoothly, from -0.5 to 0.5. x and y are not negative.
func mottle(x, y float64) float64 {
	i, j := int(x), int(y)
	x, y = x-float64(i), y-float64(j)
	return (noise(i, j)*(1-x)+noise(i+1, j)*x)*(1-y) + (noise(i, j+1)*(1-x)+noise(i+1, j+1)*x)*y - 0.5
}
