package banqi

import (
	"bytes"
	"strings"
	"testing"

	"github.com/sortie/sortie/pkg/game"
)

var names = []string{"ann", "bob"}

// table is a match under test, and the events that it has sent.
type table struct {
	*match
	t      testing.TB
	events []game.Event
}

func start(t testing.TB, seed uint64, options game.Options) *table {
	t.Helper()
	m, err := Game{}.Start(game.Setup{Seed: seed, Options: options, Seats: []game.Presence{game.Present, game.Present}})
	if err != nil {
		t.Fatal(err)
	}
	return &table{match: m.(*match), t: t}
}

// arrange sets up ranks from the first upwards, with red in seat 0 to move. Red
// is in capitals: General, Advisor, Elephant, chaRiot, Horse, Cannon, Soldier.
// # is face down. Squares that are left out are empty.
func arrange(t testing.TB, ranks ...string) *table {
	tb := start(t, 1, nil)
	tb.Board, tb.RedSeat = Board{}, 0
	for rank, row := range ranks {
		for file, letter := range row {
			square := &tb.Board[SquareAt(file, rank)]
			if kind := strings.IndexRune(" SCHREAG", letter); kind > 0 {
				*square = NewPiece(Red, Kind(kind))
			} else if kind := strings.IndexRune(" schreag", letter); kind > 0 {
				*square = NewPiece(Black, Kind(kind))
			} else if letter == '#' {
				*square = FaceDown
			}
		}
	}
	return tb
}

func (tb *table) emit(event game.Event) { tb.events = append(tb.events, event) }

func (tb *table) do(seat int, command string) {
	tb.t.Helper()
	if err := tb.Command(seat, command, tb.emit); err != nil {
		tb.t.Fatalf("%s: %v", command, err)
	}
}

// turns gives each command to the seat whose turn it is.
func (tb *table) turns(commands ...string) {
	tb.t.Helper()
	for _, command := range commands {
		tb.do(tb.Turn, command)
	}
}

// refused checks that a command gets an error with these words, and changes nothing.
func (tb *table) refused(seat int, command, words string) {
	tb.t.Helper()
	saved, view, events := tb.Save(nil), tb.view(seat), len(tb.events)
	if err := tb.Command(seat, command, tb.emit); err == nil || !strings.Contains(err.Error(), words) {
		tb.t.Fatalf("%q gave %v, want an error with %q", command, err, words)
	}
	if !bytes.Equal(saved, tb.Save(nil)) || !view.Equal(tb.view(seat)) || len(tb.events) != events {
		tb.t.Fatalf("%q was refused, but changed something", command)
	}
}

func (tb *table) wait(steps int) {
	for range steps {
		tb.Step(make([]game.Input, Seats), tb.emit)
	}
}

func (tb *table) view(seat int) *game.View {
	view := &game.View{Step: tb.step}
	tb.View(seat, view)
	return view
}

func (tb *table) running() {
	tb.t.Helper()
	if _, ended := tb.Result(); ended {
		tb.t.Fatalf("the match has ended: %s", tb.Ending.Sentence(tb.Winner, names))
	}
}

// ended checks the result, and that the view and the last event agree with it.
func (tb *table) ended(ending Ending, first, second game.Outcome) {
	tb.t.Helper()
	result, ended := tb.Result()
	if !ended || tb.Ending != ending || result.Seats[0].Outcome != first || result.Seats[1].Outcome != second {
		tb.t.Fatalf("ending %d with %+v, want ending %d with %v and %v", tb.Ending, result, ending, first, second)
	}
	var seen State
	if !seen.Read(tb.view(0)) || seen.Ending != ending || seen.Winner != tb.Winner {
		tb.t.Errorf("the view shows ending %d and winner %d", seen.Ending, seen.Winner)
	}
	if told := (Game{}).Tell(tb.events[len(tb.events)-1], names); told != ending.Sentence(tb.Winner, names) {
		tb.t.Errorf("the last event is %q", told)
	}
}
