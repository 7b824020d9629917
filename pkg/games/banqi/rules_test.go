package banqi

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/game/gametest"
)

func TestConformance(t *testing.T) {
	gametest.Run(t, Game{}, game.Options{"bot": "easy"}, game.Options{"clock": "5", "increment": "0", "quiet": "6", "first": "random", "bot": "easy"})
}

func TestDealHasEachPieceFaceDown(t *testing.T) {
	tb, counts := start(t, 7, nil), map[string]int{}
	for square, piece := range tb.deal {
		if counts[piece.String()]++; tb.Board[square] != FaceDown {
			t.Errorf("%v is not face down", Square(square))
		}
	}
	for kind, want := range map[string]int{"general": 1, "advisor": 2, "elephant": 2, "chariot": 2, "horse": 2, "cannon": 2, "soldier": 5} {
		if red, black := counts["red "+kind], counts["black "+kind]; red != want || black != want {
			t.Errorf("%d red and %d black of %s, want %d", red, black, kind, want)
		}
	}
}

// sequences counts the ways to take so many turns, by trying every command.
func sequences(t *testing.T, m game.Match, turns int) (count int) {
	if turns == 0 {
		return 1
	}
	saved, seat := m.Save(nil), m.(*match).Turn
	for from := range Square(Squares) {
		for to := range Square(Squares) {
			if m.Command(seat, Move{from, to}.String(), func(game.Event) {}) != nil {
				continue
			}
			count += sequences(t, m, turns-1)
			var err error
			if m, err = (Game{}).Restore(saved); err != nil {
				t.Fatal(err)
			}
		}
	}
	return count
}

func TestAnyDealHas32FirstMovesAnd992Sequences(t *testing.T) {
	for seed := range uint64(4) {
		if one, two := sequences(t, start(t, seed, nil).match, 1), sequences(t, start(t, seed, nil).match, 2); one != 32 || two != 992 {
			t.Errorf("seed %d has %d first moves and %d sequences of two", seed, one, two)
		}
	}
}

func TestFirstFlipFixesTheColours(t *testing.T) {
	for first, option := range []string{"seat1", "seat2"} {
		for _, colour := range []Colour{Red, Black} {
			tb := start(t, 1, game.Options{"first": option})
			if tb.Colour(0) != NoColour || tb.Colour(1) != NoColour {
				t.Fatal("there are colours before a flip")
			}
			flip := func(c Colour) string {
				square := Square(slices.IndexFunc(tb.deal[:], func(p Piece) bool { return p.Colour() == c }))
				return "FLIP " + square.String()
			}
			tb.do(first, flip(colour))
			tb.do(opponent(first), flip(colour.Other()))
			if tb.Colour(first) != colour || tb.Colour(opponent(first)) != colour.Other() {
				t.Errorf("seat %d turned up %v, and plays %v", first, colour, tb.Colour(first))
			}
		}
	}
}

func TestTossFavoursNeitherSeat(t *testing.T) {
	second := 0
	for seed := range uint64(400) {
		second += start(t, seed, game.Options{"first": "random"}).Turn
	}
	if second < 160 || second > 240 {
		t.Errorf("the second seat began %d of 400 games", second)
	}
}

func TestFlipShowsTheDealtPieceAndPassesTheTurn(t *testing.T) {
	tb := start(t, 3, nil)
	tb.refused(1, "FLIP c2", "not your turn")
	tb.do(0, "  flip   C2 ")
	if c2 := SquareAt(2, 1); tb.Board[c2] != tb.deal[c2] || tb.Turn != 1 {
		t.Errorf("c2 holds %v, and seat %d is to move", tb.Board[c2], tb.Turn)
	}
	tb.refused(0, "FLIP a1", "not your turn")
	tb.refused(1, "FLIP c2", "already face up")
}

func TestEachKindStepsOneSquareAlongALine(t *testing.T) {
	for _, letter := range "GAERHCS" {
		var targets []string
		for _, move := range arrange(t, "", "..."+string(letter)).Moves() {
			targets = append(targets, move.To.String())
		}
		if slices.Sort(targets); strings.Join(targets, " ") != "c2 d1 d3 e2" {
			t.Errorf("%c steps from d2 to %v", letter, targets)
		}
	}
	if moves := arrange(t, ".......G").Moves(); fmt.Sprint(moves) != "[MOVE h1 g1 MOVE h1 h2]" {
		t.Errorf("from a corner: %v", moves)
	}
}

