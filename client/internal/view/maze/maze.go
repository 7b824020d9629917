// Package maze draws the maze, and plays its sounds.
package maze

import (
	"fmt"
	"strconv"
	"time"

	"github.com/sortie/sortie/client/app/canvas"
	"github.com/sortie/sortie/client/app/input"
	"github.com/sortie/sortie/client/app/view"
	"github.com/sortie/sortie/client/internal/ui"
	"github.com/sortie/sortie/pkg/game"
	rules "github.com/sortie/sortie/pkg/games/maze"
)

// Game returns the maze, ready for the client.
func Game() view.Game {
	sprites := []*canvas.Sprite{primer, planet}
	for _, b := range breeds {
		sprites = append(sprites, b.icon, b.portrait)
	}
	return view.Game{
		Rules: rules.Game{},
		Controls: []view.Control{
			{Name: "Forward", Label: "Walk", Input: rules.InputForward, Keys: []input.Key{input.KeyUp, input.KeyW, input.StickUp, input.PadUp}},
			{Name: "Back", Label: "Walk", Input: rules.InputBack, Keys: []input.Key{input.KeyDown, input.KeyS, input.StickDown, input.PadDown}},
			{Name: "Turn left", Label: "Turn", Input: rules.InputLeft, Keys: []input.Key{input.KeyLeft, input.KeyA, input.StickLeft, input.RightStickLeft, input.PadLeft}},
			{Name: "Turn right", Label: "Turn", Input: rules.InputRight, Keys: []input.Key{input.KeyRight, input.KeyD, input.StickRight, input.RightStickRight, input.PadRight}},
			{Name: "Fire", Input: rules.InputFire, Keys: []input.Key{input.KeySpace, input.MouseLeft, input.PadA, input.PadRT}},
		},
		Hints:       []view.Hint{{Does: "Walk to the pointer", Keys: []input.Key{input.MouseRight}}},
		NewView:     func(host view.Host) view.View { return &match{host: host} },
		Emblem:      func(seat int) (*canvas.Sprite, canvas.Color) { return breedOf(seat).portrait, breedOf(seat).color },
		Sprites:     sprites,
		Bots:        5,
		SoloOptions: game.Options{"watch": "open", "skill": "easy"},
	}
}

// match is the picture and sound of one match.
type match struct {
	host  view.Host
	scene rules.Scene
	// past is the scene of the frame before, without its picture, if begun is set.
	past  rules.Scene
	begun bool
	// names outlast their players' leaving.
	names [rules.Seats]string

	eye     eye
	columns []column
	floor   []floorRow
	lamps   []lamp
	sparks  sparks
	mouse   mouse
	moments
}

// Event tells a victim. All else that happens can be read from the frames.
func (m *match) Event(event game.Event) {
	if event.Kind == rules.EventYouWereHit && len(event.Args) > 0 {
		m.struck, m.struckBy, m.quake = struckSeconds, int(uint32(event.Args[0])%rules.Seats), 1
		m.host.Play(struck)
	}
}

func (m *match) Draw(c *canvas.Canvas, frame *view.Frame) {
	m.scene.Read(frame.View)
	for seat := range m.names {
		if name := frame.Players[seat].Name; name != "" {
			m.names[seat] = name
		}
	}
	m.aim(c, frame)
	m.notice(frame)
	m.drawSky(c)
	m.findWalls()
	m.drawWallsAndFloor(c)
	m.drawSpheres(c)
	m.drawHUD(c, frame)
}

func (m *match) name(seat int) string {
	if m.names[seat] == "" {
		return fmt.Sprint("Seat ", seat+1)
	}
	return m.names[seat]
}

// Report says who won, and what became of the others.
func (m *match) Report() view.Report {
	hits, lasted, fate := view.Column{Title: "Hits"}, view.Column{Title: "Lasted"}, view.Column{Title: "Hit by"}
	for seat, s := range m.scene.Seats {
		until := s.OutAt
		switch s.Status {
		case rules.Unseated:
			continue
		case rules.Exploded:
			fate.Seats[seat] = m.name(s.By)
		case rules.Left:
			fate.Seats[seat] = "(left)"
		default:
			until = m.scene.DecidedAt
		}
		hits.Seats[seat], lasted.Seats[seat] = strconv.Itoa(s.Hits), ui.Clock(between(m.scene.StartsAt, until))
	}
	title, detail, _ := m.verdict()
	return view.Report{Summary: title + ". " + detail, Columns: []view.Column{hits, lasted, fate}, NoScore: true}
}

// between returns the time from one step to another, or none if that is earlier.
func between(from, to uint32) time.Duration {
	return time.Duration(max(from, to)-from) * time.Second / rules.StepRate
}
