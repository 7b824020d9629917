package audio

import "github.com/sortie/sortie/client/app/sound"

func effect(echo float64, layers ...sound.Layer) sound.Effect {
	return sound.Effect{Layers: layers, Echo: echo}
}

// zap is a note that slides by an interval each second as it dies.
func zap(wave sound.Wave, pitch, gain, decay, slide float64) sound.Layer {
	return sound.Layer{Pitch: pitch, Patch: sound.Patch{Wave: wave, Gain: gain, Decay: decay, Slide: slide, Cutoff: 4500}}
}

// roar is noise that grows duller as it dies.
func roar(cutoff, gain, decay, delay float64) sound.Layer {
	return sound.Layer{Pitch: 9000, Delay: delay, Patch: sound.Patch{
		Wave: sound.Noise, Gain: gain, Decay: decay, Cutoff: cutoff, FilterSweep: 3.2, FilterTime: decay, Drive: 1.5,
	}}
}

// thump is the low end of a blow.
func thump(pitch, gain, decay, delay float64) sound.Layer {
	return sound.Layer{Pitch: pitch, Delay: delay, Patch: sound.Patch{Gain: gain, Decay: decay, Sweep: 20, SweepTime: decay / 2, Drive: 1}}
}

// clang is struck metal.
func clang(pitch, gain, decay, delay float64) sound.Layer {
	return sound.Layer{Pitch: pitch, Delay: delay, Patch: sound.Patch{Gain: gain, Decay: decay, FM: 0.4, FMRatio: 2.76}}
}

// swell rises for a time, sliding by an interval each second, and stops.
func swell(wave sound.Wave, pitch, gain, time, slide float64) sound.Layer {
	return sound.Layer{Pitch: pitch, Patch: sound.Patch{
		Wave: wave, Gain: gain, Attack: time, Release: 0.08, Slide: slide, Vibrato: 0.5, VibratoRate: 22, Cutoff: 3000,
	}}
}

// chime plays notes one after another.
func chime(gap float64, notes ...string) sound.Effect {
	layers := make([]sound.Layer, len(notes))
	for i, note := range notes {
		layers[i] = sound.Layer{Pitch: sound.Pitch(note), Delay: gap * float64(i), Patch: sound.Patch{Wave: sound.Triangle, Gain: 0.2, Decay: 0.35, FM: 0.12, FMRatio: 2}}
	}
	return effect(0.35, layers...)
}

// What players do. Guns sound all the time, so they are the quietest.
var (
	Bolt    = effect(0, zap(sound.Square, 1150, 0.07, 0.11, -170))
	Spread  = effect(0, zap(sound.Saw, 820, 0.09, 0.12, -130), roar(1500, 0.04, 0.06, 0))
	Lance   = effect(0.15, zap(sound.Saw, 2300, 0.07, 0.2, -120), zap(sound.Sine, 1150, 0.06, 0.2, -120))
	Ripple  = effect(0.2, sound.Layer{Pitch: 430, Patch: sound.Patch{Wave: sound.Triangle, Gain: 0.14, Decay: 0.22, Slide: 50, Vibrato: 3, VibratoRate: 30}})
	Missile = effect(0, sound.Layer{Pitch: 9000, Patch: sound.Patch{
		Wave: sound.Noise, Gain: 0.14, Attack: 0.03, Decay: 0.3, Filter: sound.BandPass, Cutoff: 2400, FilterSweep: -2, FilterTime: 0.3,
	}})
	Beam = effect(0.35, zap(sound.Saw, 700, 0.2, 0.6, -60), zap(sound.Square, 176, 0.12, 0.6, -24), roar(700, 0.16, 0.5, 0), thump(60, 0.2, 0.3, 0))
	// Charging is one grain of the hum of a charge, and Charged marks each level.
	Charging = effect(0, sound.Layer{Pitch: 196, Patch: sound.Patch{Wave: sound.Saw, Gain: 0.06, Attack: 0.04, Decay: 0.2, Slide: 14, Cutoff: 1200, Resonance: 0.5}})
	Charged  = chime(0.04, "E5", "B5").Scaled(0.7)
	Launch   = effect(0.2, zap(sound.Square, 240, 0.13, 0.25, 90), thump(90, 0.16, 0.12, 0))
	Dock     = effect(0.1, clang(420, 0.16, 0.08, 0), clang(630, 0.16, 0.16, 0.06))
	Enter    = effect(0.3, swell(sound.Triangle, 220, 0.12, 0.35, 60))
)

