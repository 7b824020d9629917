package banqi

import (
	"encoding/hex"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/game/narration"
)

func TestViewCarriesTheWholeState(t *testing.T) {
	tb, dice := start(t, 5, game.Options{"bot": "hard"}), rand.New(rand.NewPCG(5, 5))
	var seen State
	for tb.Ending == 0 {
		if tb.wait(dice.IntN(20)); tb.Turns%7 == 0 {
			_ = tb.Command(dice.IntN(Seats), CommandDraw, tb.emit) // it may be too soon for another
		}
		if moves := tb.Moves(); len(moves) > 0 {
			tb.turns(moves[dice.IntN(len(moves))].String())
		}
		if !seen.Read(tb.view(game.Spectator)) || !reflect.DeepEqual(seen, tb.State) {
			t.Fatalf("read %+v\nwant %+v", seen, tb.State)
		}
	}
}

// sample is a short game with a capture, and a draw on offer.
func sample(t testing.TB) *table {
	tb := start(t, 1, nil)
	tb.deal = fullSet()
	tb.turns("FLIP a2", "FLIP a3")
	tb.wait(125)
	tb.turns("FLIP h2", "FLIP b3", "FLIP b2", "MOVE b3 b2")
	tb.do(1, CommandDraw)
	return tb
}

func describe(view *game.View, step uint32, seat int) string {
	var text strings.Builder
	for _, line := range (Game{}).Describe(narration.Moment{View: view, Step: step, Seat: seat, Names: names}) {
		text.WriteString(line.Topic + " " + line.Text + "\n")
	}
	return text.String()
}

func TestWords(t *testing.T) {
	tb := sample(t)
	const want = `BOARD 4  ### ### ### ### ### ### ### ###
BOARD 3  bg7  .  ### ### ### ### ### ###
BOARD 2  RH3 ba6 ### ### ### ### ### RS1
BOARD 1  ### ### ### ### ### ### ### ###
FILES     a   b   c   d   e   f   g   h
SIDE ann red 10:01 took nothing
SIDE bob black 10:15 took RC2
LAST MOVE b3 b2
OFFER bob offers a draw: ACCEPT or DECLINE
TURN 7 ann red (you)
`
	if got := describe(tb.view(0), tb.step+20, 0); got != want {
		t.Errorf("the description is\n%s", got)
	}
	at := narration.Moment{View: tb.view(0), Names: names}
	if moves := (Game{}).Moves(at); len(moves) != 27 || moves[0] != "FLIP a1" {
		t.Errorf("the moves are %v", moves)
	}
	if at.Seat = 1; (Game{}).Moves(at) != nil {
		t.Error("there are moves out of turn")
	}
	tb.do(0, CommandDecline)
	tb.turns("FLIP h1", "MOVE b2 b3", CommandResign)
	var told []string
	for _, event := range tb.events[4:] {
		told = append(told, Game{}.Tell(event, names))
	}
	if !reflect.DeepEqual(told, []string{
		"ann flips b2: red cannon", "bob takes the red cannon on b2 with the advisor from b3", "bob offers a draw",
		"ann declines the draw", "ann flips h1: red horse", "bob moves the black advisor from b2 to b3", "bob wins: ann resigned",
	}) {
		t.Errorf("the events are %q", told)
	}
	if got := describe(tb.view(0), 0, 0); !strings.HasSuffix(got, "OVER resignation bob wins: ann resigned\n") {
		t.Errorf("the last description is\n%s", got)
	}
}

// sampleSave is sample as version 1 saved it. Every later version must load it.
const sampleSave = "8ea562616e716901a46465616cc4200f0e0e0d0d0c0c0b0b0a0a090909090917161615151414131312121111111111" +
	"a56d6f766573c40c080810100f0f111109091109a5666972737400ab71756965745f6c696d69743ca9696e6372656d656e7432" +
	"a56c6576656c01a4737465707daa7475726e5f626567616e7da6636c6f636b7392cd1789cd1806a56f6666657201" +
	"a76f66666572656492c2c3a6656e64696e6700a677696e6e6572ff"

func TestFirstVersionOfTheSaveLoads(t *testing.T) {
	saved, _ := hex.DecodeString(sampleSave)
	m, err := Game{}.Restore(saved)
	if err != nil {
		t.Fatalf("%v; a save of today is %x", err, sample(t).Save(nil))
	}
	if want := sample(t).match; !reflect.DeepEqual(m, want) {
		t.Errorf("loaded %+v\nwant %+v", m, want)
	}
}

func FuzzRestore(f *testing.F) {
	f.Add(sample(f).Save(nil), "MOVE a2 b2")
	f.Add(start(f, 1, nil).Save(nil), "flip h4")
	f.Fuzz(func(t *testing.T, saved []byte, command string) {
		m, err := Game{}.Restore(saved)
		if err != nil {
			return
		}
		tb := &table{match: m.(*match), t: t}
		_ = tb.Command(tb.Turn, command, tb.emit)
		if !new(State).Read(tb.view(0)) {
			t.Error("the view cannot be read")
		}
	})
}

// A view or event comes from the network, and may hold anything.
func FuzzView(f *testing.F) {
	f.Add(uint8(0), uint8(0), int32(9))
	f.Add(uint8(4), uint8(1), int32(31))
	f.Add(uint8(8), uint8(3), int32(32))
	sound := sample(f).view(0)
	f.Fuzz(func(_ *testing.T, record, field uint8, value int32) {
		var view game.View
		view.CopyFrom(sound)
		fields := view.At(int(record) % view.Len()).Fields
		fields[int(field)%len(fields)] = value
		describe(&view, 0, 0)
		Game{}.Tell(game.Event{Kind: field % 6, Args: fields}, names)
		for bot, steps := newBot(1), 0; steps <= maxPause; steps++ {
			bot.Play(game.Sight{View: &view, Seat: int(record % Seats)})
		}
	})
}

// The room says how many seats there are, and its banqi may not be this one.
func TestSeatsThatBanqiLacksGetNoWordsAndNoMoves(t *testing.T) {
	tb := sample(t)
	for _, others := range [][]string{{"ann"}, {"ann", "bob", "cy"}} {
		if lines := (Game{}).Describe(narration.Moment{View: tb.view(0), Names: others}); lines != nil {
			t.Errorf("with the seats %v the description is %v", others, lines)
		}
		if told := (Game{}).Tell(tb.events[1], others); told != "" {
			t.Errorf("with the seats %v it tells %q", others, told)
		}
	}
	view := start(t, 1, nil).view(0)
	for bot, steps := newBot(1), 0; steps <= maxPause; steps++ {
		if _, command := bot.Play(game.Sight{View: view, Seat: Seats}); command != "" {
			t.Errorf("a bot in a third seat sends %q", command)
		}
	}
}
