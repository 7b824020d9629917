package shooter

import (
	"cmp"
	"math"
	"slices"

	"github.com/sortie/sortie/pkg/games/shooter/internal/tomldoc"
)

const (
	maxSquad  = 100
	maxLength = 30
	// maxPace is in pixels a second, and margin is how far outside the field a
	// squad may start.
	maxPace = 600
	margin  = 200
)

// edge is a side of the field, in the order that a clockwise orbit meets them.
type edge int32

const (
	rightEdge edge = iota
	bottomEdge
	leftEdge
	topEdge
)

var (
	edgeNames = []string{rightEdge: "right", bottomEdge: "bottom", leftEdge: "left", topEdge: "top"}
	cargoes   = []Kind{0, anyWeapon, KindSpreadUp, KindLaserUp, KindWaveUp, KindMissileUp, KindSpeedUp, KindShield, KindLife}
)

func namesOf(kinds []Kind) (names []string) {
	for _, kind := range kinds {
		names = append(names, kind.String())
	}
	return names
}

// readSquad reads a squad of a wave that lasts for some steps.
func (r *stageReader) readSquad(t *tomldoc.Table, waveSteps uint32) {
	t.Allow("a squad", "kind", "at", "count", "every", "from", "x", "y", "dx", "dy", "scatter", "speed", "drift",
		"sway", "loop", "period", "gravity", "fire", "first", "reload", "dive", "cargo", "length", "difficulty", "players")
	if !t.Has("kind") {
		t.Failf("kind", `a squad needs a kind, such as kind = "drone"`)
	}
	s := usualSquad(squadKinds[t.Choice("kind", 0, namesOf(squadKinds))])
	readCourse(t, &s)
	readHabits(t, &s)

	at, every := readSteps(t, "at", 0, 0, maxStageMinutes*60), readSteps(t, "every", 15, 0, 60)
	count := t.Int("count", 1, 1, maxSquad)
	x, y := s.path.x+(count-1)*s.dx, s.path.y+(count-1)*s.dy
	switch last := at + uint32(count-1)*every; {
	case last >= waveSteps:
		t.Failf("at", "the squad's last enemy comes at %.1f seconds, and its wave ends at %.1f", float64(last)/stepRate, float64(waveSteps)/stepRate)
	case s.dx != 0 && (x < -2*margin || x > Width+2*margin):
		t.Failf("dx", "the squad's last enemy starts at x = %d, far outside the field", x)
	case s.dy != 0 && (y < -2*margin || y > Height+2*margin):
		t.Failf("dy", "the squad's last enemy starts at y = %d, far outside the field", y)
	}
	r.enlist(t, "count", count*(1+s.length))
	for n := range count {
		r.place(at+uint32(n)*every, order{squad: &s, n: n})
	}
}

// readPace returns, in subpixels a step, a speed that the file gives in pixels a second.
func readPace(t *tomldoc.Table, key string, usual int32, low float64) int32 {
	return int32(math.Round(t.Number(key, float64(usual)*stepRate/subpixels, low, maxPace) * subpixels / stepRate))
}

// readCourse reads where a squad starts and how it flies.
func readCourse(t *tomldoc.Table, s *squad) {
	p, size := &s.path, s.kind.Size()
	from := edge(t.Choice("from", 0, edgeNames))
	speed, drift, scatter := readPace(t, "speed", -p.vx, 0), readPace(t, "drift", 0, -maxPace), t.Int("scatter", 0, 0, Width/2)
	readCurve(t, p)
	reach := int32(size.H / 2)
	switch from {
	case rightEdge:
		p.vx, p.vy, s.scatterY = -speed, drift, scatter
	case leftEdge:
		p.x, p.vx, p.vy, s.scatterY = Width-p.x, speed, drift, scatter
	case topEdge:
		p.x, p.y, p.vx, p.vy, s.scatterX = Width/2, -reach, drift, speed, scatter
	case bottomEdge:
		p.x, p.y, p.vx, p.vy, s.scatterX = Width/2, Height+reach, drift, -speed, scatter
	}
	p.x, p.y = t.Int("x", p.x, -margin, Width+margin), t.Int("y", p.y, -margin, Height+margin)
	s.dx, s.dy = t.Int("dx", 0, -Width, Width), t.Int("dy", 0, -Height, Height)
	if p.curve == orbit {
		// A loop starts at its outermost point, which is where the file puts the enemy.
		p.phase = p.period * int32(from) / 4
		first := p.at(p.start)
		p.x, p.y = 2*p.x-first.X.Round(), 2*p.y-first.Y.Round()
	}
}

func readCurve(t *tomldoc.Table, p *path) {
	given := slices.DeleteFunc([]string{"sway", "loop", "gravity"}, func(key string) bool { return !t.Has(key) })
	if len(given) > 1 {
		t.Failf(given[1], "a squad has %s or %s, and not both", given[0], given[1])
	}
	switch {
	case t.Has("sway"):
		p.curve, p.bend = sine, t.Int("sway", 0, -Height/2, Height/2)
	case t.Has("loop"):
		p.curve, p.bend = orbit, t.Int("loop", 0, -Height/2, Height/2)
	case t.Has("gravity"):
		p.curve, p.bend = ballistic, int32(math.Round(t.Number("gravity", 0, -1000, 1000)*gravityScale/(stepRate*stepRate)))
	}
	p.period = int32(readSteps(t, "period", uint32(cmp.Or(p.period, usualPeriod)), 0.5, 30))
	switch {
	case p.bend == 0:
		p.curve, p.period = straight, 0
	case p.curve == ballistic:
		p.period = 0
	case p.curve == orbit && p.bend < 0:
		p.bend, p.period = -p.bend, -p.period
	}
}

// readHabits reads what a squad fires, does and drops, and when it comes at all.
func readHabits(t *tomldoc.Table, s *squad) {
	s.gun = shooter{
		pattern: pattern(t.Choice("fire", int(s.gun.pattern), patternNames)),
		nextAt:  readSteps(t, "first", cmp.Or(s.gun.nextAt, 45), 0, 60),
		every:   readSteps(t, "reload", cmp.Or(s.gun.every, 240), 0.2, 60),
	}
	if t.Has("dive") {
		s.dive = diver{readSteps(t, "dive", 0, 0, 50), cmp.Or(s.dive.speed, 64)}
		s.dives = s.dive.at > 0
	}
	s.cargo = cargoes[t.Choice("cargo", slices.Index(cargoes, s.cargo), append([]string{"none", "weapon"}, namesOf(cargoes[2:])...))]
	s.length = t.Int("length", s.length, 1, maxLength)
	s.difficulty, s.players = difficulty(t.Choice("difficulty", 0, difficultyNames)), t.Int("players", 1, 1, Seats)
	switch snake := s.kind == KindSnakeHead; {
	case snake && s.dives:
		t.Failf("dive", "a snake cannot dive")
	case !snake && s.length > 0:
		t.Failf("length", "only a snake has a length")
	case s.kind == KindPress && s.cargo != 0:
		t.Failf("cargo", "a press cannot be destroyed, so it cannot drop anything")
	}
}
