package scene

import (
	"fmt"
	"math"
	"time"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/client/app/view"
	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/pkg/game"
	"github.com/sortie/sortie/pkg/player"
	"github.com/sortie/sortie/pkg/replay"
)

const (
	// seekSeconds is how far an arrow moves a replay.
	seekSeconds = 5
	// barSeconds is how long a playing replay's controls stay after the last input.
	barSeconds = 3
)

var (
	speeds = []float64{0.125, 0.25, 0.5, 1, 2, 4, 8, 16}

	hintPause   = ui.Hint{Does: "Pause", Keys: []input.Key{input.KeySpace, input.PadA}}
	hintSeek    = ui.Hint{Does: "Seek", Keys: []input.Key{input.KeyLeft, input.KeyRight, input.PadLeft}}
	hintSpeed   = ui.Hint{Does: "Speed", Keys: []input.Key{input.KeyUp, input.KeyDown, input.PadUp}}
	hintStep    = ui.Hint{Does: "Step", Keys: []input.Key{input.KeyComma, input.KeyPeriod, input.PadLB, input.PadRB}}
	hintRestart = ui.Hint{Does: "Restart", Keys: []input.Key{input.KeyHome, input.PadY}}

	replayBar = canvas.Rect{X: 140, Y: 606, W: 1000, H: 56}
	timeline  = canvas.Rect{X: 336, Y: replayBar.Y, W: 520, H: replayBar.H}
)

// Replay is an opened replay of a game that the client has.
type Replay struct {
	file   *replay.Replay
	played *view.Game
}

// OpenReplay reads a replay. One that is cut off opens as far as it goes.
func OpenReplay(data []byte, games []view.Game) (*Replay, error) {
	file, err := replay.Open(data)
	if err != nil {
		return nil, err
	}
	if _, err := file.View(0); err != nil {
		return nil, err
	}
	name := file.Roster(0).Game
	g := findGame(games, name)
	if g == nil {
		return nil, fmt.Errorf("it is a replay of %q, which this client does not have", name)
	}
	if err := checkSeats(g, int(file.Roster(0).MaxSeats)); err != nil {
		return nil, err
	}
	return &Replay{file, g}, nil
}

// replayer is the screen that plays a replay.
type replayer struct {
	*Shell
	Replay
	back func()
	view view.View
	// rate is in steps a second.
	rate float64
	// at is the step shown, and end the last that can be.
	at, end float64
	// shown is the last step that could be drawn, and moved how far at has played
	// since then, in steps.
	shown, moved float64
	speed        int
	paused       bool
	scrubbing    bool
	touched      float64
	buttons      []*ui.Button
	// standings is set while a finished match's result shows, which began at finished.
	standings *standings
	finished  float64
}

// showReplay plays a replay, and calls back when the player leaves it.
func (s *Shell) showReplay(opened *Replay, back func()) {
	r := &replayer{
		Shell: s, Replay: *opened, back: back, rate: float64(max(opened.file.Roster(0).StepRate, 1)),
		end: float64(opened.file.Steps()), speed: 3, touched: s.now,
	}
	button := func(x, width float64, label string, press func()) {
		r.buttons = append(r.buttons, &ui.Button{Rect: canvas.Rect{X: x, Y: replayBar.Y + 10, W: width, H: 36}, Label: label, Plain: true, Press: press})
	}
	button(replayBar.X+14, 92, "Pause", r.togglePause)
	button(950, 40, "−", func() { r.changeSpeed(-1) })
	button(1084, 40, "+", func() { r.changeSpeed(1) })
	s.desk.Mixer.SetMusic(nil)
	r.seek(0)
	s.show(r)
}

func (r *replayer) title() string {
	switch {
	case r.at >= r.end:
		return "Replay (ended)"
	case r.paused:
		return "Replay (paused at " + r.clock(r.at) + ")"
	default:
		return fmt.Sprintf("Replay (%g×)", speeds[r.speed])
	}
}

func (r *replayer) duration(steps float64) time.Duration {
	return time.Duration(steps / r.rate * float64(time.Second))
}

func (r *replayer) clock(steps float64) string { return ui.Clock(r.duration(steps)) }

// seek jumps to a step, with a view that remembers nothing.
func (r *replayer) seek(step float64) {
	r.at, r.moved, r.standings, r.finished = min(max(step, 0), r.end), 0, nil, 0
	r.view = r.played.NewView(&host{shell: r.Shell})
}

// advance plays on by some steps.
func (r *replayer) advance(steps float64) {
	from := r.at
	r.at, r.moved = min(from+steps, r.end), r.moved+steps
	for _, event := range r.file.Events(uint32(from), uint32(r.at)) {
		r.view.Event(event)
	}
}

func (r *replayer) togglePause() {
	if r.paused = !r.paused; r.at >= r.end {
		r.paused = false
		r.seek(0)
	}
}

func (r *replayer) changeSpeed(by int) { r.speed = min(max(r.speed+by, 0), len(speeds)-1) }

