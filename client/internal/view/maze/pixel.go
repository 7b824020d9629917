package maze

import "github.com/sortie/sortie/client/app/canvas"

// shading turns texels into pixels. Each colour has its channels 16 bits apart, so
// that one multiplication scales all three.
type shading struct{ matte, glow, haze uint64 }

// newShading makes the shading of a surface, the share fog of which is lost in haze.
// Lights carry further. No sum overflows, since the haze is less than half bright.
func newShading(matte, glow canvas.Color, fog float64) shading {
	lanes := func(c canvas.Color, k float64) uint64 {
		channel := func(v float32) uint64 { return uint64(clamp(float64(v)) * k * 255) }
		return channel(c.R)<<32 | channel(c.G)<<16 | channel(c.B)
	}
	return shading{lanes(matte, 1-fog), lanes(glow, 1-fog/2), lanes(hazeColor, fog) << 8}
}

func (s *shading) of(t texel) uint32 {
	sum := uint64(t.matte)*s.matte + uint64(t.glow)*s.glow + s.haze
	return uint32(sum>>24&0xff0000 | sum>>16&0xff00 | sum>>8&0xff)
}

// mix returns the pixel that is k/256 of the way from a to b.
func mix(a, b, k uint32) uint32 {
	return (a&0xff00ff*(256-k)+b&0xff00ff*k)>>8&0xff00ff | (a&0xff00*(256-k)+b&0xff00*k)>>8&0xff00
}

// over draws a colour, at a strength, on a pixel.
func over(pixel uint32, c canvas.Color, strength float32) uint32 {
	keep, k := 1-c.A*strength, strength*255
	channel := func(old uint32, add float32) uint32 { return min(uint32(float32(old&0xff)*keep+add*k), 255) }
	return channel(pixel>>16, c.R)<<16 | channel(pixel>>8, c.G)<<8 | channel(pixel, c.B)
}
