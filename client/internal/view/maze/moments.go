package maze

import (
	"math"

	"github.com/sortie/sortie/client/app/sound"
	"github.com/sortie/sortie/client/app/view"
	"github.com/sortie/sortie/pkg/game"
	rules "github.com/sortie/sortie/pkg/games/maze"
)

const (
	struckSeconds = 3.5
	// freshSteps is the greatest leap between two frames whose happenings are still shown.
	freshSteps = rules.StepRate / 2
	// lastSeconds of the hunt are counted aloud.
	lastSeconds = 10
	// maxLamps bounds the lights that each column of a wall is tested against.
	maxLamps = 12
)

// moments is what only this player's screen knows of.
type moments struct {
	// now is the number of seconds drawn.
	now float64
	// These run down to 0: the seconds for which the player is told of being hit, and
	// from 1 the shaking, the dark after a cut, and the marks of a shot and of a hit.
	struck, quake, cut, recoil, scored float64
	// loaded is false from the moment that the player fires, before the room knows.
	loaded bool
	// struckBy is the seat that hit the player.
	struckBy int
	// ballSeenAt is the last step with each seat's ball in the picture.
	ballSeenAt [rules.Seats]uint32
}

// notice makes the sparks and sounds for what has changed since the last frame.
func (m *match) notice(frame *view.Frame) {
	s, seconds := &m.scene, frame.Elapsed.Seconds()
	m.now += seconds
	m.struck, m.quake, m.cut = max(m.struck-seconds, 0), max(m.quake-2*seconds, 0), max(m.cut-4*seconds, 0)
	m.recoil, m.scored = max(m.recoil-5*seconds, 0), max(m.scored-1.5*seconds, 0)
	m.sparks.advance(min(seconds, 0.2))
	if m.begun && s.Step > m.past.Step && s.Step-m.past.Step < freshSteps {
		m.noticeSeats()
		m.noticeCamera()
		m.noticeClock()
	}
	m.noticeOwnShot(frame)
	m.noticeBalls()
	m.chooseMusic(frame.Seat)
	m.past, m.begun = *s, true
	m.past.Picture = nil
}

func (m *match) noticeSeats() {
	s := &m.scene
	if s.Lens == rules.LensDrone { // it shows them in its own time
		return
	}
	for seat, now := range s.Seats {
		before, color := &m.past.Seats[seat], breedOf(seat).color
		if now.Burst.Step > before.Burst.Step {
			m.sparks.burst(placeOf(now.Burst.Ball.At), color)
			m.playAt(burst, placeOf(now.Burst.Ball.At))
		}
		if before.Status.Alive() && !now.Status.Alive() {
			m.explode(seat)
		}
		if seat == s.Eyes && now.Hits > before.Hits {
			m.scored = 1
			m.host.Play(scored)
		}
	}
}

func (m *match) explode(seat int) {
	place := placeOf(m.scene.Seats[seat].Pose.At)
	seen := m.eye.see(place)
	m.sparks.explode(place, breedOf(seat).color)
	m.playAt(explosion, place)
	m.quake = max(m.quake, clamp(1-math.Hypot(seen.x, seen.z)/6))
}

func (m *match) noticeCamera() {
	s, past := &m.scene, &m.past
	if s.Lens != past.Lens || s.Eyes != past.Eyes || s.Replay.Step != past.Replay.Step && s.Replay.Step != 0 {
		if m.cut = 1; s.Lens == rules.LensDrone {
			m.sparks.live = m.sparks.live[:0]
		}
	}
	if place := placeOf(s.Replay.Ball.At); past.Step < s.Replay.Step && s.Replay.Step <= s.Step {
		m.sparks.burst(place, breedOf(s.Shooter).color)
		if m.playAt(burst, place); s.Victim >= 0 {
			m.explode(s.Victim)
		}
	}
}

func (m *match) noticeClock() {
	s := &m.scene
	ticked := func(until uint32) bool {
		return m.past.Step < until && secondsUntil(s.Step, until) != secondsUntil(m.past.Step, until)
	}
	switch {
	case ticked(s.StartsAt) && s.Step >= s.StartsAt:
		m.host.Play(tick.Shifted(12))
	case ticked(s.StartsAt), s.DecidedAt == 0 && ticked(s.Deadline) && secondsUntil(s.Step, s.Deadline) <= lastSeconds:
		m.host.Play(tick)
	}
}

// secondsUntil rounds up.
func secondsUntil(now, until uint32) int { return int(math.Ceil(between(now, until).Seconds())) }

// noticeOwnShot answers the fire button at once. The ball follows a round trip later.
func (m *match) noticeOwnShot(frame *view.Frame) {
	s := &m.scene
	hunting := s.Lens != rules.LensDrone && s.DecidedAt == 0
	loaded := s.Loaded
	for i, input := range frame.Pending {
		if s.Lens == rules.LensOwn && input&rules.InputFire != 0 && s.Step+uint32(i) >= s.StartsAt {
			loaded = false
		}
	}
	// With the button held, a ball is ready and gone within one pending stretch.
	fired := m.loaded && !loaded || !m.loaded && !loaded && s.Loaded && !m.past.Loaded
	switch {
	case !m.begun || !hunting || s.Eyes != m.past.Eyes:
	case fired && m.recoil == 0:
		m.recoil = 1
		m.host.Play(shot)
	case loaded && !m.past.Loaded:
		m.host.Play(reloaded)
	}
	m.loaded = loaded
}

// noticeBalls gives each ball in the picture its trail and its light.
func (m *match) noticeBalls() {
	s := &m.scene
	m.lamps = m.lamps[:0]
	for _, disc := range s.Picture {
		if disc.Kind != rules.KindBall || len(m.lamps) == maxLamps {
			continue
		}
		place, color := placeOf(s.Place(disc)), breedOf(int(disc.Seat)).color
		m.lamps = append(m.lamps, lamp{place, color.Light().Fade(1.3)})
		if s.Step != m.past.Step {
			m.sparks.trail(place, color)
		}
		if int(disc.Seat) != s.Eyes && s.Step > m.ballSeenAt[disc.Seat]+freshSteps {
			m.playAt(shot.Shifted(-5), place)
		}
		m.ballSeenAt[disc.Seat] = s.Step
	}
	for i := range m.sparks.live {
		if p := &m.sparks.live[i]; p.shines && len(m.lamps) < maxLamps {
			m.lamps = append(m.lamps, lamp{p.at, p.light().Fade(2)})
		}
	}
}

// playAt plays a sound from a place's side, and softer from afar.
func (m *match) playAt(effect sound.Effect, place vec) {
	seen := m.eye.see(place)
	distance := math.Hypot(seen.x, seen.z)
	m.host.Play(effect.Panned(seen.x / (distance + 0.5)).Scaled(1 / (1 + distance/4)))
}

func (m *match) chooseMusic(seat int) {
	s := &m.scene
	switch {
	case s.DecidedAt == 0 && (secondsUntil(s.Step, s.Deadline) <= 3*lastSeconds || s.Alive() == 2 && m.seated() > 2):
		m.host.SetMusic(chase)
	case s.DecidedAt == 0:
		m.host.SetMusic(prowl)
	case seat >= 0 && seat < rules.Seats && s.Seats[seat].Outcome != game.Won:
		m.host.SetMusic(lament)
	default:
		m.host.SetMusic(triumph)
	}
}

func (m *match) seated() (count int) {
	for i := range m.scene.Seats {
		if m.scene.Seats[i].Status != rules.Unseated {
			count++
		}
	}
	return count
}
