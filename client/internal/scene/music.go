package scene

import "github.com/sortie/sortie/client/app/sound"

var (
	violins = sound.Patch{Wave: sound.Saw, Gain: 0.05, Detune: 0.12, Attack: 0.5, Release: 0.7, Cutoff: 1300}
	pluck   = sound.Patch{Wave: sound.Square, Duty: 0.3, Gain: 0.085, Decay: 0.35, Cutoff: 1100, FilterSweep: 2, FilterTime: 0.15, Resonance: 0.4}
	bass    = sound.Patch{Wave: sound.Saw, Gain: 0.24, Detune: -12, Decay: 0.3, Sustain: 0.45, Release: 0.05, Cutoff: 320, FilterSweep: 2, FilterTime: 0.18}
	horn    = sound.Patch{
		Wave: sound.Saw, Gain: 0.17, Detune: 0.08, Attack: 0.03, Decay: 0.6, Sustain: 0.65, Release: 0.25,
		Vibrato: 0.1, VibratoRate: 5.3, Cutoff: 2300, FilterSweep: -1.2, FilterTime: 0.2,
	}
)

// titleMusic plays behind every menu: a verse with no tune, one with, and a refrain.
var titleMusic = sound.Compose(sound.Song{Tempo: 108, Steps: 4, Voices: []sound.Voice{
	{Patch: violins, Pan: -0.25, Echo: 0.2, Notes: `
		[ D3+A3+F4:16 | D3+Bb3+F4:16 | C3+A3+F4:16 | C3+G3+E4:16 | D3+A3+F4:16 | D3+Bb3+F4:16 | D3+Bb3+G4:16 | C#3+A3+E4:16 | ]2
		D3+Bb3+F4:16 | E3+C4+G4:16 | F3+D4+A4:16 | F3+C4+A4:16 | G3+D4+Bb4:16 | F3+D4+Bb4:16 | E3+C4+G4:16 | E3+C#4+A4:16`},
	{Patch: pluck, Pan: 0.35, Echo: 0.45, Notes: `
		[ [D4 A4? D5 A4? F5 D5? A4 E5?]2 | [D4 Bb4? D5 Bb4? F5 D5? Bb4 C5?]2 | [C4 A4? C5 A4? F5 C5? A4 G4?]2 | [C4 G4? C5 G4? E5 C5? G4 D5?]2 |
		  [D4 A4? D5 A4? F5 D5? A4 E5?]2 | [D4 Bb4? D5 Bb4? F5 D5? Bb4 C5?]2 | [D4 G4? D5 Bb4? G5 D5? Bb4 A4?]2 | [E4 A4? C#5 A4? E5 C#5? A4 G4?]2 | ]2
		[Bb4? F4? D5? F5?]4 | [C5? G4? E5? G5?]4 | [D5? A4? F5? A5?]4 | [C5? A4? F5? A5?]4 |
		[D5? Bb4? G5? Bb5?]4 | [D5? Bb4? F5? Bb5?]4 | [C5? G4? E5? G5?]4 | [C#5? A4? E5? A5?]4`},
	{Patch: bass, Notes: `
		D3:16 | Bb2:16 | F2:16 | C3:16 | [D3:3 D3:3 D3:2]2 | [Bb2:3 Bb2:3 Bb2:2]2 | [G2:3 G2:3 G2:2]2 | [A2:2]6 B2:2 C#3:2 |
		[D3:3 D3:3 D3:2]2 | [Bb2:3 Bb2:3 Bb2:2]2 | [F2:3 F2:3 F3:2]2 | [C3:3 C3:3 C3:2]2 |
		[D3:3 D3:3 D3:2]2 | [Bb2:3 Bb2:3 Bb2:2]2 | [G2:3 G2:3 G3:2]2 | [A2:2]8 |
		[Bb2:2 Bb2 Bb3]4 | [C3:2 C3 C4]4 | [D3:2 D3 D4]4 | [F2:2 F2 F3]4 | [G2:2 G2 G3]4 | [Bb2:2 Bb2 Bb3]4 | [C3:2 C3 C4]4 | A2:8 A2:4 C#3:4`},
	{Patch: horn, Echo: 0.35, Notes: `
		[.:16 |]7 .:12 A3:2 C#4:2 |
		D4:6 A4:6 G4:2 A4:2 | F4:10 D4:2 E4:2 F4:2 | A4:6 C5:6 A4:2 F4:2 | G4:12 .:2 E4:2 |
		D4:6 A4:6 C5:2 A4:2 | D5:10 C5:2 Bb4:2 A4:2 | Bb4:6 A4:2 G4:4 D4:4 | E4:10 .:2 A4:2 C5:2 |
		D5:6 F5:6 D5:4 | E5:6 C5:6 G4:4 | A4:4 D5:4 E5:4 F5:4 | A5:10 G5:2 F5:4 |
		G5:6 D5:6 Bb4:4 | F5:6 D5:6 F5:4 | G5:6 E5:6 C5:2 D5:2 | E5:8 C#5:4 A4:4`},
	{Patch: sound.Patch{Gain: 0.3}, Echo: 0.05, Notes: `
		[.:16 |]4 [k:4 h?:2 h?:2 k:4 h?:2 h?:2 |]3 k:4 h?:2 h?:2 t:2 t:2 l:2 l:2 |
		k+c:4 s?:2 k:2 h:2 k:2 s?:2 h:2 | [k:2 h?:2 s?:2 k:2 h:2 k:2 s?:2 h:2 |]6 k:2 h?:2 s:2 k:2 s? s? s s t t l l |
		k+c:4 s:2 h k k:2 h:2 s:2 o:2 | [k:2 h h? s:2 h k k:2 h h? s:2 o:2 |]6 k+c:8 t:2 t:2 l:2 l:2`},
}})

// The fanfares of the results.
var (
	victoryMusic = fanfare(132, `A4 A4 A4 . D5:4 C#5:2 D5:2 E5:4 F#5:2 E5:2 G5:4 A5:16`,
		`D3+A3+F#4:12 A3+C#4+E4:8 G3+B3+D4:4 D3+A3+F#4:16`, `s s s . k+c:8 k:4 t t l l k:4 k+c:16`)
	defeatMusic = fanfare(84, `A4:4 G4:2 F4:2 E4:4 F4:2 C#4:2 D4:12`, `D3+Bb3+F4:8 C#3+A3+E4:8 D3+A3+F4:12`, `l:8 l:8 l:12`)
)

func fanfare(tempo float64, tune, chords, drums string) *sound.Music {
	return sound.Compose(sound.Song{Tempo: tempo, Steps: 4, Once: true, Voices: []sound.Voice{
		{Patch: horn, Echo: 0.3, Notes: tune}, {Patch: violins, Echo: 0.2, Notes: chords}, {Patch: sound.Patch{Gain: 0.3}, Notes: drums},
	}})
}

// followMusic plays the menus' music, unless the screen has its own.
func (s *Shell) followMusic() {
	s.desk.Mixer.SetVolumes(loudness(s.settings.MusicVolume), loudness(s.settings.EffectsVolume))
	switch screen := s.screen.(type) {
	case *match, *replayer:
	case *result:
		s.desk.Mixer.SetMusic(screen.music())
	default:
		s.desk.Mixer.SetMusic(titleMusic)
	}
}

// loudness turns a volume into a level, so that its steps sound about even.
func loudness(volume int) float64 { return float64(volume*volume) / (100 * 100) }
