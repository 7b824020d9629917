package ui

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/input"
)

// Hint says what some keys do. It shows those of the device in use. One that has
// a letter, or a single key of the keyboard, can also be clicked.
type Hint struct {
	Does string
	// Letter is a shortcut that follows the layout, where Keys keep their places.
	Letter rune
	Keys   []input.Key
	// Passive keeps it from being clicked.
	Passive bool
}

// Hints that many screens show.
var (
	HintChoose = Hint{Does: "Choose", Keys: []input.Key{input.KeyUp, input.KeyDown, input.PadUp}}
	HintChange = Hint{Does: "Change", Keys: []input.Key{input.KeyLeft, input.KeyRight, input.PadLeft}}
)

// HintConfirm returns the hint of Enter.
func HintConfirm(does string) Hint {
	return Hint{Does: does, Keys: []input.Key{input.KeyEnter, input.PadA}}
}

// HintBack returns the hint of Esc.
func HintBack(does string) Hint {
	return Hint{Does: does, Keys: []input.Key{input.KeyEscape, input.PadB}}
}

// Matches reports whether an event is a fresh press of the hint's letter or keys.
func (h Hint) Matches(e input.Event) bool {
	return h.Letter != 0 && e.Shortcut(h.Letter) || slices.ContainsFunc(h.Keys, e.Pressed)
}

var keyLabels = map[input.Key]string{
	input.KeyEnter: "Enter", input.KeyEscape: "Esc",
	input.KeyUp: "↑", input.KeyDown: "↓", input.KeyLeft: "←", input.KeyRight: "→",
	input.MouseLeft: "Click", input.MouseMiddle: "Middle click", input.MouseRight: "Right click",
	input.PadA: "A", input.PadB: "B", input.PadX: "X", input.PadY: "Y",
	input.PadBack: "Select", input.PadGuide: "Guide", input.PadStart: "Start",
	input.PadL3: "L3", input.PadR3: "R3", input.PadLB: "LB", input.PadRB: "RB", input.PadLT: "LT", input.PadRT: "RT",
	input.PadUp: "D-pad ↑", input.PadDown: "D-pad ↓", input.PadLeft: "D-pad ←", input.PadRight: "D-pad →",
	input.StickUp: "Stick ↑", input.StickDown: "Stick ↓", input.StickLeft: "Stick ←", input.StickRight: "Stick →",
	input.RightStickUp: "R-stick ↑", input.RightStickDown: "R-stick ↓", input.RightStickLeft: "R-stick ←", input.RightStickRight: "R-stick →",
}

// KeyLabel returns what a player calls a key.
func (d *Desk) KeyLabel(key input.Key) string {
	if label, known := keyLabels[key]; known {
		return label
	}
	return cmp.Or(d.Layout(key), key.String())
}

// Keycap returns what a hint shows for the device in use, or "" if that has none of its keys.
func (d *Desk) Keycap(h Hint) string {
	var labels []string
	if h.Letter != 0 && d.Device != input.Gamepad {
		labels = append(labels, strings.ToUpper(string(h.Letter)))
	}
	for _, key := range h.Keys {
		if onPad := key.Device() == input.Gamepad; onPad && d.Device == input.Gamepad {
			labels = append(labels, strings.TrimRight(d.KeyLabel(key), " ↑↓←→"))
		} else if !onPad && d.Device != input.Gamepad {
			labels = append(labels, d.KeyLabel(key))
		}
	}
	return strings.Join(slices.Compact(labels), " ")
}

// event returns what clicking a hint stands for, if anything.
func (h Hint) event() (e input.Event, clickable bool) {
	e, keys := input.Event{Kind: input.Press, Letter: h.Letter}, 0
	for _, key := range h.Keys {
		if key.Device() == input.Keyboard {
			e.Key, keys = key, keys+1
		}
	}
	return e, !h.Passive && (h.Letter != 0 || keys == 1)
}

// Hints draws a row of hints along the bottom of the screen.
func (d *Desk) Hints(c *canvas.Canvas, hints ...Hint) {
	const y = canvas.Height - 30
	key, does := canvas.Style{Face: canvas.Bold, Size: 14, Color: Ink, Align: canvas.Center}, Small
	hints = slices.DeleteFunc(slices.Clone(hints), func(h Hint) bool { return d.Keycap(h) == "" })
	width := 0.0
	for _, hint := range hints {
		width += c.Measure(d.Keycap(hint), key) + 28 + c.Measure(hint.Does, does)
	}
	gaps := float64(len(hints) - 1)
	gap := min(max((canvas.Width-40-width)/gaps, 8), 30)
	x := (canvas.Width - width - gap*gaps) / 2
	if len(hints) > 0 { // a backing, for bright scenery
		c.Panel(canvas.Rect{X: x - 10, Y: y - 19, W: width + gap*gaps + 24, H: 38}, 8, Night.Fade(0.6), Night.Fade(0.6), canvas.Color{})
	}
	for _, hint := range hints {
		keycap := canvas.Rect{X: x, Y: y - 13, W: c.Measure(d.Keycap(hint), key) + 20, H: 26}
		whole := canvas.Rect{X: x - 4, Y: y - 18, W: keycap.W + 16 + c.Measure(hint.Does, does), H: 36}
		edge, style := Faint, does
		if event, clickable := hint.event(); clickable {
			d.spots = append(d.spots, spot{whole, event})
			if d.Device == input.Mouse && whole.Contains(d.pointer.X, d.pointer.Y) {
				edge, style = Accent, does.In(Ink)
			}
		}
		c.Panel(keycap, 4, canvas.RGB(0x26345c), canvas.RGB(0x141d3a), edge)
		c.Text(d.Keycap(hint), keycap.MidX(), y, key)
		x = keycap.Right() + 8 + c.Text(hint.Does, keycap.Right()+8, y, style) + gap
	}
}