func TestWhoTakesWhom(t *testing.T) {
	prey := map[rune]string{'G': "gaerhc", 'A': "aerhcs", 'E': "erhcs", 'R': "rhcs", 'H': "hcs", 'C': "", 'S': "gs"}
	for attacker, takes := range prey {
		for _, target := range "gaerhcs" {
			tb := arrange(t, string(attacker)+string(target), "", "", ".......s")
			piece, victim := tb.Board[0], tb.Board[1]
			if !strings.ContainsRune(takes, target) {
				tb.refused(0, "MOVE a1 b1", piece.Kind().String())
				continue
			}
			if tb.turns("MOVE a1 b1"); tb.Board[0] != Empty || tb.Board[1] != piece || tb.Captured(victim) != 1 || tb.Captures(0) != 1 {
				t.Errorf("%v takes %v, and leaves %v", piece, victim, tb.Board[:2])
			}
		}
	}
}

func TestCannonJumpsExactlyOnePiece(t *testing.T) {
	for _, row := range []string{"C#g", "CSg", "Csg", "C..#...g", "C#.....s", "C.....ac"} {
		tb := arrange(t, row, "", "", "s")
		to := SquareAt(len(row)-1, 0)
		if tb.turns("MOVE a1 " + to.String()); tb.Board[to] != NewPiece(Red, Cannon) || tb.Captures(0) != 1 {
			t.Errorf("%s: the cannon did not capture", row)
		}
	}
	arrange(t, "g", "", "#", "C").turns("MOVE a4 a1")
	for row, why := range map[string]string{
		"Cs": "there are 0 between", "C...s": "there are 0 between", "C##s": "there are 2 between", "C#s.g": "there are 2 between",
		"C##": "face down", "C#S": "your own soldier", "C#.": "unless it jumps to capture", "C..": "moves one square",
	} {
		arrange(t, row).refused(0, "MOVE a1 "+SquareAt(len(row)-1, 0).String(), why)
	}
	arrange(t, "......C#", "s").refused(0, "MOVE g1 a2", "not in line")
}

func TestRefusalsSayWhy(t *testing.T) {
	tb := arrange(t, "Gs.Ha", "#S.#", "R.r")
	for command, why := range map[string]string{
		"MOVE a1 b1": "the general cannot take a soldier",
		"MOVE d1 e1": "the horse (rank 3) cannot take the advisor (rank 6)",
		"MOVE a1 a2": "a2 is face down, and cannot be captured",
		"MOVE a2 a1": "a2 is face down, so it can only be flipped",
		"MOVE b1 c1": "the black soldier on b1 is not yours: you play red",
		"MOVE c1 c2": "no piece on c1",
		"FLIP c1":    "no piece on c1",
		"MOVE d1 c2": "not in line",
		"MOVE a3 c3": "the chariot moves one square",
		"MOVE b2 b4": "the soldier moves one square",
		"MOVE a2 a2": "two different squares",
		"MOVE a1":    "like this: MOVE a1 a2",
		"FLIP a2 d2": "like this: FLIP a1",
		"RESIGN now": "like this: RESIGN",
		"FLIP i1":    `"i1" is not a square`,
		"FLIP a5":    `"a5" is not a square`,
		"FLIP a0":    `"a0" is not a square`,
		"FLIP é":     `"é" is not a square`,
		"CASTLE":     "it has FLIP a1, MOVE a1 a2, RESIGN, DRAW, ACCEPT, DECLINE",
		"":           "no such command",
	} {
		tb.refused(0, command, why)
	}
}

func TestNoLegalActionLoses(t *testing.T) {
	tb := arrange(t, "As")
	tb.turns("MOVE a1 b1")
	tb.ended(AllCaptured, game.Won, game.Lost)
	if result, _ := tb.Result(); result.Seats[0].Score != 1 || result.Seats[1].Score != 0 {
		t.Errorf("the scores are %+v", result)
	}
	tb.refused(1, "RESIGN", "the game is over")

	tb = arrange(t, "sA", "", "A")
	tb.turns("MOVE a3 a2")
	tb.ended(Blocked, game.Won, game.Lost)

	tb = arrange(t, "As.#") // a flip is an action
	tb.turns("MOVE a1 b1")
	tb.running()
}

func TestThreefoldRepetitionDraws(t *testing.T) {
	round := []string{"MOVE a1 a2", "MOVE h1 h2", "MOVE a2 a1", "MOVE h2 h1"}
	tb := arrange(t, "A......a")
	tb.turns(slices.Concat(round, round[:3])...)
	tb.running()
	tb.turns(round[3])
	tb.ended(Repeated, game.Draw, game.Draw)

	tb = arrange(t, "A..##..a") // a flip makes every position new
	tb.turns(slices.Concat(round, []string{"FLIP d1", "FLIP e1"}, round)...)
	tb.running()
	tb.turns(round...)
	tb.ended(Repeated, game.Draw, game.Draw)
}

