//go:build !amd64

package canvas

func blend(dst, src []uint32, fade, flash uint32) { blendPortably(dst, src, fade, flash) }

func sample(row, pix []uint32, w, h, u, v, du, dv int) { samplePortably(row, pix, w, h, u, v, du, dv) }
