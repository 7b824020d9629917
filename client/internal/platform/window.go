// Package platform is the client's window, keyboard, mouse, gamepads, clipboard
// and speakers. It alone imports SDL, and uses only what SDL 2.0.12 has.
//
// Call everything here from the main goroutine.
package platform

import (
	"errors"
	"fmt"
	"image"
	"os"
	"runtime"
	"strings"
	"time"
	"unsafe"

	"github.com/veandco/go-sdl2/sdl"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/internal/letterbox"
	"github.com/sortie/sortie/client/internal/settings"
)

// SDL must be called from the thread that the program started on.
func init() { runtime.LockOSThread() }

// ErrNoDisplay means that there is no screen to open a window on.
var ErrNoDisplay = errors.New("there is no display to open a window on (neither DISPLAY nor WAYLAND_DISPLAY names one that answers): " +
	"run this from a desktop session, or play without one with sortie-bot")

// Window is the program's one window.
type Window struct {
	window       *sdl.Window
	renderer     *sdl.Renderer
	rendererName string

	texture     *sdl.Texture
	textureSize image.Point
	scaling     scaling
	// crisp says that the texture is enlarged with no smoothing.
	crisp bool
	// synced says that Present claims to wait for the display.
	synced    bool
	nextFrame time.Time

	title      string
	fullScreen bool
	text       textInput
	pads       pads
	opened     time.Time
	audio      sdl.AudioDeviceID
}

