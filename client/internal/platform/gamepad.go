package platform

import (
	"math"

	"github.com/veandco/go-sdl2/sdl"

	"github.com/sortie/sortie/client/app/input"
)

// axisKeys holds the keys at the low and the high end of each of SDL's axes.
var axisKeys = [...][2]input.Key{
	{input.StickLeft, input.StickRight}, {input.StickUp, input.StickDown},
	{input.RightStickLeft, input.RightStickRight}, {input.RightStickUp, input.RightStickDown},
	{0, input.PadLT}, {0, input.PadRT},
}

func (w *Window) padButton(e *sdl.ControllerButtonEvent) {
	// input numbers the buttons as SDL does.
	if key := input.PadA + input.Key(e.Button); key <= input.PadRight {
		w.pads.Button(int(e.Which), key, e.State == sdl.PRESSED)
	}
}

func (w *Window) padAxis(e *sdl.ControllerAxisEvent) {
	if int(e.Axis) >= len(axisKeys) {
		return
	}
	keys, value := axisKeys[e.Axis], float64(e.Value)/math.MaxInt16
	if keys[0] != 0 {
		w.pads.Push(int(e.Which), keys[0], -value)
	}
	w.pads.Push(int(e.Which), keys[1], value)
}

// padDevice follows plugging and unplugging. Which is a place in the list of
// devices for the one, and an instance's id for the other.
func (w *Window) padDevice(e *sdl.ControllerDeviceEvent) {
	switch e.Type {
	case sdl.CONTROLLERDEVICEADDED:
		sdl.GameControllerOpen(int(e.Which)) // one that cannot be opened sends nothing
	case sdl.CONTROLLERDEVICEREMOVED:
		w.pads.Unplug(int(e.Which))
		if pad := sdl.GameControllerFromInstanceID(e.Which); pad != nil {
			pad.Close()
		}
	}
}
