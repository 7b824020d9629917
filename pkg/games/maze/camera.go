package maze

import "github.com/sortie/sortie/pkg/fixed"

// A replay rides behind a ball for the last stretch of its flight, slowed down, and
// lingers on the burst.
const (
	replaySpeed = ballSpeed * 2 / 5
	// longestRide and shortestRide are in steps. A miss with less room is not shown.
	longestRide, shortestRide = 80, 35
	hitLinger, missLinger     = 80, 30
	// The camera keeps behind the ball and to one side, and stops short of the burst.
	trailing, offside, standoff = fixed.One * 6 / 10, fixed.One / 6, fixed.One * 12 / 10
)

// drone is the camera of those who may not see the living. It is steered by the
// public record alone: it replays hits and misses, and between them it roams.
type drone struct {
	Pose Pose
	// Goal is the cell that it roams to, through the side Via of the one before.
	Goal cell
	Via  Side
	// Replay is the ball that it shows. Its Step is when that bursts again, or 0.
	Replay Burst
	// Shooter and Victim, who may be nobody, are those of that ball.
	Shooter, Victim int32
	// Offside is how far to the right of that ball it rides.
	Offside fixed.Num
}

func newDrone(p *Plan) drone {
	middle := cell{p.Size / 2, p.Size / 2}
	via := p.longestCorridor(middle)
	return drone{Pose: Pose{At: middle.centre(), Heading: via.heading()}, Goal: middle, Via: via}
}

func (d *drone) step(s *state) {
	linger := uint32(missLinger)
	if d.Victim != nobody {
		linger = hitLinger
	}
	if d.Replay.Step != 0 && s.Now >= d.Replay.Step+linger {
		d.Replay, d.Goal = Burst{}, cellAt(d.Pose.At)
		d.Via = Side((d.Pose.Heading + fixed.QuarterTurn/2) / fixed.QuarterTurn)
	}
	for seat := range s.Creatures {
		c := &s.Creatures[seat]
		// A hit waits until an earlier one has been shown, unless it is the last of the match.
		free := d.Replay.Step == 0 || d.Victim == nobody || s.Now >= d.Replay.Step+missLinger
		if c.Status == Exploded && !c.Replayed && (free || s.Now == s.DecidedAt && c.OutAt == s.Now) {
			c.Replayed = true
			d.begin(s, c.Fatal, c.By, int32(seat))
		}
	}
	for seat := range s.Creatures {
		if b := s.Creatures[seat].Burst; b.Step == s.Now && d.Replay.Step == 0 && s.Plan.runUp(b.Ball) >= shortestRide {
			d.begin(s, b.Ball, int32(seat), nobody)
		}
	}
	switch {
	case d.Replay.Step == 0:
		d.roam(s)
	case s.Now <= d.Replay.Step:
		d.Pose.At = d.behind(&s.Plan, d.Replay.Step-s.Now)
	}
}

func (d *drone) begin(s *state, ball Pose, shooter, victim int32) {
	d.Replay, d.Shooter, d.Victim = Burst{Step: s.Now + s.Plan.runUp(ball), Ball: ball}, shooter, victim
	d.Pose = Pose{At: ball.At, Heading: ball.Heading}
	subject := ball.At
	if victim != nobody {
		subject = s.Creatures[victim].Pose.At
	}
	for _, d.Offside = range [...]fixed.Num{offside, -offside, 0} { // the first from which no wall is in the way
		if s.Plan.reaches(d.behind(&s.Plan, 0), subject) && s.Plan.reaches(d.behind(&s.Plan, longestRide), subject) {
			return
		}
	}
}

// runUp returns how many steps of a replay fit between a burst and the wall behind
// it. So a replay does not show where on that line the ball was fired.
func (p *Plan) runUp(ball Pose) (steps uint32) {
	for ; steps < longestRide; steps++ {
		if at := ball.ahead(-fixed.Num(steps+1) * replaySpeed); !p.holds(cellAt(at)) || p.clearOfWalls(at, BallRadius-2) != at {
			break
		}
	}
	return steps
}

// ball returns where the replayed ball is, until it bursts.
func (d *drone) ball(now uint32) fixed.Vec {
	return d.Replay.Ball.ahead(-fixed.Num(d.Replay.Step-now) * replaySpeed)
}

// behind returns where the camera is, so many steps before the burst.
func (d *drone) behind(p *Plan, steps uint32) fixed.Vec {
	ball := d.Replay.Ball
	back := min(max(fixed.Num(steps)*replaySpeed+trailing, standoff), fixed.Num(p.runUp(ball))*replaySpeed)
	at := p.clearOfWalls(ball.ahead(-back), CreatureRadius)
	return p.clearOfWalls(at.Add(fixed.Vec{X: d.Offside}.Rotate(-ball.Heading)), CreatureRadius)
}

// roam glides on through the maze, and turns back only from a dead end.
func (d *drone) roam(s *state) {
	if cellAt(d.Pose.At) == d.Goal {
		turns := [...]Side{0, 1, 3, 2}
		if s.Now%2 == 0 {
			turns[1], turns[2] = 3, 1
		}
		for _, turn := range turns {
			if side := d.Via.turned(turn); s.Plan.open(d.Goal, side) {
				d.Goal, d.Via = d.Goal.next(side), side
				break
			}
		}
	}
	const pace, ease = forwardSpeed * 6 / 10, 300
	seen := d.Pose.local(d.Goal.centre()).WithLen(fixed.One)
	turn := seen.X
	if seen.Y < 0 { // behind: turn as fast as it can
		if turn = fixed.One; seen.X < 0 {
			turn = -fixed.One
		}
	}
	d.Pose.Heading += fixed.Angle(turn.Mul(ease))
	d.Pose.At = s.Plan.clearOfWalls(d.Pose.ahead(max(seen.Y, 0).Mul(pace)), CreatureRadius)
}

// starSteps is the least time for which an unrestricted view follows one creature.
const starSteps = 3 * StepRate

// chooseStar follows the action: the creature with a rival nearest in front of it.
func (s *state) chooseStar() {
	if star := &s.Creatures[s.Star]; star.Status.Alive() && (star.Flying || s.Now < s.StarAt+starSteps) {
		return
	}
	best, least := s.Star, fixed.Max
	for seat := range int32(Seats) {
		c := &s.Creatures[seat]
		if !c.Status.Alive() {
			continue
		}
		walk, nearest := s.Plan.distancesTo(cellAt(c.Pose.At)), fixed.Max-1
		for other := range int32(Seats) {
			if rival := &s.Creatures[other]; other != seat && rival.Status.Alive() {
				cost := fixed.Int(int32(walk.of(cellAt(rival.Pose.At))))
				if c.Pose.local(rival.Pose.At).Y < 0 {
					cost += 2 * fixed.One
				}
				nearest = min(nearest, cost)
			}
		}
		if seat == s.Star { // a cut must be worth it
			nearest -= 2 * fixed.One
		}
		if nearest < least {
			best, least = seat, nearest
		}
	}
	s.Star, s.StarAt = best, s.Now
}
