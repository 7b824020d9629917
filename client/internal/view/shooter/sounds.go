package shooter

import (
	"github.com/sortie/sortie/client/app/sound"
	"github.com/sortie/sortie/client/internal/view/shooter/audio"
	"github.com/sortie/sortie/pkg/game"
	rules "github.com/sortie/sortie/pkg/games/shooter"
)

// heard is what the last frame had, for sounds that mark a change.
type heard struct {
	// begun is false until there is a last frame: what is already so when a
	// spectator arrives makes no sound.
	begun bool
	ship  rules.Ship
	// These count the lasers being aimed, ambushes, and enemies winding up.
	aims, ambushes, windups int
	core, shut              bool
	// siren is the second of the alarm, from 1, and nextHum when a charge next hums.
	siren   int
	nextHum float64
}

func musicOf(scene *rules.Scene) *sound.Music {
	switch stage := scene.Stage; {
	case scene.Outcome == game.Lost:
		return audio.GameOver
	case scene.Outcome == game.Won, stage.Act == rules.ActClear && stage.Number == stage.Count:
		return audio.Victory
	case stage.Act == rules.ActClear:
		return audio.Cleared
	case stage.Act == rules.ActAlarm:
		return nil
	case stage.Act == rules.ActBoss:
		return bossOf(scene).music
	default:
		return themeOf(scene).music
	}
}

var muzzleSounds = map[rules.Kind]sound.Effect{
	rules.KindBolt: audio.Bolt, rules.KindSpark: audio.Spread, rules.KindLance: audio.Lance, rules.KindRipple: audio.Ripple,
	rules.KindMissile: audio.Missile, rules.KindBeam: audio.Beam,
	rules.KindPellet: audio.Pellet, rules.KindNeedle: audio.Needle, rules.KindOrb: audio.Orb, rules.KindBomb: audio.Bomb,
	rules.KindRay: audio.Laser, rules.KindPillar: audio.Laser,
}

var burstSounds = map[rules.BurstKind]sound.Effect{
	rules.BurstSpark: audio.Hit, rules.BurstDeflect: audio.Deflect, rules.BurstBlock: audio.Block,
	rules.BurstLaunch: audio.Launch, rules.BurstDock: audio.Dock, rules.BurstPhase: audio.Rage,
}

func soundOf(burst rules.Burst) sound.Effect {
	_, isBoss := bosses[burst.Of]
	switch {
	case burst.Kind == rules.BurstMuzzle:
		return muzzleSounds[burst.Of]
	case burst.Kind == rules.BurstPickup:
		return gifts[burst.Of].sound
	case burst.Kind != rules.BurstExplosion:
		return burstSounds[burst.Kind]
	case isBoss:
		return audio.BossLost
	case burst.Of == rules.KindShip:
		return audio.ShipLost
	case stuffOf(burst.Of) == flesh:
		return audio.Squelch
	case burst.Of.Size().W >= 32:
		return audio.Boom
	case stuffOf(burst.Of) == mineral:
		return audio.Crumble
	default:
		return audio.Pop
	}
}

// listen plays the frame's music and sounds.
func (m *match) listen() {
	m.host.SetMusic(musicOf(m.scene))
	// The mixer plays only the first of like sounds that come together, so this
	// player's go before the others'.
	for _, friends := range [...]bool{false, true} {
		for _, burst := range m.scene.Bursts {
			if m.isFriends(burst) == friends {
				m.playBurst(burst, friends)
			}
		}
	}
	last := m.heard
	m.heard = heard{begun: true, nextHum: last.nextHum}
	m.listenForDanger(last)
	if ship := m.own(); ship != nil {
		m.listenToShip(ship, last)
	}
}

// isFriends reports whether a burst is another player's doing.
func (m *match) isFriends(burst rules.Burst) bool {
	class := burst.Of.Class()
	return burst.Seat != m.frame.Seat && (!class.Hurts() || burst.Kind == rules.BurstBlock)
}

func (m *match) playBurst(burst rules.Burst, softly bool) {
	effect := soundOf(burst).Panned(1.2 * (burst.X/rules.Width - 0.5))
	if softly {
		effect = effect.Scaled(0.45)
	}
	if burst.Kind == rules.BurstExplosion || burst.Kind == rules.BurstSpark { // no two quite alike
		effect = effect.Shifted(float64(int(burst.X+burst.Y)%5 - 2))
	}
	m.host.Play(effect)
}

func (m *match) listenForDanger(last heard) {
	now := &m.heard
	for _, w := range m.scene.Warnings {
		if w.Kind == rules.KindRay || w.Kind == rules.KindPillar {
			now.aims++
		} else if ambush(w) {
			now.ambushes++
		}
	}
	for i := range m.scene.Sprites {
		s := &m.scene.Sprites[i]
		if s.Windup > 0 {
			now.windups++
		}
		if s.Kind == rules.KindCore {
			now.core, now.shut = true, s.Shut
		}
	}
	if m.scene.Stage.Act == rules.ActAlarm {
		now.siren = 1 + int(m.scene.Stage.Age/stepsPerSecond)
	}
	when := func(happened bool, effect sound.Effect) {
		if happened && last.begun {
			m.host.Play(effect)
		}
	}
	when(now.aims > last.aims, audio.Aim)
	when(now.ambushes > 0 && last.ambushes == 0, audio.Ambush)
	when(now.windups > last.windups, audio.Windup)
	when(now.siren > last.siren, audio.Siren)
	when(now.core && last.core && now.shut && !last.shut, audio.CoreShuts)
	when(now.core && last.core && !now.shut && last.shut, audio.CoreOpens)
}

func (m *match) listenToShip(ship *rules.Ship, last heard) {
	if m.heard.ship = *ship; !last.begun || !ship.OnField {
		return
	}
	if !last.ship.OnField {
		m.host.Play(audio.Enter)
	}
	if ship.Lives > last.ship.Lives && last.ship.OnField {
		m.host.Play(audio.Life)
	}
	if ship.Multiplier > max(last.ship.Multiplier, 1) {
		m.host.Play(audio.Chain.Shifted(2 * float64(ship.Multiplier-2)))
	}
	if level := int(ship.Charge); level > int(last.ship.Charge) {
		m.host.Play(audio.Charged.Shifted([...]float64{0, 5, 12}[min(max(level, 1), rules.MaxPower)-1]))
	}
	if ship.Charge > minCharge && m.now > last.nextHum {
		m.heard.nextHum = m.now + 0.08
		m.host.Play(audio.Charging.Shifted(6 * ship.Charge))
	}
}
