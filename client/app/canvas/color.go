package canvas

// Color is light to add, R, G and B, and the share A of what lies behind that
// it hides, each from 0 to 1. So it is premultiplied, and with no A it glows.
type Color struct{ R, G, B, A float32 }

// Plain colours.
var (
	Black = RGB(0x000000)
	White = RGB(0xffffff)
)

// RGB returns the opaque colour 0xRRGGBB.
func RGB(hex uint32) Color {
	return Color{float32(hex>>16&0xff) / 255, float32(hex>>8&0xff) / 255, float32(hex&0xff) / 255, 1}
}

// Fade returns c at the given opacity.
func (c Color) Fade(opacity float64) Color {
	k := float32(opacity)
	return Color{c.R * k, c.G * k, c.B * k, c.A * k}
}

// Shade returns c darker, for k below 1, or brighter.
func (c Color) Shade(k float64) Color {
	shaded := c.Fade(k)
	shaded.A = c.A
	return shaded
}

// Light returns c as light, which adds to what is behind it.
func (c Color) Light() Color { return Color{c.R, c.G, c.B, 0} }

// Mix returns the colour that is the share t of the way from c to other.
func (c Color) Mix(other Color, t float64) Color {
	t = unit(t)
	return c.Fade(1 - t).Plus(other.Fade(t))
}

// Plus returns the sum of two colours.
func (c Color) Plus(o Color) Color { return Color{c.R + o.R, c.G + o.G, c.B + o.B, c.A + o.A} }

func unit(v float64) float64 {
	switch {
	case v > 1:
		return 1
	case v > 0:
		return v
	default:
		return 0
	}
}

func (c Color) pixel() uint32 {
	level := func(v float32) uint32 { return uint32(unit(float64(v))*255 + 0.5) }
	return level(c.A)<<24 | level(c.R)<<16 | level(c.G)<<8 | level(c.B)
}

// lanes holds a pixel's B, R, G and A in 16 bits each, so that one
// multiplication scales all four.
type lanes uint64

const laneMask = 0x00ff00ff00ff00ff

func spread(p uint32) lanes { return (lanes(p) | lanes(p)<<24) & laneMask }

// times scales by k/256.
func (l lanes) times(k uint32) lanes { return l * lanes(k) >> 8 & laneMask }

// over draws l on dst. Light that overflows stops at white.
func (l lanes) over(dst uint32) uint32 {
	sum := spread(dst).times(256-uint32(l>>48)) + l
	carry := sum &^ laneMask
	sum = (sum | (carry - carry>>8)) & laneMask
	return uint32(sum | sum>>24)
}
