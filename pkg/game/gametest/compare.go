package gametest

import (
	"bytes"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/game/narration"
)

// The events that steps may send to one seat: a burst, and then so many a second.
// They wait for an absent player, and too many would cost that player the seat.
const (
	eventBurst      = 200
	eventsPerSecond = 30
)

func (t *trial) describe(format string, args ...any) { t.call = fmt.Sprintf(format, args...) }

// agree fails unless the three copies gave the same answer about something.
func agree[T any](t *trial, what string, ask func(game.Match) T, equal func(a, b T) bool, show func(a, b T) string) T {
	want := ask(t.match)
	if got := ask(t.twin); !equal(want, got) {
		failf("the game is not deterministic: two matches with the same seed and calls differ in %s: %s\n"+
			"look for a range over a map, a clock, unseeded chance, or state outside the match", what, show(want, got))
	}
	if got := ask(t.restored); !equal(want, got) {
		failf("Save or Restore loses something, or the game is not deterministic: a restored match differs from the original in %s: %s",
			what, show(want, got))
	}
	return want
}

func showBoth[T any](a, b T) string { return fmt.Sprintf("%+v against %+v", a, b) }

// apply makes one call on each copy, and returns its events and its error.
func (t *trial) apply(call func(game.Match, game.Emit) error) ([]game.Event, error) {
	type answer struct {
		Events  []game.Event
		Refusal error
	}
	got := agree(t, "their events or refusals", func(m game.Match) (a answer) {
		a.Refusal = call(m, func(event game.Event) {
			t.checkEvent(event)
			event.Args = slices.Clone(event.Args)
			a.Events = append(a.Events, event)
		})
		return a
	}, func(a, b answer) bool {
		return fmt.Sprint(a.Refusal) == fmt.Sprint(b.Refusal) && slices.EqualFunc(a.Events, b.Events, func(a, b game.Event) bool {
			return a.To == b.To && a.Kind == b.Kind && a.Text == b.Text && slices.Equal(a.Args, b.Args)
		})
	}, showBoth)
	if narrator, narrates := t.game.(narration.Narrator); narrates {
		for _, event := range got.Events {
			narrator.Tell(event, t.names())
		}
	}
	t.checkResult()
	return got.Events, got.Refusal
}

func (t *trial) checkEvent(event game.Event) {
	switch {
	case event.To < game.Everyone || event.To >= t.info.MaxSeats:
		failf("an event of kind %d is addressed to seat %d, which the game does not have", event.Kind, event.To)
	case len(event.Args) > game.MaxEventArgs:
		failf("an event of kind %d has %d arguments, and the limit is %d", event.Kind, len(event.Args), game.MaxEventArgs)
	case len(event.Text) > game.MaxText:
		failf("an event of kind %d has %d bytes of text, and the limit is %d", event.Kind, len(event.Text), game.MaxText)
	case !utf8.ValidString(event.Text):
		failf("an event of kind %d has text that is not UTF-8: %.60q", event.Kind, event.Text)
	}
}

func (t *trial) checkEventRate(events []game.Event) {
	limit := eventBurst + int(t.step)*eventsPerSecond/t.info.StepRate
	for _, event := range events {
		for number := range t.stepEvents {
			if event.To != game.Everyone && event.To != number {
				continue
			}
			if t.stepEvents[number]++; t.stepEvents[number] > limit {
				failf("too many events: steps have sent seat %d more than %d a second; put what changes often in the view", number, eventsPerSecond)
			}
		}
	}
}

func (t *trial) checkResult() {
	type answer struct {
		Seats []game.SeatResult
		Ended bool
	}
	got := agree(t, "their results", func(m game.Match) answer {
		if result, ended := m.Result(); ended {
			return answer{slices.Clone(result.Seats), true}
		}
		return answer{}
	}, func(a, b answer) bool { return a.Ended == b.Ended && slices.Equal(a.Seats, b.Seats) }, showBoth)
	if t.ended = got.Ended; !t.ended {
		return
	}
	if len(got.Seats) != t.info.MaxSeats {
		failf("the result has %d elements, but needs one for each of the game's %d seats", len(got.Seats), t.info.MaxSeats)
	}
	for number, result := range got.Seats {
		switch s := &t.seats[number]; {
		case result.Outcome > game.Draw:
			failf("the result gives seat %d the outcome %d, which is not Won, Lost or Draw", number, result.Outcome)
		case result.Outcome == 0 && s.presence != game.Vacant:
			failf("the result gives no outcome to seat %d, whose player stayed to the end", number)
		case result.Outcome != 0 && !s.played:
			failf("the result says that seat %d %v, but nobody played there", number, result.Outcome)
		}
	}
}

