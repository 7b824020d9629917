package platform

/*
static const char *glRenderer(void *getString) {
	return ((const char *(*)(unsigned int))getString)(0x1F01); // GL_RENDERER
}
*/
import "C"

import (
	"strings"

	"github.com/veandco/go-sdl2/sdl"
)

// emulatedGPU reports whether an OpenGL renderer, just made, runs on the CPU, as
// in a virtual machine. Showing a picture through it costs several times as
// much as drawing the picture did.
func emulatedGPU() bool {
	getString := sdl.GLGetProcAddress("glGetString")
	if getString == nil {
		return false
	}
	name := C.GoString(C.glRenderer(getString))
	return strings.Contains(name, "llvmpipe") || strings.Contains(name, "softpipe")
}
