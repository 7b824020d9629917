// Package sound is a synthesiser. Effects and music are declared as data, and a
// [Mixer] turns them into samples as they play. Times are in seconds, pitches in
// hertz, and intervals in semitones.
package sound

// Rate is the number of samples in a second, for each of the two channels.
const Rate = 44100

// Wave is the shape of an oscillator.
type Wave uint8

// The waves. Noise is a hiss at 8,000 Hz and above, and a rumble at 100.
const (
	Sine Wave = iota
	Triangle
	Square
	Saw
	Noise
)

// Filter says which part of the sound a patch's Cutoff keeps.
type Filter uint8

// The filters.
const (
	LowPass Filter = iota
	HighPass
	BandPass
)

// Patch is an instrument. Each field but Gain may be left out.
type Patch struct {
	Wave Wave
	// Gain is the level, from 0 to 1. About 0.15 suits a voice of music.
	Gain float64
	// Duty is the share of a Square that is high, or 0 for a half.
	Duty float64
	// Detune adds a second oscillator at that interval: 0.1 thickens, -12 deepens.
	Detune float64
	// FM bends the wave with a sine at FMRatio times the pitch, as deeply as the
	// note is loud. Try 0.3 at 1 for an electric piano, and 0.5 at 3.5 for a bell.
	FM, FMRatio float64
	// Hiss mixes in that much white noise, from 0 to 1.
	Hiss float64

	// The level rises for Attack, falls for Decay to the share Sustain, and dies
	// away for Release once the note ends. With no Decay it stays at the top.
	Attack, Decay, Sustain, Release float64

	// Sweep starts the pitch at that interval from the note, which it has all but
	// reached after SweepTime. Slide moves it on by an interval each second.
	Sweep, SweepTime, Slide float64
	// Vibrato is the interval by which the pitch wavers, VibratoRate times a second.
	Vibrato, VibratoRate float64

	// Cutoff turns the Filter on. It starts FilterSweep octaves higher, or lower,
	// and has all but settled after FilterTime. Resonance is from 0 to 1.
	Filter                                     Filter
	Cutoff, Resonance, FilterSweep, FilterTime float64
	// Drive distorts: 1 is warm and 8 is harsh.
	Drive float64
}

// Layer is one note of an [Effect].
type Layer struct {
	Patch
	Pitch float64
	// Delay is when it starts. Length is how long it is held, or 0 for as long as
	// its Attack and Decay take.
	Delay, Length float64
}

// Effect is a short sound.
type Effect struct {
	Layers []Layer
	// Echo is how much of it echoes, from 0 to 1.
	Echo float64

	pan, shift, softer float64
}

// Panned returns the effect placed from -1, the left, to 1.
func (e Effect) Panned(pan float64) Effect { e.pan = min(max(pan, -1), 1); return e }

// Shifted returns the effect higher by an interval.
func (e Effect) Shifted(semitones float64) Effect { e.shift += semitones; return e }

// Scaled returns the effect with its level multiplied.
func (e Effect) Scaled(gain float64) Effect { e.softer = 1 - (1-e.softer)*gain; return e }

// drums is the kit that a [Voice] plays by letter.
var drums = map[byte][]Layer{
	'k': {
		{Pitch: 49, Patch: Patch{Gain: 1, Decay: 0.3, Sweep: 26, SweepTime: 0.07, Drive: 0.8}},
		{Pitch: 9000, Patch: Patch{Wave: Noise, Gain: 0.2, Decay: 0.015}},
	},
	's': {
		{Pitch: 185, Patch: Patch{Wave: Triangle, Gain: 0.55, Decay: 0.13, Sweep: 9, SweepTime: 0.04}},
		{Pitch: 14000, Patch: Patch{Wave: Noise, Gain: 0.6, Decay: 0.22, Filter: HighPass, Cutoff: 1100}},
	},
	'h': {{Pitch: 20000, Patch: Patch{Wave: Noise, Gain: 0.32, Decay: 0.06, Filter: HighPass, Cutoff: 7500}}},
	'o': {{Pitch: 20000, Patch: Patch{Wave: Noise, Gain: 0.28, Decay: 0.35, Filter: HighPass, Cutoff: 6500}}},
	'c': {{Pitch: 20000, Patch: Patch{Wave: Noise, Gain: 0.4, Decay: 1.8, Filter: HighPass, Cutoff: 4200, Resonance: 0.3}}},
	't': {{Pitch: 150, Patch: Patch{Gain: 0.75, Decay: 0.3, Sweep: 8, SweepTime: 0.15, Hiss: 0.03}}},
	'l': {{Pitch: 92, Patch: Patch{Gain: 0.85, Decay: 0.4, Sweep: 8, SweepTime: 0.2, Hiss: 0.03}}},
	'w': {{Pitch: 880, Patch: Patch{Gain: 0.5, Decay: 0.07, FM: 0.2, FMRatio: 1.6}}},
}
