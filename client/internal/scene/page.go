package scene

import (
	"context"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/internal/ui"
)

// page is a list, with what narrows it and what acts on it.
type page struct {
	tab     int
	title   func() string
	list    ui.List
	filters []ui.Widget
	buttons []*ui.Button
	// left and right are the places of the filters.
	left, right canvas.Rect
	// note, if set, stands in the place of filters.
	note string
	// warning, if set, stands under the heading.
	warning string
	// verb is what Enter does to a line.
	verb      string
	shortcuts []shortcut
	// load fills the list afresh.
	load func()
	// The rest are optional. update is called before each frame, refresh in place of
	// load when the player asks, and enterEmpty for Enter on an empty list.
	update, refresh, enterEmpty func()
	// parent is the page that Esc returns to.
	parent *page

	// asked counts fetches, so that only the last one's answer is shown.
	asked int
}

type shortcut struct {
	ui.Hint
	do func()
}

func newPage(tab int, verb string, columns ...ui.Column) *page {
	p := &page{tab: tab, verb: verb}
	p.list.Rect, p.list.Columns, p.list.Empty = pageList, columns, "Loading…"
	p.left, p.right = canvas.Rect{X: ui.Margin, Y: 604, W: 352, H: 42}, canvas.Rect{X: 458, Y: 604, W: 352, H: 42}
	return p
}

// makeRoomForButtons shortens the list, and moves the filters up.
func (p *page) makeRoomForButtons() {
	by := pageButtons.H + 14
	p.list.Rect.H, p.left.Y, p.right.Y = p.list.Rect.H-by, p.left.Y-by, p.right.Y-by
}

// fetch asks the hub for a page's contents in the background. A failure takes their place.
func fetch[T any](s *Shell, p *page, call func(context.Context) (T, error), then func(T)) {
	p.asked++
	asked, during := p.asked, s.visit
	s.background(func() func() {
		ctx, cancel := context.WithTimeout(s.ctx, requestTimeout)
		defer cancel()
		value, err := call(ctx)
		return func() {
			switch {
			case p.asked != asked || s.visit != during:
			case err != nil:
				p.list.SetLines(nil)
				p.list.Empty, p.list.Advice = "Cannot load this page", sentence(err)
			default:
				then(value)
			}
		}
	})
}
