// Package audio holds the shooter's music and sound effects, written for the
// synthesiser.
package audio

import (
	"fmt"
	"math"
	"strings"

	"github.com/sortie/sortie/client/app/sound"
)

// score is a piece before it is arranged. Its bars have sixteen steps.
type score struct {
	tempo float64
	// The band. The tune is played by lead, or in a quiet section by soft.
	lead, soft, bass, arpeggio, pad sound.Patch
	drums                           float64
	sections                        []section
	once                            bool
}

// section is some bars of a score.
type section struct {
	// chords has one major or minor triad for each bar: "Em C G D".
	chords string
	// tune is in the synthesiser's notation, with a bar for each chord, or empty.
	tune  string
	quiet bool
	backing
}

// backing is what goes under a tune. Each part is one bar, or empty for silence.
//
// In bass, arpeggio and pad, these letters stand for notes of the bar's chord: R the
// root, T the third, F the fifth, O the octave, X the tenth, and P all three notes
// close together.
type backing struct {
	bass, arpeggio, pad string
	// fill, if set, replaces drums in the last bar.
	drums, fill string
}

const rest = ".:16"

// level turns the whole band down, to leave room for the effects.
const level = 0.8

// The lowest root of each part, in semitones above C0.
const (
	bassFloor     = 21
	arpeggioFloor = 43
	padFloor      = 43
)

// semitone returns a note's distance from C0.
func semitone(name string) int {
	return int(math.Round(12 * math.Log2(sound.Pitch(name)/sound.Pitch("C0"))))
}

func noteName(semitone int) string {
	return fmt.Sprint([...]string{"C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"}[semitone%12], semitone/12)
}

// triad returns a chord's root, third and fifth, in semitones above C0.
func triad(chord string) [3]int {
	name, minor := strings.CutSuffix(chord, "m")
	root := semitone(name + "0")
	if minor {
		return [3]int{root, root + 3, root + 7}
	}
	return [3]int{root, root + 4, root + 7}
}

// voiced writes a bar of a backing out for one chord.
func voiced(bar, chord string, floor int) string {
	if bar == "" {
		return rest
	}
	notes := triad(chord)
	fold := func(note int) int { return floor + (note+120-floor)%12 }
	root := fold(notes[0])
	third := root + notes[1] - notes[0]
	return strings.NewReplacer(
		"R", noteName(root), "T", noteName(third), "F", noteName(root+7), "O", noteName(root+12), "X", noteName(third+12),
		"P", noteName(root)+"+"+noteName(fold(notes[1]))+"+"+noteName(fold(notes[2])),
	).Replace(bar)
}

// arrange gives each player of the band a part.
func (s score) arrange() *sound.Music {
	var lead, soft, bass, arpeggio, pad, drums, cymbal []string
	for _, part := range s.sections {
		chords, tune := strings.Fields(part.chords), strings.Split(part.tune, "|")
		if part.tune != "" && len(tune) != len(chords) {
			panic(fmt.Sprintf("audio: the tune over %q has %d bars", part.chords, len(tune)))
		}
		for i, chord := range chords {
			loud, quiet, beat, crash := rest, rest, rest, rest
			if part.tune != "" {
				loud = tune[i]
			}
			if part.quiet {
				loud, quiet = quiet, loud
			}
			if part.drums != "" {
				beat = part.drums
			}
			if part.fill != "" && i == len(chords)-1 {
				beat = part.fill
			}
			if i == 0 && !part.quiet {
				crash = "c:16"
			}
			lead, soft, drums, cymbal = append(lead, loud), append(soft, quiet), append(drums, beat), append(cymbal, crash)
			bass = append(bass, voiced(part.bass, chord, bassFloor))
			arpeggio = append(arpeggio, voiced(part.arpeggio, chord, arpeggioFloor))
			pad = append(pad, voiced(part.pad, chord, padFloor))
		}
	}
	for _, patch := range []*sound.Patch{&s.lead, &s.soft, &s.bass, &s.arpeggio, &s.pad} {
		patch.Gain *= level
	}
	bars := func(all []string) string { return strings.Join(all, " | ") }
	return sound.Compose(sound.Song{Tempo: s.tempo, Steps: 4, Once: s.once, Voices: []sound.Voice{
		{Patch: s.lead, Notes: bars(lead), Echo: 0.3},
		{Patch: s.soft, Notes: bars(soft), Echo: 0.55, Pan: 0.1},
		{Patch: s.bass, Notes: bars(bass)},
		{Patch: s.arpeggio, Notes: bars(arpeggio), Echo: 0.4, Pan: 0.45},
		{Patch: s.pad, Notes: bars(pad), Echo: 0.25, Pan: -0.4},
		{Patch: sound.Patch{Gain: level * s.drums}, Notes: bars(drums), Echo: 0.04},
		{Patch: sound.Patch{Gain: level * s.drums * 0.7}, Notes: bars(cymbal), Pan: -0.25},
	}})
}
