package maze

import "github.com/sortie/sortie/client/app/sound"

var (
	shot = sound.Effect{Echo: 0.3, Layers: []sound.Layer{
		{Pitch: 330, Patch: sound.Patch{Wave: sound.Saw, Gain: 0.26, Decay: 0.35, Sweep: 19, SweepTime: 0.1, Slide: -24, Cutoff: 1500, Resonance: 0.5, FilterSweep: 2, FilterTime: 0.15}},
		{Pitch: 85, Patch: sound.Patch{Gain: 0.3, Decay: 0.2, Sweep: 14, SweepTime: 0.06}},
	}}
	reloaded = sound.Effect{Layers: []sound.Layer{
		{Pitch: 880, Patch: sound.Patch{Wave: sound.Triangle, Gain: 0.16, Attack: 0.02, Decay: 0.12, Sweep: -12, SweepTime: 0.06}},
	}}
	burst = sound.Effect{Echo: 0.5, Layers: []sound.Layer{
		{Pitch: 5000, Patch: sound.Patch{Wave: sound.Noise, Gain: 0.4, Decay: 0.25, Cutoff: 1400, FilterSweep: 2, FilterTime: 0.1}},
		{Pitch: 196, Patch: sound.Patch{Gain: 0.28, Decay: 0.3, FM: 0.5, FMRatio: 2.7}},
	}}
	explosion = sound.Effect{Echo: 0.5, Layers: []sound.Layer{
		{Pitch: 2200, Patch: sound.Patch{Wave: sound.Noise, Gain: 0.5, Decay: 1.1, Cutoff: 350, FilterSweep: 4, FilterTime: 0.5}},
		{Pitch: 44, Patch: sound.Patch{Gain: 0.35, Decay: 0.8, Sweep: 20, SweepTime: 0.15, Drive: 1}},
		{Pitch: 700, Delay: 0.03, Patch: sound.Patch{Wave: sound.Triangle, Gain: 0.12, Decay: 0.5, Slide: -36, Vibrato: 1.5, VibratoRate: 18}},
	}}
	struck = sound.Effect{Echo: 0.6, Layers: []sound.Layer{
		{Pitch: 1500, Patch: sound.Patch{Wave: sound.Noise, Gain: 0.5, Decay: 0.8, Cutoff: 250, FilterSweep: 5, FilterTime: 0.3}},
		{Pitch: 220, Patch: sound.Patch{Wave: sound.Saw, Gain: 0.22, Detune: 0.3, Decay: 1.2, Slide: -22, Cutoff: 900}},
	}}
	scored = sound.Effect{Echo: 0.3, Layers: []sound.Layer{
		{Pitch: 1175, Delay: 0.1, Patch: chime}, {Pitch: 1760, Delay: 0.19, Patch: chime},
	}}
	tick = sound.Effect{Layers: []sound.Layer{{Pitch: 587, Patch: sound.Patch{Wave: sound.Triangle, Gain: 0.3, Decay: 0.25}}}}
)

var (
	chime = sound.Patch{Gain: 0.16, Decay: 0.9, Release: 0.6, FM: 0.35, FMRatio: 3.5}
	pluck = sound.Patch{Wave: sound.Saw, Gain: 0.3, Decay: 0.3, Sustain: 0.2, Release: 0.08, Cutoff: 260, Resonance: 0.4, FilterSweep: 2, FilterTime: 0.12}
	mist  = sound.Patch{Wave: sound.Saw, Gain: 0.06, Detune: 0.12, Attack: 0.9, Release: 1.2, Cutoff: 750}
	horn  = sound.Patch{Wave: sound.Square, Gain: 0.08, Duty: 0.3, Attack: 0.01, Release: 0.3, Cutoff: 2400, Vibrato: 0.12, VibratoRate: 6}
)

// The hunt's music is sparse, so that a far burst can be heard through it.
var (
	prowl = sound.Compose(sound.Song{Tempo: 96, Steps: 4, Voices: []sound.Voice{
		{Patch: pluck, Notes: `[D2 . . D2 . . F2 . D2 . . A1 . C2 C#2 . |]4 [Bb1 . . Bb1 . . D2 . Bb1 . . F2 . E2 D2 . |]2
			G1 . . G1 . . Bb1 . G1 . . D2 . C2 Bb1 . | A1 . . A1 . . E2 . A1 . . G2 . E2 C#2 .`},
		{Patch: mist, Echo: 0.4, Notes: "D3+A3+F4:32 D3+A3+E4:32 D3+Bb3+F4:32 D3+Bb3+G4:16 C#3+A3+E4:16"},
		{Patch: chime, Pan: 0.3, Echo: 0.7, Notes: `.:16 | .:4 A4?:3 D5?:3 F5?:6 | E5?:8 .:8 | .:10 G#4?:2 A4?:4 | .:16 | .:4 Bb4?:3 D5?:3 F5?:6 | G5?:6 F5?:6 D5?:4 | E5?:8 C#5?:8 |
			D5?:8 .:8 | .:16 | .:4 A5?:3 G#5?:3 E5?:6 | F5?:8 .:8 | .:4 F5?:3 D5?:3 Bb4?:6 | .:16 | Bb4?:6 D5?:6 G4?:4 | A4?:8 .:8`},
		{Patch: sound.Patch{Gain: 0.24}, Echo: 0.2, Notes: "[k . . k? . . h? . . . w? . . . h? . |]3 k . . k? . . h? . . . w? . l? . l? t?"},
	}})
	chase = sound.Compose(sound.Song{Tempo: 138, Steps: 4, Voices: []sound.Voice{
		{Patch: pluck, Notes: "[D2 D2 D3 D2 . D2 F2 D2]4 [Bb1 Bb1 Bb2 Bb1 . Bb1 D2 Bb1]2 [A1 A1 A2 A1 . A1 C#2 E2]2"},
		{Patch: mist, Echo: 0.3, Notes: "D3+A3+F4:32 D3+Bb3+F4:16 C#3+A3+E4:16"},
		{Patch: chime, Pan: -0.3, Echo: 0.5, Notes: "[D5?:3 A4?:3 F5?:2]2 [E5?:3 A4?:3 G#5?:2]2 [F5?:3 Bb4?:3 D5?:2]2 E5?:3 C#5?:3 A4?:2 G5?:3 E5?:3 C#5?:2"},
		{Patch: sound.Patch{Gain: 0.26}, Notes: "[k . h . s? . h k? k . h . s? . h h? |]3 k . h . s? . h k? k . t t? l . l l?"},
	}})
	triumph = sound.Compose(sound.Song{Tempo: 132, Steps: 4, Once: true, Voices: []sound.Voice{
		{Patch: horn, Echo: 0.4, Notes: ".:4 D4 F#4 A4 D5:3 A4:2 C5+E5:2 C5+G5:2 D5+F#5+A5:12 .:4"},
		{Patch: pluck, Notes: ".:4 D2:6 D2:2 C2:4 D2:12 .:4"},
		{Patch: sound.Patch{Gain: 0.2}, Notes: ".:4 k:6 s:2 t:2 l:2 k+c:16"},
	}})
	lament = sound.Compose(sound.Song{Tempo: 96, Steps: 4, Once: true, Voices: []sound.Voice{
		{Patch: horn, Echo: 0.5, Notes: ".:4 A4:2 G4:2 F4:2 E4:2 A3+D4:10 .:2"},
		{Patch: pluck, Notes: ".:4 Bb1:4 A1:4 D2:10 .:2"},
	}})
)
