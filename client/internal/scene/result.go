package scene

import (
	"fmt"
	"time"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/client/app/sound"
	"github.com/sortie/sortie/client/app/view"
	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/pkg/player"
)

// fireGuard is how many seconds the results ignore the buttons that fire, which
// the player may still be hammering.
const fireGuard = 0.8

var hintRematch = ui.Hint{Does: "Rematch", Letter: 'r', Keys: []input.Key{input.PadX}}

// result is the screen after a match.
type result struct {
	*Shell
	standings standings
	opened    float64
	form      ui.Form
	rematch   *ui.Button // nil for a spectator
	back      func()
}

func newResult(s *Shell, ended player.Result, report view.Report) *result {
	st := s.seat
	length := time.Duration(ended.Steps) * time.Second / time.Duration(st.game.Rules.Info().StepRate)
	r := &result{Shell: s, standings: newStandings(st.game, ended.Seats, st.state.Seat, length, report), opened: s.now}
	r.back = func() { s.show(newWaiting(s)) }
	buttons := []*ui.Button{{Label: "Continue", Press: r.back}}
	switch {
	case st.solo != nil:
		r.back, r.rematch = s.exitRoom, &ui.Button{Label: "Play again", Press: func() { s.request(st.room.Start, nil) }}
		buttons = []*ui.Button{r.rematch, {Label: "Menu", Press: r.back}}
	case !st.watching():
		r.rematch = &ui.Button{Label: "Rematch", Press: s.toggleReady}
		buttons = append(buttons, r.rematch)
	}
	width := 256 * float64(len(buttons))
	r.form.Widgets = ui.Spread(canvas.Rect{X: (canvas.Width - width) / 2, Y: 594, W: width, H: 52}, buttons...)
	return r
}

func (r *result) title() string { return "Result: " + r.standings.verdict }

// music returns the fanfare, and once that is over the menus' music.
func (r *result) music() *sound.Music {
	fanfare := victoryMusic
	if r.standings.lost {
		fanfare = defeatMusic
	}
	if len(r.standings.seats) == 0 || r.now-r.opened > fanfare.Seconds()+1 {
		return titleMusic
	}
	return fanfare
}

func (r *result) handle(e input.Event) {
	switch {
	case e.Repeat: // a key still held from the match must not move the focus
	case r.now-r.opened < fireGuard && (e.Kind == input.Click || e.Key.Device() == input.Gamepad):
	case e.Action() == input.Back:
		r.back()
	case hintChat.Matches(e):
		r.openChat()
	case hintRematch.Matches(e) && r.rematch != nil:
		r.desk.Play(ui.SoundConfirm)
		r.rematch.Press()
	default:
		r.form.Handle(r.desk, e)
	}
}

func (r *result) draw(c *canvas.Canvas) {
	r.drawSky(c)
	r.standings.draw(c, r.now-r.opened)
	st, hints := r.seat, []ui.Hint{ui.HintConfirm("Select")}
	if st.solo == nil {
		r.drawStatus(c)
		if r.rematch != nil {
			hints = append(hints, hintRematch)
			if r.rematch.Label = "Rematch"; st.me().Ready {
				r.rematch.Label = "Not ready"
			}
		}
		hints = append(hints, hintChat)
	}
	r.form.Draw(c, r.desk)
	if r.drawChat(c); !st.chatting {
		r.desk.Hints(c, append(hints, ui.HintBack("Back"))...)
	}
}

func (r *result) drawStatus(c *canvas.Canvas) {
	st := r.seat
	if st.state.StartsIn > 0 {
		c.Text(st.countdown(), canvas.Width/2, 566, ui.Title.Sized(24).In(ui.Warn).Aligned(canvas.Center))
		return
	}
	people, ready := 0, 0
	for _, who := range st.state.Seats {
		if who.Bot {
			continue
		}
		if people++; who.Ready {
			ready++
		}
	}
	if ready > 0 {
		c.Text(fmt.Sprintf("%d of %d ready for a rematch", ready, people), canvas.Width/2, 566, ui.Body.In(ui.Good).Aligned(canvas.Center))
	}
}
