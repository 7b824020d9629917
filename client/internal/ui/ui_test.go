package ui

import (
	"strconv"
	"testing"
	"time"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/client/app/sound"
)

func press(key input.Key) input.Event { return input.Event{Kind: input.Press, Key: key} }
func typed(text string) input.Event   { return input.Event{Kind: input.Type, Text: text} }

func newDesk() *Desk { return &Desk{Mixer: sound.NewMixer(), Layout: input.Key.String} }

// send gives events to a form as a window does.
func send(form *Form, events ...input.Event) { sendAt(newDesk(), form, events...) }

func sendAt(d *Desk, form *Form, events ...input.Event) {
	for _, e := range events {
		form.Handle(d, d.Filter(e))
	}
}

func TestTextField(t *testing.T) {
	end, left, erase := press(input.KeyEnd), press(input.KeyLeft), press(input.KeyBackspace)
	for _, test := range []struct {
		name   string
		events []input.Event
		want   string
	}{
		{"typing replaces what was offered", []input.Event{typed("n"), typed("ew")}, "new"},
		{"moving keeps it", []input.Event{end, left, typed("-")}, "ol-d"},
		{"an empty paste loses nothing", []input.Event{typed("")}, "old"},
		{"a key press types nothing", []input.Event{{Kind: input.Press, Key: input.KeyA, Letter: 'a'}}, "old"},
		{"an unfinished composition is not text", []input.Event{end, {Kind: input.Compose, Text: "ㅎ"}}, "old"},
		{"a paste is one clean line", []input.Event{typed("\na\x1b\u202eb\r\nsecond")}, "ab"},
		{"the limit counts characters", []input.Event{typed("한국어🚀é漢字")}, "한국어🚀é漢"},
		{"the limit parts no letter from its accent", []input.Event{typed("abcdee\u0301")}, "abcde"},
		{"backspace takes a letter with its accent", []input.Event{typed("ae\u0301"), erase}, "a"},
		{"the ends stop the cursor", []input.Event{erase, erase, left, press(input.KeyDelete), typed("x")}, "x"},
	} {
		field := &TextField{Limit: 6}
		field.SetText("old")
		form := &Form{Widgets: []Widget{field}}
		form.Focus(field)
		if send(form, test.events...); field.Text() != test.want {
			t.Errorf("%s: got %q, want %q", test.name, field.Text(), test.want)
		}
	}
}

func TestNumber(t *testing.T) {
	left, right := press(input.KeyLeft), press(input.KeyRight)
	for _, test := range []struct {
		events []input.Event
		want   int
	}{
		{[]input.Event{right}, 200},
		{[]input.Event{left}, 90},
		{[]input.Event{typed("2"), typed("x5")}, 25}, // by way of 2, which is below the minimum
		{[]input.Event{typed("99999999999999999999999")}, 4000},
		{[]input.Event{typed("1"), left}, 5},
		{[]input.Event{press(input.KeyBackspace), typed("7")}, 107},
	} {
		number := &Number{Min: 5, Max: 4000, Value: 100}
		if send(&Form{Widgets: []Widget{number}}, test.events...); number.Value != test.want {
			t.Errorf("%v gave %d, want %d", test.events, number.Value, test.want)
		}
	}
}

func TestFormFocus(t *testing.T) {
	log := ""
	field := &TextField{Limit: 9}
	button := &Button{Rect: canvas.Rect{X: 100, Y: 100, W: 50, H: 20}, Press: func() { log += "press " }}
	form := &Form{Widgets: []Widget{field, button}, Submit: func() { log += "submit " }}
	send(form,
		input.Event{Kind: input.Point, X: 110, Y: 110}, typed("a"), press(input.KeyEnter), // the mouse leaves a typist alone
		press(input.KeyUp), press(input.KeyEnter), // focus wraps round
		press(input.KeyTab), input.Event{Kind: input.Click, X: 110, Y: 110},
		input.Event{Kind: input.Click, X: 500, Y: 110})
	if log != "submit press press " || field.Text() != "a" {
		t.Errorf("the form did %q, and its field holds %q", log, field.Text())
	}
}

func TestTableKeepsItsSelectionAsTheListChanges(t *testing.T) {
	var lines []Line
	for i := range 30 {
		lines = append(lines, Line{Key: strconv.Itoa(i)})
	}
	chosen := ""
	table := &Table{Rect: canvas.Rect{W: 600, H: tableHeader + 5*tableRow}, Activate: func(i int) { chosen = lines[i].Key }}
	form := &Form{Widgets: []Widget{table}}
	expect := func(want string, events ...input.Event) {
		t.Helper()
		chosen = ""
		table.SetLines(lines)
		if send(form, events...); chosen != want {
			t.Errorf("chose %q, want %q", chosen, want)
		}
	}
	enter := press(input.KeyEnter)
	expect("11", press(input.KeyPageDown), press(input.KeyPageDown), press(input.KeyDown), enter)
	expect("7", input.Event{Kind: input.Click, X: 100, Y: tableHeader + 1}) // the top line, now that it has scrolled
	lines = lines[3:]
	expect("7", enter)
	lines = lines[:2]
	expect("4", enter)
	lines = nil
	expect("", enter, press(input.KeyUp))
}

func TestFigures(t *testing.T) {
	for _, test := range [][2]string{
		{Thousands(999), "999"}, {Thousands(1234567), "1,234,567"}, {Thousands(-123456), "-123,456"},
		{Clock(187 * time.Second), "3:07"}, {Clock(3787 * time.Second), "1:03:07"},
		{Rate(20*time.Millisecond, 0).Word, "Excellent"}, {Rate(100*time.Millisecond, 0.05).Word, "Good"},
		{Rate(200*time.Millisecond, 0).Word, "Fair"}, {Rate(time.Millisecond, 0.3).Word, "Poor"},
	} {
		if test[0] != test[1] {
			t.Errorf("got %q, want %q", test[0], test[1])
		}
	}
}
