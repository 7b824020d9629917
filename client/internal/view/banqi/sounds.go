package banqi

import (
	"github.com/sortie/sortie/client/app/sound"
	"github.com/sortie/sortie/pkg/game"
	rules "github.com/sortie/sortie/pkg/games/banqi"
)

// knock is wood on wood.
func knock(delay, pitch, gain float64) []sound.Layer {
	return []sound.Layer{
		{Delay: delay, Pitch: pitch, Patch: sound.Patch{Gain: gain, Decay: 0.09, FM: 0.25, FMRatio: 2.3, Sweep: 5, SweepTime: 0.015}},
		{Delay: delay, Pitch: 12000, Patch: sound.Patch{Wave: sound.Noise, Gain: gain * 0.7, Decay: 0.03, Filter: sound.BandPass, Cutoff: pitch * 4}},
	}
}

// chime strikes bells one after another.
func chime(start, every, gain float64, pitches ...float64) sound.Effect {
	effect := sound.Effect{Echo: 0.3}
	for i, pitch := range pitches {
		effect.Layers = append(effect.Layers, sound.Layer{
			Delay: start + every*float64(i), Pitch: pitch, Patch: sound.Patch{Gain: gain, Decay: 1.1, FM: 0.25, FMRatio: 3.5},
		})
	}
	return effect
}

// A turn's sounds are timed to its animation.
var (
	flipSound    = sound.Effect{Layers: append(knock(0, 900, 0.12), knock(0.38, 620, 0.32)...)}
	stepSound    = sound.Effect{Layers: knock(0.2, 470, 0.32)}
	captureSound = sound.Effect{Echo: 0.15, Layers: append(knock(0.2, 330, 0.42), knock(0.29, 760, 0.24)...)}
	cannonSound  = sound.Effect{Echo: 0.25, Layers: append(knock(0.22, 330, 0.35),
		sound.Layer{Pitch: 62, Patch: sound.Patch{Gain: 0.38, Decay: 0.4, Sweep: 18, SweepTime: 0.08, Hiss: 0.08}})}
	liftSound    = sound.Effect{Layers: knock(0, 1150, 0.13)}
	tickSound    = sound.Effect{Layers: knock(0, 1700, 0.18)}
	refusalSound = sound.Effect{Layers: append(knock(0, 190, 0.22), knock(0.1, 150, 0.22)...)}
	offerSound   = chime(0, 0.13, 0.16, 659, 880)
	winSound     = chime(0.4, 0.13, 0.17, 587, 659, 880, 988, 1175)
	lossSound    = chime(0.4, 0.26, 0.19, 440, 370, 294, 247)
	drawSound    = chime(0.4, 0.24, 0.19, 440, 587, 440)
)

func soundOf(turn rules.Turn) sound.Effect {
	effect := captureSound
	switch {
	case turn.IsFlip():
		effect = flipSound
	case turn.Taken == rules.Empty:
		effect = stepSound
	case turn.Piece.Kind() == rules.Cannon:
		effect = cannonSound
	}
	// Greater pieces sound heavier, and each comes from its side of the board.
	return effect.Shifted(2 - 0.6*float64(turn.Piece.Kind())).Panned((float64(turn.To.File()) - 3.5) / 7)
}

func endingSound(winner, seat int) sound.Effect {
	switch {
	case winner == rules.Nobody:
		return drawSound
	case winner == seat || seat == game.Spectator:
		return winSound
	}
	return lossSound
}

// music is a slow pentatonic air that stays out of the way of thought. Its voices
// have different lengths, so it is long before it repeats.
var music = sound.Compose(sound.Song{Tempo: 66, Steps: 2, Voices: []sound.Voice{
	{
		Patch: sound.Patch{
			Wave: sound.Triangle, Gain: 0.17, Attack: 0.004, Decay: 1.9, Release: 0.6, FM: 0.2, FMRatio: 2, Sweep: -0.6, SweepTime: 0.07,
			Vibrato: 0.08, VibratoRate: 5,
		},
		Pan: -0.2, Echo: 0.4,
		Notes: `A4:2 B4 D5 E5:4 | F#5 E5 D5:2 B4:4 | A4:2 F#4 A4 B4:3 D5? | A4:6 .:2 |
			D5:2 E5 F#5 A5:3 F#5? | E5:2 D5 B4 D5:4 | B4 A4 F#4:2 E4:2 F#4 A4 | D4:6 .:2 | .:8 | .:6 A4? B4? |
			D5:3 B4 A4:4 | F#4:2 A4 B4 E5:4 | D5 E5 F#5:2 E5 D5 B4:2 | E5:6 .:2 |
			F#5:2 A5 F#5 E5:2 D5:2 | B4:3 D5 A4:4 | F#4:2 E4:2 A4:2 B4 A4 | D4:8 | .:8 | .:8`,
	},
	{
		Patch: sound.Patch{Gain: 0.13, Attack: 0.006, Decay: 2.4, Release: 0.8, FM: 0.15, FMRatio: 1},
		Pan:   0.25, Echo: 0.3,
		Notes: `D3:2 A3:2 D4?:4 | B2:2 F#3:2 B3?:4 | D3:2 A3:2 E4?:4 | A2:2 E3:2 A3?:4`,
	},
	{
		Patch: sound.Patch{Wave: sound.Triangle, Gain: 0.035, Detune: 0.08, Attack: 2, Release: 2.5, Cutoff: 700},
		Notes: `D3+A3:20 .:4`,
	},
}})
