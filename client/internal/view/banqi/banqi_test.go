package banqi

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/client/app/sound"
	"github.com/sortie/sortie/client/app/viewtest"
	"github.com/sortie/sortie/pkg/game"
	rules "github.com/sortie/sortie/pkg/games/banqi"
)

// player is a person in the first seat, against a bot.
type player struct {
	*viewtest.Screen
	*table
	t *testing.T
}

func sit(t *testing.T, options game.Options) player {
	s := viewtest.Start(t, Game(), viewtest.Setup{Seed: 4, Manual: true, Options: options})
	s.Draw()
	return player{s, s.View.(*table), t}
}

// pass lets steps go by, and then draws with any animation finished.
func (p player) pass(steps int) {
	p.Step(steps)
	p.follow(&p.Frame)
	p.now++
}

func (p player) shoot(name string) {
	p.Screen.Draw()
	viewtest.Screenshot(p.t, p.Canvas, "banqi-"+name)
}

func (p player) do(events ...input.Event) { p.Screen.Handle(events...) }

func (p player) sent(want ...string) {
	p.t.Helper()
	if !slices.Equal(p.Commands, want) {
		p.t.Fatalf("the view sent %q, want %q", p.Commands, want)
	}
	p.Commands = nil
}

// playUntil has a bot take the player's turns until one of their moves suits.
func (p player) playUntil(suits func(rules.Move) bool) rules.Move {
	p.t.Helper()
	helper := rules.Game{}.NewBot(1)
	for !p.Ended() {
		if at := slices.IndexFunc(p.moves, suits); at >= 0 {
			return p.moves[at]
		}
		if _, command := helper.Play(p.Frame.Sight); command != "" {
			p.send(command)
			p.Commands = nil
		}
		p.pass(1)
	}
	p.t.Fatal("no move suited")
	return rules.Move{}
}

func (p player) lateCapture(move rules.Move) bool {
	return p.state.Turns > 30 && !move.IsFlip() && p.state.Board[move.To] != rules.Empty
}

func mouse(kind input.Kind, square rules.Square) input.Event {
	x, y := centre(square)
	return input.Event{Kind: kind, Key: input.MouseLeft, X: x, Y: y}
}

func click(square rules.Square) []input.Event {
	return []input.Event{mouse(input.Point, square), mouse(input.Click, square), mouse(input.Release, square)}
}

func press(key input.Key) input.Event { return input.Event{Kind: input.Press, Key: key} }
func letter(r rune) input.Event       { return input.Event{Kind: input.Press, Letter: r} }

func TestClickFlipsOnce(t *testing.T) {
	p := sit(t, nil)
	p.shoot("start")
	p.do(slices.Concat(click(rules.SquareAt(7, 3)), click(0), []input.Event{letter('d')})...)
	p.sent("FLIP h4", "DRAW") // a move on its way holds up only another move
	p.pass(1)
	p.do(click(0)...)
	if p.sent(); p.notice != "It is not your turn" {
		t.Errorf("the notice is %q", p.notice)
	}
}

func TestMouseMovesByClicksOrByDragging(t *testing.T) {
	p := sit(t, nil)
	move := p.playUntil(p.lateCapture)
	p.Screen.Draw()
	before := slices.Clone(p.Canvas.Pixels())
	p.do(click(move.From)...)
	p.shoot("holding")
	target := squareArea(move.To)
	if at := int(target.Y+6)*p.Canvas.Size().X + int(target.X+6); p.Canvas.Pixels()[at] == before[at] {
		t.Error("the square of a legal capture is not marked")
	}
	if p.do(click(move.From)...); p.holding {
		t.Error("a second click did not put the piece back")
	}
	p.do(slices.Concat(click(move.From), click(move.To))...)
	p.sent(move.String())
	p.pass(1)

	move = p.playUntil(func(m rules.Move) bool { return !m.IsFlip() })
	p.do(mouse(input.Click, move.From), mouse(input.Point, move.To), mouse(input.Release, move.To))
	p.sent(move.String())
}

