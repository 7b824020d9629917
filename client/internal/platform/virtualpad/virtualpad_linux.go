// Package virtualpad plugs imaginary gamepads into SDL, for tests. It needs SDL
// 2.0.14, and is no part of the client.
package virtualpad

// #cgo pkg-config: sdl2
// #include <SDL.h>
import "C"

import "errors"

// Pad is a gamepad that is plugged in.
type Pad struct{ joystick *C.SDL_Joystick }

// Plug plugs in a gamepad whose buttons and axes have SDL's own numbers.
func Plug() (Pad, error) {
	index := C.SDL_JoystickAttachVirtual(C.SDL_JOYSTICK_TYPE_GAMECONTROLLER, 6, 15, 0)
	if index < 0 {
		return Pad{}, errors.New(C.GoString(C.SDL_GetError()))
	}
	return Pad{C.SDL_JoystickOpen(index)}, nil
}

// Press holds a button down.
func (p Pad) Press(button int) { C.SDL_JoystickSetVirtualButton(p.joystick, C.int(button), 1) }

// Push moves an axis.
func (p Pad) Push(axis int, value int16) {
	C.SDL_JoystickSetVirtualAxis(p.joystick, C.int(axis), C.Sint16(value))
}

// Unplug pulls the gamepad out.
func (p Pad) Unplug() {
	id := C.SDL_JoystickInstanceID(p.joystick)
	for index := range C.SDL_NumJoysticks() {
		if C.SDL_JoystickGetDeviceInstanceID(index) == id {
			C.SDL_JoystickDetachVirtual(index)
		}
	}
	C.SDL_JoystickClose(p.joystick)
}