func (t *trial) compareStates() {
	agree(t, "their saves", t.save, bytes.Equal, func(a, b []byte) string {
		at := 0
		for at < min(len(a), len(b)) && a[at] == b[at] {
			at++
		}
		return fmt.Sprintf("%d and %d bytes, which part at byte %d", len(a), len(b), at)
	})
}

// viewers lists those that a room may ask a view for.
func (t *trial) viewers() []int {
	var viewers []int
	for number := range t.seats {
		if t.seats[number].presence != game.Vacant {
			viewers = append(viewers, number)
		}
	}
	return append(viewers, game.Spectator)
}

func viewerName(viewer int) string {
	if viewer == game.Spectator {
		return "a spectator"
	}
	return fmt.Sprint("seat ", viewer)
}

// look fills a view. It leaves t.call as it was unless the game fails.
func (t *trial) look(m game.Match, viewer int, view *game.View) {
	previous := t.call
	t.call = "View for " + viewerName(viewer)
	view.Reset(t.step)
	if t.step < 50 || t.oneIn(20) {
		before := t.save(m)
		m.View(viewer, view)
		if !bytes.Equal(before, t.save(m)) {
			failf("View changed the match")
		}
	} else {
		m.View(viewer, view)
	}
	if view.Step != t.step {
		failf("View changed its view's Step to %d", view.Step)
	}
	t.call = previous
}

// inspect checks every view, and that asking about the match changes nothing.
func (t *trial) inspect() {
	before := t.save(t.match)
	var first *game.View
	viewers := t.viewers()
	for _, viewer := range viewers {
		view := agree(t, "the view for "+viewerName(viewer), func(m game.Match) *game.View {
			view := new(game.View)
			t.look(m, viewer, view)
			return view
		}, (*game.View).Equal, viewDifference)
		t.checkWords(viewer, view)
		if first == nil {
			first = view
		} else if t.info.SharedView && !view.Equal(first) {
			failf("Info promises a SharedView, but the views for %s and %s differ: %s",
				viewerName(viewers[0]), viewerName(viewer), viewDifference(first, view))
		}
	}
	if !bytes.Equal(before, t.save(t.match)) {
		failf("View changed the match")
	}
	if _, reveals := t.match.(game.Revealer); reveals {
		t.checkReveal(before)
	}
	if t.match.Result(); !bytes.Equal(before, t.save(t.match)) {
		failf("Result changed the match")
	}
}

// checkReveal checks the view that a replay records, given the match's save.
func (t *trial) checkReveal(before []byte) {
	previous := t.call
	t.call = "Reveal"
	view := agree(t, "what they reveal", func(m game.Match) *game.View {
		revealer, reveals := m.(game.Revealer)
		if !reveals {
			failf("the match is a game.Revealer, but its restored match is not")
		}
		view := &game.View{Step: t.step}
		revealer.Reveal(view)
		return view
	}, (*game.View).Equal, viewDifference)
	switch {
	case view.Step != t.step:
		failf("Reveal changed its view's Step to %d", view.Step)
	case !bytes.Equal(before, t.save(t.match)):
		failf("Reveal changed the match")
	}
	t.call = previous
}

// viewDifference shows the first records in which two unequal views differ.
func viewDifference(a, b *game.View) string {
	record := func(v *game.View, i int) string {
		if i >= v.Len() {
			return "no record"
		}
		return fmt.Sprintf("%+v", v.At(i))
	}
	i := 0
	for i < max(a.Len(), b.Len()) && record(a, i) == record(b, i) {
		i++
	}
	return record(a, i) + " against " + record(b, i)
}
