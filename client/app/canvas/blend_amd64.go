package canvas

import "golang.org/x/sys/cpu"

// blend is [blendPortably] with the processor's vectors. Most of a frame's time
// goes here.
func blend(dst, src []uint32, fade, flash uint32) {
	if cpu.X86.HasAVX2 {
		blendAVX2(dst[:len(src)], src, fade, flash)
		return
	}
	blendSSE2(dst, src, fade, flash)
}

// blendAVX2 takes rows of one length.
//
//go:noescape
func blendAVX2(dst, src []uint32, fade, flash uint32)

// blendSSE2 runs on every such processor.
func blendSSE2(dst, src []uint32, fade, flash uint32) {
	whole := len(src) &^ 3
	blendFours(dst[:whole], src[:whole], fade, flash)
	if whole < len(src) {
		blendPortably(dst[whole:], src[whole:], fade, flash)
	}
}

// blendFours takes rows of one length, which is a multiple of four.
//
//go:noescape
func blendFours(dst, src []uint32, fade, flash uint32)

// sample is [samplePortably] with SSE2. w and h must be above 0.
//
//go:noescape
func sample(row, pix []uint32, w, h, u, v, du, dv int)
