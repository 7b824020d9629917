package canvas

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestBlendIsTheSameOnEveryProcessor(t *testing.T) { checkBlend(t, blend) }

func checkBlend(t *testing.T, blend func(dst, src []uint32, fade, flash uint32)) {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		src, got := make([]uint32, random.IntN(24)), make([]uint32, 26)
		keep, set := []uint32{0, 0xffffff, ^uint32(0)}[random.IntN(3)], []uint32{0, 0xff000000}[random.IntN(2)]
		for i := range src {
			if src[i] = random.Uint32(); random.IntN(8) > 0 {
				src[i] = src[i]&keep | set
			}
		}
		for i := range got {
			got[i] = random.Uint32()
		}
		fade, flash := min(random.Uint32N(512), 256), random.Uint32N(2)*random.Uint32N(1<<24)
		want := slices.Clone(got)
		blend(got[1:], src, fade, flash)
		blendPortably(want[1:], src, fade, flash)
		if !slices.Equal(got, want) {
			t.Fatalf("%x at %d/256 with %x gave\n%x, not\n%x", src, fade, flash, got, want)
		}
	}
}

func TestSampleIsTheSameOnEveryProcessor(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		w, h := 1+random.IntN(9), 1+random.IntN(9)
		pix, got, want := make([]uint32, w*h), make([]uint32, 20), make([]uint32, 20)
		for i := range pix {
			pix[i] = random.Uint32()
		}
		near := func(reach int) int { return random.IntN(2*reach*fixedOne) - reach*fixedOne }
		u, v, du, dv, n := near(9), near(9), near(1), near(1), random.IntN(20)
		sample(got[:n], pix, w, h, u, v, du, dv)
		samplePortably(want[:n], pix, w, h, u, v, du, dv)
		if !slices.Equal(got, want) {
			t.Fatalf("%d by %d pixels, from %d, %d by %d, %d, gave\n%x, not\n%x", w, h, u, v, du, dv, got, want)
		}
	}
}
