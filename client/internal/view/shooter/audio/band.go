package audio

import "github.com/sortie/sortie/client/app/sound"

// The instruments.
var (
	trumpet = sound.Patch{
		Wave: sound.Saw, Gain: 0.19, Detune: 0.09, Attack: 0.012, Decay: 0.5, Sustain: 0.7, Release: 0.14,
		Vibrato: 0.1, VibratoRate: 5.5, Cutoff: 2700, FilterSweep: 0.9, FilterTime: 0.3, Resonance: 0.2,
	}
	reed = sound.Patch{
		Wave: sound.Square, Duty: 0.3, Gain: 0.105, Detune: -12, Attack: 0.006, Decay: 0.3, Sustain: 0.7, Release: 0.09,
		Vibrato: 0.14, VibratoRate: 6.2, Cutoff: 3300, Resonance: 0.25,
	}
	guitar = sound.Patch{
		Wave: sound.Saw, Gain: 0.14, Detune: -12.06, Attack: 0.004, Decay: 0.4, Sustain: 0.75, Release: 0.08, Drive: 2,
		Sweep: -0.8, SweepTime: 0.06, Vibrato: 0.16, VibratoRate: 6, Cutoff: 2500, Resonance: 0.35,
	}
	flute = sound.Patch{Wave: sound.Triangle, Gain: 0.17, Hiss: 0.012, Attack: 0.05, Decay: 0.6, Sustain: 0.75, Release: 0.3, Vibrato: 0.14, VibratoRate: 4.8}
	bell  = sound.Patch{Gain: 0.19, FM: 0.22, FMRatio: 4, Decay: 2.4, Release: 0.9}

	pickedBass = sound.Patch{Wave: sound.Saw, Gain: 0.2, Decay: 0.3, Sustain: 0.6, Release: 0.04, Cutoff: 420, FilterSweep: 2.2, FilterTime: 0.16, Resonance: 0.3}
	roundBass  = sound.Patch{Gain: 0.16, FM: 0.22, FMRatio: 1, Attack: 0.008, Decay: 1, Sustain: 0.5, Release: 0.15}
	growlBass  = sound.Patch{Wave: sound.Saw, Gain: 0.15, Decay: 0.18, Sustain: 0.55, Release: 0.03, Cutoff: 460, FilterSweep: 2.4, FilterTime: 0.1, Resonance: 0.5, Drive: 1.6}

	pluck    = sound.Patch{Wave: sound.Square, Duty: 0.25, Gain: 0.085, Decay: 0.3, Release: 0.08, Cutoff: 1500, FilterSweep: 1.8, FilterTime: 0.12}
	droplet  = sound.Patch{Gain: 0.1, FM: 0.3, FMRatio: 2, Decay: 0.8, Release: 0.4}
	anvil    = sound.Patch{Gain: 0.085, FM: 0.45, FMRatio: 3, Decay: 0.26, Release: 0.08}
	violins  = sound.Patch{Wave: sound.Saw, Gain: 0.05, Detune: 0.13, Attack: 0.12, Release: 0.35, Cutoff: 1700}
	choir    = sound.Patch{Wave: sound.Saw, Gain: 0.055, Detune: 0.1, Attack: 0.7, Release: 1.2, Cutoff: 750, Resonance: 0.45, Vibrato: 0.06, VibratoRate: 4}
	trombone = sound.Patch{Wave: sound.Saw, Gain: 0.07, Detune: 0.11, Attack: 0.006, Decay: 0.3, Sustain: 0.5, Release: 0.1, Cutoff: 1300, FilterSweep: 1.6, FilterTime: 0.18}
)

// The drummer's bars.
const (
	ticking   = "[h:2 h?:2]4"
	rock      = "k+h:2 h?:2 s+h:2 h? k? k+h:2 k+h?:2 s+h:2 h?:2"
	disco     = "[k+h h? o?:2 k+s h? o?:2]2"
	halfTime  = "k+h:2 h?:2 h:2 k+h?:2 s+h:2 h?:2 h:2 h? h?"
	breakbeat = "k+h h? h k? s+h h? h s? k+h h? k+h h? s+h h? o? s?"
	gallop    = "[k+h:2 k? k? s+h:2 k? h?]2"
	tribal    = "k:3 l?:3 w?:2 t?:2 k?:2 w? h? l?:2"

	tomFill   = "k+h:2 h?:2 s+h:2 k:2 s s? t t t l l l"
	snareRoll = "k+s?:2 s?:2 k+s?:2 s?:2 k+s? s? s? s? k+s s s s"
)
