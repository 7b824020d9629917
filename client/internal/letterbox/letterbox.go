// Package letterbox fits the client's picture, which is 16 by 9, into a window.
package letterbox

import "image"

const across, down = 16, 9

// Bounds of a picture's width in pixels. The window scales the picture beyond them.
const (
	minWidth = 320
	maxWidth = 3840
)

// PictureSize returns the size in pixels of the picture that suits a window.
func PictureSize(windowW, windowH int) (w, h int) {
	w = min(max(Place(windowW, windowH).Dx(), minWidth), maxWidth)
	return w, w * down / across
}

// Place returns the largest centred part of a window that has the picture's shape.
func Place(windowW, windowH int) image.Rectangle {
	w := max(min(windowW, windowH*across/down), 2)
	h := w * down / across
	return image.Rect(0, 0, w, h).Add(image.Pt((windowW-w)/2, (windowH-h)/2))
}