// Open opens the window.
func Open(title string) (*Window, error) {
	sdl.SetHint(sdl.HINT_NO_SIGNAL_HANDLERS, "1")
	sdl.SetHint("SDL_IME_SHOW_UI", "1")
	sdl.SetHint("SDL_GAMECONTROLLER_USE_BUTTON_LABELS", "0") // by place, as keys are
	sdl.SetHint(sdl.HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0")
	sdl.SetHint("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2") // an older SDL ignores it
	if err := sdl.Init(sdl.INIT_VIDEO); err != nil {
		return nil, fmt.Errorf("%w (SDL: %w)", ErrNoDisplay, err)
	}
	// SDL falls back to a driver that shows nothing, and does not say so.
	driver, _ := sdl.GetCurrentVideoDriver()
	if (driver == "offscreen" || driver == "dummy") && os.Getenv("SDL_VIDEODRIVER") != driver {
		sdl.Quit()
		return nil, ErrNoDisplay
	}
	usual := settings.Defaults()
	w := &Window{title: title, opened: time.Now(), scaling: scaling{usual.Scaling, usual.Resolution}}
	if err := w.createFastest(driver); err != nil {
		w.Close()
		return nil, fmt.Errorf("cannot open a window: %w", err)
	}
	w.window.Show()
	sdl.StopTextInput()
	_ = sdl.InitSubSystem(sdl.INIT_GAMECONTROLLER) // the game can be played with no gamepad
	return w, nil
}

// createFastest uses the GPU if there is a real one, and otherwise SDL's
// software renderer. SDL's own variables can ask for either.
func (w *Window) createFastest(driver string) error {
	if os.Getenv("SDL_RENDER_DRIVER") != "" {
		return w.create(sdl.RENDERER_PRESENTVSYNC)
	}
	if os.Getenv(sdl.HINT_FRAMEBUFFER_ACCELERATION) != "0" {
		err := w.create(sdl.RENDERER_ACCELERATED | sdl.RENDERER_PRESENTVSYNC)
		if err == nil && (driver != "x11" || !strings.HasPrefix(w.rendererName, "opengl") || !emulatedGPU()) {
			return nil
		}
		w.destroy()
	}
	if driver == "x11" { // or the software renderer would show its work through OpenGL too
		sdl.SetHint(sdl.HINT_FRAMEBUFFER_ACCELERATION, "0")
	}
	return w.create(sdl.RENDERER_SOFTWARE)
}

func (w *Window) create(flags uint32) (err error) {
	width, height := int32(canvas.Width), int32(canvas.Height)
	if desktop, err := sdl.GetDisplayUsableBounds(0); err == nil {
		if desktop.W >= 2*width && desktop.H >= 2*height {
			width, height = width*3/2, height*3/2
		}
		fit := letterbox.Place(int(min(width, desktop.W)), int(min(height, desktop.H)))
		width, height = int32(fit.Dx()), int32(fit.Dy())
	}
	w.window, err = sdl.CreateWindow(w.title, sdl.WINDOWPOS_CENTERED, sdl.WINDOWPOS_CENTERED, width, height,
		sdl.WINDOW_HIDDEN|sdl.WINDOW_RESIZABLE|sdl.WINDOW_ALLOW_HIGHDPI)
	if err != nil {
		return err
	}
	w.window.SetMinimumSize(canvas.Width*3/8, canvas.Height*3/8)
	if w.renderer, err = sdl.CreateRenderer(w.window, -1, flags); err != nil {
		return err
	}
	info, err := w.renderer.GetInfo()
	w.synced, w.rendererName = info.Flags&flags&sdl.RENDERER_PRESENTVSYNC != 0, info.Name
	return err
}

// Close closes the window.
func (w *Window) Close() {
	w.destroy()
	sdl.Quit()
	playing.Store(nil)
}

func (w *Window) destroy() {
	if w.renderer != nil {
		_ = w.renderer.Destroy() // with its texture; nothing can be done about a failure
	}
	if w.window != nil {
		_ = w.window.Destroy()
	}
	w.renderer, w.window = nil, nil
}

// size returns the size of the window in pixels.
func (w *Window) size() image.Point {
	x, y, err := w.renderer.GetOutputSize()
	if err != nil {
		x, y = w.window.GetSize()
	}
	return image.Pt(int(x), int(y))
}

// Present shows a picture.
func (w *Window) Present(picture *canvas.Canvas) error {
	if w.window.GetFlags()&sdl.WINDOW_MINIMIZED != 0 {
		return nil
	}
	pix, width, height := picture.Pixels(), picture.Size().X, picture.Size().Y
	if size, crisp := picture.Size(), w.scaling.mode == settings.Whole; size != w.textureSize || crisp != w.crisp {
		// Smoothing takes the software renderer longer than a frame may last.
		quality := "linear"
		if crisp || w.rendererName == "software" {
			quality = "nearest"
		}
		sdl.SetHint(sdl.HINT_RENDER_SCALE_QUALITY, quality)
		texture, err := w.renderer.CreateTexture(sdl.PIXELFORMAT_RGB888, sdl.TEXTUREACCESS_STREAMING, int32(width), int32(height))
		if err != nil {
			return fmt.Errorf("cannot make a %d by %d picture: %w", width, height, err)
		}
		if w.texture != nil {
			_ = w.texture.Destroy()
		}
		w.texture, w.textureSize, w.crisp = texture, size, crisp
	}
	window := w.size()
	box := w.scaling.place(picture.Size(), window)
	// These fail while a graphics device is lost, as behind a lock screen. The
	// frame is skipped, and the next tries again.
	if box.Size() != window {
		_ = w.renderer.Clear()
	}
	_ = w.texture.Update(nil, unsafe.Pointer(&pix[0]), 4*width)
	_ = w.renderer.Copy(w.texture, nil, &sdl.Rect{X: int32(box.Min.X), Y: int32(box.Min.Y), W: int32(box.Dx()), H: int32(box.Dy())})
	w.renderer.Present()
	return nil
}

// SetTitle names the window.
func (w *Window) SetTitle(title string) {
	if title != w.title {
		w.title = title
		w.window.SetTitle(title)
	}
}

// SetFullScreen fills the display with the window, or gives it its frame back.
func (w *Window) SetFullScreen(on bool) error {
	if on == w.fullScreen {
		return nil
	}
	w.fullScreen = on
	var flags uint32
	if on {
		flags = sdl.WINDOW_FULLSCREEN_DESKTOP
	}
	return w.window.SetFullscreen(flags)
}

// SetIcon gives the window a square picture to be known by.
func (w *Window) SetIcon(icon *image.RGBA) {
	surface, err := sdl.CreateRGBSurfaceWithFormat(0, int32(icon.Rect.Dx()), int32(icon.Rect.Dy()), 32, uint32(sdl.PIXELFORMAT_RGBA32))
	if err != nil {
		return // the system's own icon will do
	}
	defer surface.Free()
	for y := range icon.Rect.Dy() {
		copy(surface.Pixels()[y*int(surface.Pitch):], icon.Pix[y*icon.Stride:][:4*icon.Rect.Dx()])
	}
	w.window.SetIcon(surface)
}
