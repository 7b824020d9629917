package platform

// extern void sortieFillAudio(void *unused, unsigned char *stream, int length);
import "C"

import (
	"sync/atomic"
	"unsafe"

	"github.com/veandco/go-sdl2/sdl"

	"github.com/sortie/sortie/client/app/sound"
)

// audioBuffer is the number of samples that SDL asks for at a time: 23 ms.
const audioBuffer = 1024

// playing is the mixer that SDL's audio thread reads. A process has one window.
var playing atomic.Pointer[sound.Mixer]

// StartAudio plays a mixer until the window closes. SDL pulls from it on a
// thread of its own, so a slow frame or a dragged window leaves no gap.
func (w *Window) StartAudio(mixer *sound.Mixer) error {
	if err := sdl.InitSubSystem(sdl.INIT_AUDIO); err != nil {
		return err
	}
	playing.Store(mixer)
	spec := sdl.AudioSpec{
		Freq: sound.Rate, Format: sdl.AUDIO_F32SYS, Channels: 2, Samples: audioBuffer,
		Callback: sdl.AudioCallback(C.sortieFillAudio),
	}
	device, err := sdl.OpenAudioDevice("", false, &spec, nil, 0)
	if err != nil {
		return err
	}
	w.audio = device
	sdl.PauseAudioDevice(device, false)
	return nil
}

// followAudio moves the sound to the default device, when its own is unplugged or
// one appears after there was none.
func (w *Window) followAudio(e *sdl.AudioDeviceEvent) {
	if e.IsCapture == 0 && e.Type == sdl.AUDIODEVICEREMOVED && sdl.AudioDeviceID(e.Which) == w.audio && w.audio != 0 {
		sdl.CloseAudioDevice(w.audio)
		w.audio = 0
	}
	if mixer := playing.Load(); mixer != nil && w.audio == 0 {
		_ = w.StartAudio(mixer) // silent until the next device comes
	}
}

//export sortieFillAudio
func sortieFillAudio(_ unsafe.Pointer, stream *C.uchar, length C.int) {
	playing.Load().Read(unsafe.Slice((*float32)(unsafe.Pointer(stream)), length/4))
}
