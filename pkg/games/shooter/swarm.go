package shooter

const (
	// swarmSinePercent of a swarm weaves, and the rest flies straight.
	swarmSinePercent = 30
	// swarmSpeed, in subpixels a step, crosses the field in five seconds.
	swarmSpeed = 35
)

// refillSwarm announces as many enemies and shots as it takes for the chosen
// number to be on the field when they appear.
func (m *match) refillSwarm() {
	if m.step%stepRate == 0 {
		m.announce(EventSwarm, "", int32(m.step/stepRate))
	}
	// Some of those counted will be destroyed before then.
	start, missing := m.step+notice, m.swarm+m.attrition.Round()
	for _, hazard := range m.hazards() {
		if m.boundaries.Get(hazard.entity).leavesAt > start {
			missing--
		}
	}
	for range missing {
		kind, p := m.swarmMember()
		p.start = start
		if m.step == 1 {
			// The first are spread over the field, or they would cross it as one wall.
			p.x = m.dice.between(0, p.x)
		}
		m.launch(kind, 0, p)
	}
}

// swarmMember draws an enemy or a shot, with even odds.
func (m *match) swarmMember() (Kind, path) {
	d := &m.dice
	p := path{x: Width + 12, vx: -d.between(swarmSpeed-4, swarmSpeed+4)}
	enemy, shot := KindDrone, KindPellet
	if d.percent(swarmSinePercent) {
		enemy, shot = KindWeaver, KindOrb
		p.curve, p.bend, p.y = sine, d.between(16, 48), d.between(40, Height-40)
	} else {
		// It heads for a point on the far edge, so that it crosses the whole field.
		p.y = d.between(8, Height-8)
		drift := min(max(p.y+d.between(-90, 90), 8), Height-8) - p.y
		p.vy = drift * -p.vx / Width
	}
	if d.percent(50) {
		return enemy, p
	}
	return shot, p
}
