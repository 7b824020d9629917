package canvas

// blendPortably is blend, one pixel at a time: it draws a row of pixels over
// another, at an opacity of fade/256, with the light flash added to their solid parts.
func blendPortably(dst, src []uint32, fade, flash uint32) {
	dst = dst[:len(src)]
	plain, light := fade == 256 && flash == 0, spread(flash)
	for i, p := range src {
		switch {
		case p == 0:
		case plain && p >= 0xff000000:
			dst[i] = p
		case plain:
			dst[i] = spread(p).over(dst[i])
		default:
			faded := spread(p).times(fade)
			dst[i] = light.times(uint32(faded >> 48)).over(faded.over(dst[i]))
		}
	}
}

// fixedOne is one pixel, in the fixed point that sample takes.
const fixedOne = 1 << 16

// samplePortably is sample in plain Go: it fills row smoothly from a picture of w by
// h pixels, along a line that starts at u, v and advances by du, dv.
func samplePortably(row, pix []uint32, w, h, u, v, du, dv int) {
	clear(row)
	for i := range row {
		if x, y := u>>16, v>>16; uint(x) < uint(w-1) && uint(y) < uint(h-1) {
			four, across, down := pix[y*w+x:][:w+2], lanes(u>>8&0xff), lanes(v>>8&0xff)
			left, right := spread(four[0]).toward(spread(four[w]), down), spread(four[1]).toward(spread(four[w+1]), down)
			row[i] = left.toward(right, across).pixel()
		}
		u, v = u+du, v+dv
	}
}

// toward goes k/256 of the way to other.
func (l lanes) toward(other, k lanes) lanes { return (l<<8 + (other-l)*k) >> 8 & laneMask }

// scratch returns a row of n pixels to prepare a blend in. It is valid until the
// next call.
func (c *Canvas) scratch(n int) []uint32 {
	if c.spare == nil {
		c.spare = make([]uint32, c.w)
	}
	return c.spare[:n]
}

// plain returns a scratch row of one colour.
func (c *Canvas) plain(n int, pixel uint32) []uint32 {
	row := c.scratch(n)
	if n > 0 {
		row[0] = pixel
	}
	for done := 1; done < n; done *= 2 {
		copy(row[done:], row[:done])
	}
	return row
}

func (l lanes) pixel() uint32 { return uint32(l | l>>24) }