func TestQuietTurnsDraw(t *testing.T) {
	// Each walks its own loop, so no position comes a third time.
	red, black := strings.Fields("a1 b1 c1 d1 d2 c2 b2 a2"), strings.Fields("a3 b3 c3 d3 e3 f3 g3 g4 f4 e4 d4 c4 b4 a4")
	for options, limit := range map[string]int{"": 60, "180": 180} {
		given := game.Options{}
		if options != "" {
			given["quiet"] = options
		}
		tb := arrange(t, "A", "", "a")
		tb.QuietLimit = start(t, 1, given).QuietLimit
		for turn := range limit {
			tb.running()
			loop := [][]string{red, black}[turn%2]
			tb.turns("MOVE " + loop[turn/2%len(loop)] + " " + loop[(turn/2+1)%len(loop)])
		}
		tb.ended(TooQuiet, game.Draw, game.Draw)
	}
	for _, loud := range []string{"FLIP d1", "MOVE a1 b1"} {
		tb := arrange(t, "As.#...s")
		tb.Quiet = tb.QuietLimit - 1
		if tb.turns(loud); tb.Quiet != 0 || tb.Ending != 0 {
			t.Errorf("after %s, %d turns are quiet", loud, tb.Quiet)
		}
	}
}

func TestBlockingOnTheLastQuietTurnWins(t *testing.T) {
	tb := arrange(t, "sA", "", "A")
	tb.QuietLimit = 1
	tb.turns("MOVE a3 a2")
	tb.ended(Blocked, game.Won, game.Lost)
}

func TestEitherMayResignAtAnyTime(t *testing.T) {
	tb := start(t, 1, nil)
	tb.do(1, "resign")
	tb.ended(Resigned, game.Won, game.Lost)
	tb = start(t, 1, nil)
	tb.do(0, "RESIGN")
	tb.ended(Resigned, game.Lost, game.Won)
}

func TestDrawOffers(t *testing.T) {
	tb := start(t, 1, nil)
	tb.refused(1, "ACCEPT", "has not offered")
	tb.refused(1, "DECLINE", "has not offered")
	tb.do(0, "DRAW")
	tb.refused(0, "ACCEPT", "has not offered")
	tb.refused(0, "DRAW", "still stands")
	tb.do(1, "DECLINE")
	tb.refused(1, "ACCEPT", "has not offered")
	tb.refused(0, "DRAW", "take a turn before")

	tb.do(0, "FLIP a1")
	tb.do(0, "DRAW")
	tb.do(1, "FLIP a2") // which declines it
	tb.refused(1, "ACCEPT", "has not offered")

	tb.do(0, "FLIP a3")
	tb.do(1, "DRAW")
	tb.do(1, "FLIP a4") // the offer outlasts its maker's own turn
	tb.do(0, "ACCEPT")
	tb.ended(Agreed, game.Draw, game.Draw)

	tb = start(t, 1, nil)
	tb.do(0, "DRAW")
	tb.do(1, "DRAW")
	tb.ended(Agreed, game.Draw, game.Draw)
}

func TestClocks(t *testing.T) {
	tb := start(t, 1, game.Options{"clock": "10", "increment": "2"})
	tb.wait(30)
	tb.turns("FLIP a1")
	tb.wait(5)
	if first, second := tb.Clock(0, tb.step), tb.Clock(1, tb.step); first != 90 || second != 95 || tb.Wake() != 130 {
		t.Fatalf("the clocks have %d and %d steps, and the match wakes at %d", first, second, tb.Wake())
	}
	tb.do(1, "DRAW") // which stops no clock
	tb.wait(94)
	tb.running()
	tb.wait(1)
	tb.ended(OutOfTime, game.Won, game.Lost)
	if first, second := tb.Clock(0, 999), tb.Clock(1, 999); first != 90 || second != 0 || tb.Wake() != 0 {
		t.Errorf("at the end the clocks have %d and %d steps", first, second)
	}
}

func TestAnAbsentPlayersClockRuns(t *testing.T) {
	tb := start(t, 1, game.Options{"clock": "10"})
	tb.SetPresence(0, game.Absent, tb.emit)
	tb.wait(50)
	tb.SetPresence(0, game.Present, tb.emit)
	tb.SetPresence(0, game.Absent, tb.emit)
	tb.running()
	tb.wait(50)
	tb.ended(OutOfTime, game.Lost, game.Won)
}

func TestLeavingForfeits(t *testing.T) {
	tb := start(t, 1, nil)
	tb.SetPresence(1, game.Vacant, tb.emit)
	tb.ended(Forfeited, game.Won, game.Lost)
}

func TestStartNeedsTwo(t *testing.T) {
	if _, err := (Game{}).Start(game.Setup{Seats: []game.Presence{game.Present, game.Vacant}}); err == nil {
		t.Error("a match began with one player")
	}
}