func TestAPieceInHandIsNeverAFlip(t *testing.T) {
	p := sit(t, nil)
	move := p.playUntil(func(m rules.Move) bool { return !m.IsFlip() })
	hidden := p.moves[0].To
	p.do(slices.Concat(click(move.From), click(hidden))...)
	p.do(mouse(input.Click, move.From), mouse(input.Release, hidden))
	if p.sent(); p.notice == "" {
		t.Error("a drop on a face-down piece got no reason")
	}
	p.shoot("refusal")
}

func TestKeyboardAndGamepadPlay(t *testing.T) {
	for _, keys := range [][5]input.Key{
		{input.KeyLeft, input.KeyRight, input.KeyDown, input.KeyUp, input.KeySpace},
		{input.PadLeft, input.StickRight, input.PadDown, input.StickUp, input.PadA},
	} {
		p := sit(t, nil)
		p.do(press(keys[4]))
		p.sent() // the first press only shows the cursor
		move := p.playUntil(func(m rules.Move) bool { return !m.IsFlip() })
		for _, square := range []rules.Square{move.From, move.To} {
			for i, presses := range []int{rules.Files + 1, square.File(), rules.Ranks + 1, square.Rank(), 1} {
				p.do(slices.Repeat([]input.Event{press(keys[i])}, presses)...)
			}
		}
		p.sent(move.String())
	}
}

func TestEscapePutsBackBeforeItOpensTheMenu(t *testing.T) {
	p := sit(t, nil)
	p.do(click(p.playUntil(func(m rules.Move) bool { return !m.IsFlip() }).From)...)
	if first, second := p.table.Handle(press(input.KeyEscape)), p.table.Handle(press(input.KeyEscape)); !first || second || p.holding {
		t.Errorf("the two presses were used: %v, %v", first, second)
	}
}

func TestResigningAsksFirst(t *testing.T) {
	p := sit(t, nil)
	resign := input.Event{Kind: input.Click, X: buttonArea(1).MidX(), Y: buttonArea(1).MidY()}
	p.do(resign, resign, letter('y'), letter('r'), letter('n'), letter('y'))
	p.sent()
	p.do(press(input.PadY), press(input.PadX))
	p.sent("RESIGN")
	p.pass(1)
	p.shoot("resigned")
	if report := p.Report(); report.Summary != "Player 2 wins: Player 1 resigned" || report.Columns[2].Seats[0] != "10:00" {
		t.Errorf("the report is %+v", report)
	}
}

func TestDrawOffers(t *testing.T) {
	p := sit(t, nil)
	p.do(letter('d'))
	p.sent("DRAW")
	p.pass(1)
	p.do(letter('d'))
	p.sent()
	if p.pass(30); p.notice != "Player 2 declines the draw" {
		t.Errorf("the notice is %q", p.notice)
	}
	if err := p.Match.Command(1, rules.CommandDraw, func(game.Event) {}); err != nil {
		t.Fatal(err)
	}
	p.pass(0)
	p.do(press(input.KeyUp))
	p.shoot("offer")
	p.do(letter('y'))
	p.sent("ACCEPT")
}

func TestClockRunsBetweenViewsAndTicksWhenLow(t *testing.T) {
	p := sit(t, game.Options{"clock": "12"})
	for p.Frame.Fraction = 1; p.Frame.Fraction < 50; p.Frame.Fraction += 0.5 {
		p.follow(&p.Frame)
	}
	if left := p.state.Clock(0, p.step); left != 72 || len(p.Effects) != 3 {
		t.Errorf("%d steps are left, after %d ticks", left, len(p.Effects))
	}
}