func (r *replayer) handle(e input.Event) {
	r.touched = r.now
	r.scrubbing = r.desk.Dragging() && (r.scrubbing || e.Kind == input.Click && timeline.Inset(-10, 0).Contains(e.X, e.Y))
	pressed := func(keys ...input.Key) bool { return e.Kind == input.Press && (e.Key == keys[0] || e.Key == keys[1]) }
	switch action := e.Action(); {
	case r.scrubbing && (e.Kind == input.Click || e.Kind == input.Point):
		r.seek((e.X - timeline.X) / timeline.W * r.end)
	case e.Kind == input.Click && !replayBar.Contains(e.X, e.Y), hintPause.Matches(e), action == input.Confirm:
		r.togglePause()
	case e.Kind == input.Click:
		for _, button := range r.buttons {
			if button.Rect.Contains(e.X, e.Y) {
				button.Press()
			}
		}
	case action == input.Back:
		r.back()
	case action == input.Left:
		r.seek(r.at - seekSeconds*r.rate)
	case action == input.Right:
		r.seek(r.at + seekSeconds*r.rate)
	case action == input.Up:
		r.changeSpeed(1)
	case action == input.Down:
		r.changeSpeed(-1)
	case hintRestart.Matches(e):
		r.seek(0)
	case e.Pressed(input.KeyEnd):
		r.seek(r.end)
	case pressed(input.KeyComma, input.PadLB):
		r.paused = true
		r.seek(math.Ceil(r.at) - 1)
	case pressed(input.KeyPeriod, input.PadRB):
		r.paused = true
		r.advance(1)
	}
}

func (r *replayer) update() {
	if !r.paused && !r.scrubbing && r.dialog == nil {
		r.advance(r.elapsed.Seconds() * r.rate * speeds[r.speed])
	}
}

func (r *replayer) draw(c *canvas.Canvas) {
	if r.standings != nil {
		r.drawSky(c)
		r.standings.draw(c, r.now-r.finished-r.played.Linger.Seconds())
	} else {
		r.drawMatch(c)
	}
	if r.paused || r.at >= r.end || r.now-r.touched < barSeconds {
		r.drawBar(c)
	}
}

func (r *replayer) drawMatch(c *canvas.Canvas) {
	seen, err := r.file.View(uint32(r.at))
	roster := r.file.Roster(uint32(r.at))
	if err == nil {
		err = checkSeats(r.played, int(roster.MaxSeats))
	}
	if err != nil {
		// It plays as far as it is sound.
		if r.at != r.shown {
			r.Warn("The replay ends early", err)
		}
		r.end, r.at = r.shown, r.shown
		r.drawSky(c)
		return
	}
	frame := r.newFrame()
	frame.Sight, frame.Options, frame.Replay = game.Sight{View: seen, Seat: game.Spectator}, roster.Options, true
	frame.Fraction, frame.Elapsed = 1+max(r.at-float64(seen.Step), 0), r.duration(r.moved)
	r.shown, r.moved = r.at, 0
	for _, who := range roster.Seats {
		if who.Seat >= 0 && who.Seat < game.MaxSeats {
			frame.Players[who.Seat] = view.Player{Name: who.Name, Bot: who.Bot, Away: !who.Present}
		}
	}
	r.view.Draw(c, &frame)
	if r.at < r.end || roster.Result == nil || roster.Result.Match != roster.Match {
		return
	}
	if r.finished == 0 {
		r.finished = r.now
	}
	if r.now-r.finished >= r.played.Linger.Seconds() {
		var seats []player.SeatResult
		for _, score := range roster.Result.Scores {
			seats = append(seats, player.SeatResult{Seat: int(score.Seat), Name: score.Name, Outcome: game.Outcome(score.Outcome), Score: score.Score})
		}
		r.standings = new(newStandings(r.played, seats, game.Spectator, r.duration(r.end), reportOf(r.view)))
		r.desk.Mixer.SetMusic(nil)
	}
}

func (r *replayer) drawBar(c *canvas.Canvas) {
	pause := hintPause
	if r.paused || r.at >= r.end {
		pause.Does = "Play"
	}
	r.buttons[0].Label = pause.Does
	c.Panel(replayBar, 12, ui.Night.Fade(0.88), ui.Night.Fade(0.88), ui.Accent.Fade(0.4))
	r.desk.DrawButtons(c, r.buttons...)
	y, knob := timeline.MidY(), timeline.X+timeline.W*r.at/max(r.end, 1)
	c.Line(timeline.X, y, timeline.Right(), y, 6, ui.Faint.Shade(0.55))
	c.Line(timeline.X, y, knob, y, 6, ui.Accent.Shade(0.8))
	c.Disc(knob, y, 9, ui.Ink)
	c.Text(r.clock(r.at), timeline.X-20, y, ui.Body.Sized(18).Aligned(canvas.Right))
	c.Text(r.clock(r.end), timeline.Right()+20, y, ui.Body.Sized(18).In(ui.Muted))
	c.Text(fmt.Sprintf("%g×", speeds[r.speed]), 1037, y, ui.Strong.Aligned(canvas.Center))
	r.desk.Hints(c, pause, hintSeek, hintSpeed, hintStep, hintRestart, ui.HintBack("Leave"))
}
