package canvas

import "testing"

func TestBlendIsTheSameWithoutAVX2(t *testing.T) { checkBlend(t, blendSSE2) }
