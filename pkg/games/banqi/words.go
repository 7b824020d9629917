package banqi

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/game/narration"
)

var _ narration.Narrator = Game{}

// Commands lists the commands.
func (Game) Commands() (list []narration.Command) {
	for _, command := range commands {
		list = append(list, narration.Command{Usage: command.usage, Help: command.help})
	}
	return list
}

// Moves returns the seat's legal moves, if it is that seat's turn.
func (Game) Moves(at narration.Moment) (list []string) {
	var s State
	if !s.Read(at.View) || s.Turn != at.Seat {
		return nil
	}
	for _, move := range s.Moves() {
		list = append(list, move.String())
	}
	return list
}

// Describe draws the board, and ends with a TURN line or an OVER line.
func (Game) Describe(at narration.Moment) (lines []narration.Line) {
	var s State
	if len(at.Names) != Seats || !s.Read(at.View) {
		return nil
	}
	add := func(topic, format string, args ...any) {
		lines = append(lines, narration.Line{Topic: topic, Text: fmt.Sprintf(format, args...)})
	}
	if s.Turns == 0 && s.Ending == 0 {
		add("KEY", "g7 general, a6 advisor, e5 elephant, r4 chariot, h3 horse, c2 cannon, s1 soldier")
		add("KEY", "RG7 is red, bg7 is black, ### is face down. Begin with FLIP and a square.")
	}
	for rank := Ranks - 1; rank >= 0; rank-- {
		var row []string
		for file := range Files {
			row = append(row, s.Board[SquareAt(file, rank)].symbol())
		}
		add("BOARD", "%d  %s", rank+1, strings.Join(row, " "))
	}
	add("FILES", "    a   b   c   d   e   f   g   h")
	for seat, name := range at.Names {
		add("SIDE", "%s %v %s took %s", name, s.Colour(seat), ClockText(s.Clock(seat, at.Step)), s.spoils(seat))
	}
	if len(s.Recent) > 0 {
		add("LAST", "%v", s.Recent[len(s.Recent)-1].Move)
	}
	if s.Offer != Nobody {
		add("OFFER", "%s offers a draw: ACCEPT or DECLINE", at.Names[s.Offer])
	}
	if s.Ending != 0 {
		add("OVER", "%s %s", endingWords[s.Ending].code, s.Ending.Sentence(s.Winner, at.Names))
		return lines
	}
	remark := ""
	if s.Turn == at.Seat {
		remark = " (you)"
	}
	if left := s.QuietLimit - s.Quiet; left <= s.QuietLimit/3 {
		remark += fmt.Sprintf(" drawn in %d without a flip or capture", left)
	}
	add("TURN", "%d %s %v%s", s.Turns+1, at.Names[s.Turn], s.Colour(s.Turn), remark)
	return lines
}

// symbol is three characters: for a face-up piece its colour, initial and rank,
// with red in capitals.
func (p Piece) symbol() string {
	switch p {
	case Empty:
		return " . "
	case FaceDown:
		return "###"
	}
	symbol := fmt.Sprintf("%.1s%c%d", p.Colour(), " schreag"[p.Kind()], p.Kind())
	if p.Colour() == Red {
		return strings.ToUpper(symbol)
	}
	return symbol
}

func (s *State) spoils(seat int) string {
	var symbols []string
	for _, piece := range faces {
		if piece.Colour() == s.Colour(seat).Other() {
			for range s.captured[piece] {
				symbols = append(symbols, piece.symbol())
			}
		}
	}
	return cmp.Or(strings.Join(symbols, " "), "nothing")
}

// ClockText writes steps as minutes and seconds. It rounds up, so "0:00" is a
// clock that has run out.
func ClockText(steps int) string {
	seconds := (steps + StepRate - 1) / StepRate
	return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
}

// endingWords holds a word for scripts, and a reason that may name the loser.
var endingWords = [endings]struct{ code, reason string }{
	AllCaptured: {"capture", "LOSER has no pieces left"},
	Blocked:     {"blocked", "LOSER cannot move"},
	Resigned:    {"resignation", "LOSER resigned"},
	OutOfTime:   {"clock", "LOSER ran out of time"},
	Forfeited:   {"forfeit", "LOSER left"},
	Agreed:      {"agreement", "both players agreed"},
	Repeated:    {"repetition", "the same position came up three times"},
	TooQuiet:    {"quiet", "too many turns passed with no flip or capture"},
}

// Sentence says who won and why. names has one for each seat.
func (e Ending) Sentence(winner int, names []string) string {
	if winner == Nobody {
		return "A draw: " + endingWords[e].reason
	}
	return names[winner] + " wins: " + strings.Replace(endingWords[e].reason, "LOSER", names[opponent(winner)], 1)
}

// Tell puts an event into words.
func (Game) Tell(event game.Event, names []string) (sentence string) {
	if len(names) != Seats {
		return ""
	}
	r := reader{fields: event.Args}
	switch event.Kind {
	case eventTurn:
		turn := r.turn()
		sentence = names[turn.Seat] + " " + turn.words()
	case eventOffer:
		sentence = names[r.seat()] + " offers a draw"
	case eventDecline:
		sentence = names[r.seat()] + " declines the draw"
	case eventEnd:
		sentence = Ending(r.number(1, int32(endings)-1)).Sentence(r.seatOrNobody(), names)
	}
	if r.failed {
		return ""
	}
	return sentence
}

func (t Turn) words() string {
	switch {
	case t.IsFlip():
		return fmt.Sprintf("flips %v: %v", t.To, t.Piece)
	case t.Taken != Empty:
		return fmt.Sprintf("takes the %v on %v with the %v from %v", t.Taken, t.To, t.Piece.Kind(), t.From)
	}
	return fmt.Sprintf("moves the %v from %v to %v", t.Piece, t.From, t.To)
}
