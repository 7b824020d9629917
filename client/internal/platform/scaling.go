package platform

import (
	"image"

	"github.com/sortie/sortie/client/internal/letterbox"
	"github.com/sortie/sortie/client/internal/settings"
)

// scaling says how large a picture is drawn, and where it goes in the window.
type scaling struct {
	mode string
	rows int
}

// SetScaling takes the settings Scaling and Resolution.
func (w *Window) SetScaling(mode string, rows int) { w.scaling = scaling{mode, rows} }

// PictureSize returns the size of the canvas that suits the window now.
func (w *Window) PictureSize() image.Point { return w.scaling.pictureSize(w.size()) }

func (s scaling) pictureSize(window image.Point) image.Point {
	return image.Pt(letterbox.PictureSize(window.X, min(window.Y, s.rows)))
}

// place returns the pixels of the window that a picture covers.
func (s scaling) place(picture, window image.Point) image.Rectangle {
	times := min(window.X/picture.X, window.Y/picture.Y)
	switch {
	case s.mode == settings.Stretch:
		return image.Rectangle{Max: window}
	case s.mode == settings.Whole && times > 0:
		size := picture.Mul(times)
		return image.Rectangle{Max: size}.Add(window.Sub(size).Div(2))
	default:
		return letterbox.Place(window.X, window.Y)
	}
}
