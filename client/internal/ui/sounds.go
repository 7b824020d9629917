package ui

import "github.com/sortie/sortie/client/app/sound"

// The menus' sounds.
var (
	SoundMove    = chime(0.09, 0.06, "E6")
	SoundChange  = chime(0.12, 0.08, "A5")
	SoundConfirm = chime(0.16, 0.22, "A5", "E6")
	SoundBack    = chime(0.14, 0.16, "E5", "A4")
	SoundChat    = chime(0.12, 0.3, "D6", "A6")
	SoundArrive  = chime(0.13, 0.35, "D5", "F5", "A5", "D6")
	SoundCount   = chime(0.22, 0.4, "D5")
	SoundRefuse  = sound.Effect{Layers: []sound.Layer{{Patch: buzz, Pitch: 147}, {Patch: buzz, Pitch: 139, Delay: 0.1}}}
)

var buzz = sound.Patch{Wave: sound.Square, Gain: 0.14, Decay: 0.2, Detune: 0.3, Cutoff: 900}

// chime strikes some notes, one quickly after another.
func chime(gain, decay float64, notes ...string) sound.Effect {
	effect := sound.Effect{Echo: decay / 2}
	for i, note := range notes {
		patch := sound.Patch{Gain: 1.5 * gain, Decay: decay, FM: 0.18, FMRatio: 2}
		effect.Layers = append(effect.Layers, sound.Layer{Patch: patch, Pitch: sound.Pitch(note), Delay: 0.055 * float64(i)})
	}
	return effect
}