// What players gain.
var (
	Upgrade = chime(0.055, "G5", "B5", "D6", "G6")
	Boost   = chime(0.04, "D5", "A5", "D6", "A6")
	Shield  = chime(0.08, "E5", "B5", "E6", "B5", "E6")
	Life    = chime(0.09, "C5", "G5", "C6", "E6", "D6", "G6")
	Chain   = chime(0.05, "A5", "E6").Scaled(0.6)
)

// What shots do.
var (
	Hit     = effect(0, zap(sound.Square, 330, 0.06, 0.05, -200), roar(1800, 0.05, 0.04, 0))
	Deflect = effect(0, clang(2100, 0.05, 0.07, 0))
	Block   = effect(0.15, clang(1250, 0.12, 0.14, 0))
	Pop     = effect(0.1, roar(420, 0.17, 0.32, 0), thump(75, 0.14, 0.16, 0))
	Boom    = effect(0.25, roar(220, 0.26, 0.85, 0), thump(48, 0.24, 0.45, 0))
	Squelch = effect(0.2, thump(130, 0.14, 0.14, 0), sound.Layer{Pitch: 5000, Patch: sound.Patch{
		Wave: sound.Noise, Gain: 0.2, Decay: 0.28, Filter: sound.BandPass, Cutoff: 350, FilterSweep: 3, FilterTime: 0.25, Resonance: 0.8,
	}})
	Crumble  = effect(0.1, roar(650, 0.13, 0.12, 0), roar(400, 0.1, 0.2, 0.05))
	ShipLost = effect(0.4, roar(260, 0.3, 1.2, 0), thump(44, 0.25, 0.6, 0), zap(sound.Saw, 880, 0.14, 1.1, -40))
	BossLost = effect(0.4,
		roar(300, 0.26, 0.7, 0), thump(55, 0.22, 0.4, 0), roar(380, 0.22, 0.5, 0.3), roar(260, 0.24, 0.6, 0.55), roar(420, 0.22, 0.5, 0.8),
		roar(130, 0.34, 2.8, 1.1), thump(36, 0.28, 1.6, 1.1))
)

// What enemies do.
var (
	Pellet = effect(0, zap(sound.Triangle, 560, 0.11, 0.12, -70))
	Needle = effect(0, zap(sound.Saw, 1700, 0.07, 0.09, -60))
	Orb    = effect(0.2, sound.Layer{Pitch: 200, Patch: sound.Patch{Gain: 0.15, Decay: 0.35, Slide: -20, FM: 0.5, FMRatio: 1.5}})
	Bomb   = effect(0, thump(110, 0.17, 0.15, 0), zap(sound.Sine, 700, 0.05, 0.4, 20))
	// Aim is the second in which a laser is announced, and Laser its firing.
	Aim   = effect(0.1, swell(sound.Square, 500, 0.06, 0.9, 18))
	Laser = effect(0.2, roar(1400, 0.1, 0.4, 0), sound.Layer{Pitch: 110, Length: 0.45, Patch: sound.Patch{
		Wave: sound.Saw, Gain: 0.13, Detune: 0.4, Release: 0.3, Sweep: 24, SweepTime: 0.1, Cutoff: 2200, Resonance: 0.5, Drive: 2,
	}})
	Windup = effect(0, swell(sound.Triangle, 300, 0.08, 0.3, 36))
	Ambush = effect(0.1, zap(sound.Square, 990, 0.08, 0.1, 0), sound.Layer{Pitch: 990, Delay: 0.12, Patch: sound.Patch{Wave: sound.Square, Gain: 0.08, Decay: 0.1, Cutoff: 4500}})
	// Siren is one second of the alarm before a boss.
	Siren = effect(0.3, thump(45, 0.22, 0.6, 0), sound.Layer{Pitch: 466, Length: 0.62, Patch: sound.Patch{
		Wave: sound.Saw, Gain: 0.2, Detune: -6, Attack: 0.04, Release: 0.2, Sweep: -9, SweepTime: 0.55, Cutoff: 1900, Resonance: 0.4,
	}})
	// Rage begins a boss's next phase.
	Rage = effect(0.35, roar(200, 0.24, 1, 0), sound.Layer{Pitch: 82, Length: 0.7, Patch: sound.Patch{
		Wave: sound.Saw, Gain: 0.18, Detune: 6, Attack: 0.1, Release: 0.5, Slide: -5, Vibrato: 1.2, VibratoRate: 17, Cutoff: 900, Drive: 3,
	}})
	CoreOpens = effect(0.3, clang(330, 0.12, 0.2, 0), swell(sound.Triangle, 440, 0.12, 0.22, 55))
	CoreShuts = effect(0.2, clang(180, 0.16, 0.3, 0), thump(70, 0.14, 0.15, 0))
)
