package platform

import (
	"maps"
	"slices"
	"time"

	"github.com/sortie/sortie/client/app/input"
)

const (
	// A stick or trigger counts as pressed past pressAt, until it is back under
	// releaseAt. pressAt divides a stick's rim into eight equal directions.
	pressAt, releaseAt = 0.38, 0.3
	// A held direction repeats, as a keyboard's key does.
	repeatDelay, repeatInterval = 400 * time.Millisecond, 90 * time.Millisecond
)

// pads turns the buttons and axes of any number of gamepads into the events of
// one. The zero value is ready for use.
type pads struct {
	held      map[padKey]bool
	events    []input.Event
	repeating input.Key
	repeatAt  time.Duration // 0 until Drain has seen the press
}

type padKey struct {
	pad int
	key input.Key
}

func (p *pads) down(key input.Key) bool {
	for held := range p.held {
		if held.key == key {
			return true
		}
	}
	return false
}

// Button reports one pad's button.
func (p *pads) Button(pad int, key input.Key, down bool) {
	if p.held == nil {
		p.held = map[padKey]bool{}
	}
	before := p.down(key)
	if delete(p.held, padKey{pad, key}); down {
		p.held[padKey{pad, key}] = true
	}
	switch after := p.down(key); {
	case after && !before:
		p.events = append(p.events, input.Event{Kind: input.Press, Key: key})
		if action := (input.Event{Kind: input.Press, Key: key}).Action(); action >= input.Up && action <= input.Right {
			p.repeating, p.repeatAt = key, 0
		}
	case before && !after:
		p.events = append(p.events, input.Event{Kind: input.Release, Key: key})
		if key == p.repeating {
			p.repeating = 0
		}
	}
}

// Push reports how far, from 0 to 1, a stick or trigger is pushed the way that key names.
func (p *pads) Push(pad int, key input.Key, by float64) {
	p.Button(pad, key, by > pressAt || by > releaseAt && p.held[padKey{pad, key}])
}

// Unplug releases all that a pad held.
func (p *pads) Unplug(pad int) {
	for _, held := range slices.Collect(maps.Keys(p.held)) {
		if held.pad == pad {
			p.Button(pad, held.key, false)
		}
	}
}

// Drain appends the events since the last call.
func (p *pads) Drain(events []input.Event, now time.Duration) []input.Event {
	events, p.events = append(events, p.events...), p.events[:0]
	switch {
	case p.repeating == 0:
	case p.repeatAt == 0:
		p.repeatAt = now + repeatDelay
	case now >= p.repeatAt:
		p.repeatAt = now + repeatInterval
		events = append(events, input.Event{Kind: input.Press, Key: p.repeating, Repeat: true})
	}
	return events
}
