package scene

import (
	"errors"
	"slices"
	"strings"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/client/app/view"
	"github.com/sortie/sortie/client/internal/art"
	"github.com/sortie/sortie/pkg/game"
)

// The duel's buttons.
const (
	buttonUp game.Input = 1 << iota
	buttonFire
	buttonSteer
)

// duel is a game that is won by saying so. Its view shows the first seat's buttons.
type duel struct{ seats int }

func (d duel) Info() game.Info {
	return game.Info{
		Name: "duel", Title: "Duel", Summary: "The first to say so wins.", MinSeats: 1, MaxSeats: d.seats, StepRate: 60, StepsPerView: 3,
		Options: []game.Option{
			{Key: "stage", Label: "Stage", Default: "plain", Choices: []string{"plain"}, Folder: "stages"},
			{Key: "size", Label: "Size", Help: "It changes nothing.", Default: "1", Max: 500},
		},
	}
}

func (duel) Start(setup game.Setup) (game.Match, error) {
	return &duelMatch{seats: slices.Clone(setup.Seats), winner: -1}, nil
}
func (duel) Restore([]byte) (game.Match, error)   { return nil, errors.ErrUnsupported }
func (d duel) NewBot(uint64) game.Bot             { return d }
func (duel) Play(game.Sight) (game.Input, string) { return 0, "" }

func (duel) CheckFile(_, name string, data []byte) error {
	if string(data) != "ok" {
		return errors.New(name + ":1: it is not ok")
	}
	return nil
}

type duelMatch struct {
	seats   []game.Presence
	buttons game.Input
	winner  int
}

func (m *duelMatch) SetPresence(seat int, p game.Presence, _ game.Emit) { m.seats[seat] = p }
func (m *duelMatch) Step(inputs []game.Input, _ game.Emit)              { m.buttons = inputs[0] }
func (m *duelMatch) View(_ int, v *game.View)                           { v.Add(1, 0, int32(m.buttons), int32(m.winner)) }
func (m *duelMatch) Save(dst []byte) []byte                             { return dst }

func (m *duelMatch) Command(seat int, text string, emit game.Emit) error {
	if text == "win" {
		m.winner = seat
	} else if !strings.HasPrefix(text, "shout") {
		return errors.New("that is no move")
	}
	emit(game.Event{To: game.Everyone, Text: text})
	return nil
}

func (m *duelMatch) Result() (result game.Result, ended bool) {
	result.Seats = make([]game.SeatResult, len(m.seats))
	for seat, presence := range m.seats {
		if seat == m.winner {
			result.Seats[seat] = game.SeatResult{Outcome: game.Won, Score: 125000}
		} else if presence != game.Vacant {
			result.Seats[seat] = game.SeatResult{Outcome: game.Lost, Score: 4200 * int64(seat)}
		}
	}
	return result, m.winner >= 0
}

// probe is the duel's view. It remembers what the client gave it.
type probe struct {
	host    view.Host
	frame   view.Frame
	step    uint32
	buttons game.Input
	winner  int
	events  []string
	handled []input.Event
}

func (p *probe) Event(e game.Event) { p.events = append(p.events, e.Text) }

func (p *probe) Draw(c *canvas.Canvas, frame *view.Frame) {
	art.Space(c, 0)
	fields := frame.View.At(0).Fields
	p.frame, p.step, p.buttons, p.winner = *frame, frame.View.Step, game.Input(fields[0]), int(fields[1])
}

func (p *probe) Handle(e input.Event) bool {
	if p.handled = append(p.handled, e); e.Kind == input.Click {
		p.host.Hold(buttonSteer)
	}
	return e.Kind == input.Click
}

func (p *probe) Report() view.Report {
	said := view.Column{Title: "Said so"}
	said.Seats[p.winner] = "Yes"
	return view.Report{Summary: p.frame.Players[p.winner].Name + " said so first", Columns: []view.Column{said}}
}

func duelGame(seats int) view.Game {
	return view.Game{
		Rules: duel{seats}, NewView: func(host view.Host) view.View { return &probe{host: host} },
		Controls: []view.Control{
			{Name: "Move up", Input: buttonUp, Keys: []input.Key{input.KeyW, input.KeyUp, input.StickUp}},
			{Name: "Fire", Input: buttonFire, Keys: []input.Key{input.KeySpace, input.PadA}, Automatic: true},
		},
		Emblem: func(seat int) (*canvas.Sprite, canvas.Color) {
			return art.Ships[seat%4].Hull(0), art.Ships[seat%4].Color
		},
	}
}
