package ui

import (
	"slices"
	"strconv"
	"testing"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/input"
)

func clickOn(r canvas.Rect) input.Event {
	return input.Event{Kind: input.Click, Key: input.MouseLeft, X: r.MidX(), Y: r.MidY()}
}

func TestGamepadAloneTypes(t *testing.T) {
	d, field := newDesk(), &TextField{Limit: 9}
	form := &Form{Widgets: []Widget{field}}
	for _, key := range []input.Key{
		input.PadA, input.PadLT, input.PadA, input.PadLT, // opens it, and types Q
		input.StickDown, input.PadA, input.PadA, input.PadX, input.PadY, // a, a, erase, space
		input.PadLeft, input.PadA, input.PadLB, input.PadUp, input.PadA, input.PadStart, // round the edge to @, and ] before it
	} {
		sendAt(d, form, press(key))
	}
	if field.Text() != "Qa ]@" || d.keyboard != nil {
		t.Errorf("typed %q, and the keyboard is open: %v", field.Text(), d.keyboard != nil)
	}
}

func TestMouseAloneChats(t *testing.T) {
	d, sent := newDesk(), ""
	chat := &Chat{Rect: canvas.Rect{W: 400, H: 300}, Field: TextField{Limit: 9}, Send: func(text string) { sent = text }}
	form := &Form{Widgets: []Widget{chat}}
	form.Draw(canvas.New(320, 180), d)
	sendAt(d, form, clickOn(chat.Field.icon()))
	k := d.keyboard
	done := k.form.Widgets[len(k.form.Widgets)-1]
	sendAt(d, form, clickOn(k.keys[0].Rect), clickOn(k.pageKey.Rect), clickOn(k.keys[24].Rect), clickOn(done.bounds()))
	if sent != "1à" || chat.Field.Text() != "" {
		t.Errorf("sent %q, and left %q", sent, chat.Field.Text())
	}
}

func TestOnScreenKeyboardHasAllOfASCII(t *testing.T) {
	var all []rune
	for _, page := range keyPages {
		if keys := []rune(page.keys); len(keys) == keyColumns*keyRows {
			all = append(all, keys...)
		} else {
			t.Errorf("the page %s has %d keys", page.name, len(keys))
		}
	}
	for r := '!'; r <= '~'; r++ {
		if !slices.Contains(all, r) && (r < 'A' || r > 'Z') {
			t.Errorf("a password with %c cannot be typed", r)
		}
	}
}

func TestChatIsBoundedAndKeepsItsPlace(t *testing.T) {
	d, chat := newDesk(), &Chat{}
	for i := range 2 * maxChatLines {
		if chat.Add(d, ChatLine{Text: strconv.Itoa(i)}); i == 300 {
			chat.handle(d, press(input.KeyPageUp))
		}
	}
	if bottom := chat.lines[len(chat.lines)-1-chat.scrolled].Text; len(chat.lines) != maxChatLines || bottom != "297" {
		t.Errorf("it holds %d lines, and shows up to %s", len(chat.lines), bottom)
	}
}

func TestSliderFollowsADrag(t *testing.T) {
	value := 10
	slider := &Slider{Row: Row{Rect: canvas.Rect{W: 400, H: 40}}, Get: func() int { return value }, Set: func(v int) { value = v }}
	d, form := newDesk(), &Form{Widgets: []Widget{slider}}
	for _, step := range []struct {
		event input.Event
		want  int
	}{
		{press(input.PadRight), 15},
		{clickOn(slider.track()), 50},
		{input.Event{Kind: input.Point, X: 900, Y: 300}, 100},
		{input.Event{Kind: input.Release, Key: input.MouseLeft}, 100},
		{input.Event{Kind: input.Point, X: 30, Y: 20}, 100},
	} {
		if sendAt(d, form, step.event); value != step.want {
			t.Errorf("%v gave %d, want %d", step.event, value, step.want)
		}
	}
}

func TestHintsFollowTheDeviceAndCanBeClicked(t *testing.T) {
	d, create := newDesk(), Hint{Does: "Create", Letter: 'c', Keys: []input.Key{input.PadX}}
	d.Hints(canvas.New(320, 180), create)
	if e := d.Filter(input.Event{Kind: input.Click, X: canvas.Width / 2, Y: canvas.Height - 30}); !create.Matches(e) || d.Keycap(create) != "C" {
		t.Errorf("clicking %q gave %v", d.Keycap(create), e)
	}
	if e := d.Filter(press(input.PadX)); !create.Matches(e) || d.Keycap(create) != "X" {
		t.Errorf("with a gamepad the hint shows %q", d.Keycap(create))
	}
}