func TestSpectatorSeesAndHearsAWholeGame(t *testing.T) {
	s := viewtest.Start(t, Game(), viewtest.Setup{Seed: 2, Seat: game.Spectator, Options: game.Options{"bot": "easy"}})
	shown := s.View.(*table)
	s.Draw()
	s.Frame.Elapsed = 130 * time.Millisecond
	for !s.Ended() {
		if s.Step(1); shown.state.Turns%25 == 0 {
			s.Draw() // each part of an animation, now and then
		} else {
			shown.follow(&s.Frame)
		}
	}
	if turns := shown.state.Turns; len(s.Effects) != turns+1 || s.Music != nil {
		t.Errorf("%d turns and an ending made %d sounds", turns, len(s.Effects))
	}
	s.Frame.Elapsed = time.Second
	s.Draw()
	viewtest.Screenshot(t, s.Canvas, "banqi-watching")
	if summary := shown.Report().Summary; !strings.Contains(summary, ": ") {
		t.Errorf("the summary is %q", summary)
	}
}

func TestArrivingLateOrRewindingIsSilent(t *testing.T) {
	s := viewtest.Start(t, Game(), viewtest.Setup{Seed: 2, Seat: game.Spectator})
	s.Step(100)
	var earlier game.View
	earlier.CopyFrom(s.Frame.View)
	s.Step(100)
	s.Draw()
	s.Frame.View = &earlier
	s.Draw()
	s.Frame.View = new(game.View) // and a view that is not banqi's changes nothing
	if s.Draw(); len(s.Effects) != 0 || s.View.(*table).state.Turns == 0 {
		t.Errorf("there were %d sounds", len(s.Effects))
	}
}

func TestEveryPieceLooksDifferent(t *testing.T) {
	p := sit(t, nil)
	seen := map[uint64]rules.Piece{}
	for _, piece := range append(faces(), rules.FaceDown) {
		p.Canvas.Scroll(backdrop, 0)
		p.Canvas.Draw(smallSprite(piece), 100, 20) // which has no number to tell it by
		var sum uint64
		for _, pixel := range p.Canvas.Pixels()[:40*p.Canvas.Size().X] {
			sum = sum*31 + uint64(pixel)
		}
		if other, same := seen[sum]; same {
			t.Errorf("%v looks like %v", piece, other)
		}
		seen[sum] = piece
	}
}

func TestSoundLevels(t *testing.T) {
	for i, effect := range []sound.Effect{
		flipSound, stepSound, captureSound, cannonSound, liftSound, tickSound, refusalSound, offerSound, winSound, lossSound, drawSound,
	} {
		mixer, samples := sound.NewMixer(), make([]float32, 4*sound.Rate)
		mixer.Play(effect)
		mixer.Read(samples)
		if peak, _ := viewtest.Levels(samples); peak < 0.08 || peak > 0.6 {
			t.Errorf("effect %d peaks at %.2f", i, peak)
		}
	}
	if peak, rms := viewtest.Levels(sit(t, nil).Listen(15)); peak > 0.6 || rms < 0.02 {
		t.Errorf("the music peaks at %.2f, with a mean of %.3f", peak, rms)
	}
}

// The room says which seat is the player's, and its banqi may not be this one.
func TestASeatThatBanqiLacksOnlyWatches(t *testing.T) {
	for _, seat := range []int{game.Spectator, rules.Seats, game.MaxSeats - 1} {
		p := sit(t, nil)
		if err := p.Match.Command(0, rules.CommandDraw, func(game.Event) {}); err != nil {
			t.Fatal(err)
		}
		p.Step(1)
		p.Frame.Seat = seat
		p.Screen.Draw()
		p.do(input.Event{Kind: input.Click, X: buttonArea(0).MidX(), Y: buttonArea(0).MidY()})
		if p.sent(); p.seat != game.Spectator || p.state.Offer != 0 {
			t.Errorf("seat %d is drawn as %d, with an offer from %d", seat, p.seat, p.state.Offer)
		}
	}
}
