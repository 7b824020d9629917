package shooter

// glanceSteps is how long a bot keeps one mistaken idea of a thing.
const glanceSteps = 30

// eyes are a bot's limits. Paths tell exactly where every danger will be, so
// without them a bot would never be hit, and would outplay any friend.
type eyes struct {
	seed uint64
	// reaction is the steps that pass before a new danger is noticed.
	reaction uint32
	// misjudgement is the most pixels by which a thing's place is mistaken.
	misjudgement int32
	// overlooked is the percentage of small things that a glance misses.
	overlooked int32
}

// goodEyes are those of a good player.
func goodEyes(seed uint64) eyes {
	return eyes{seed: seed, reaction: 14, misjudgement: 4, overlooked: 18}
}

// notice reports whether an enemy or its shot is seen, and moves it to where it seems to be.
func (e *eyes) notice(t *thing, now uint32) bool {
	// A warning shows where a ray will be, but not where a shot or a dive will go.
	shown := t.path.start
	if t.kind.is(lasting) {
		shown -= min(shown, longNotice)
	}
	if t.until != 0 && now < t.turn.start {
		t.turn = path{}
	}
	glance := dice(e.seed<<40 ^ uint64(t.id)<<20 ^ uint64((now+t.id)/glanceSteps))
	dx, dy := glance.between(-e.misjudgement, e.misjudgement), glance.between(-e.misjudgement, e.misjudgement)
	t.path.x, t.path.y, t.turn.x, t.turn.y = t.path.x+dx, t.path.y+dy, t.turn.x+dx, t.turn.y+dy
	return now >= shown+e.reaction && (t.kind.Size().W > 2*TileSize || t.kind.is(massive|lasting) || !glance.percent(e.overlooked))
}
