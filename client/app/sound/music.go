package sound

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Song is a piece of music as it is written.
type Song struct {
	// Tempo is in beats a minute, and Steps is the number of steps in a beat.
	Tempo float64
	Steps int
	// Voices play together. Each starts again when it runs out, so a bar of drums
	// can go under sixteen bars of tune.
	Voices []Voice
	// Once stops the song at the end of its longest voice, as a fanfare does.
	Once bool
}

// Voice is one instrument's part.
//
// Its Notes are words between spaces, each of which takes one step:
//
//	C4 F#3 Bb5   a note and its octave; C4 is middle C
//	C4+E4+G4     a chord
//	-            holds the word before for another step
//	.            a rest
//	k s h o c    drums: kick, snare, closed and open hi-hat, crash
//	t l w        drums: high and low tom, wood block
//	k+h          two drums at once
//	C4:6  .:16   the word lasts that many steps
//	C4!  h?      louder, softer; written before any colon
//
// These take no time:
//
//	|            a bar line; all of a voice's bars must be equally long
//	[ ... ]3     plays what is between the brackets 3 times; they may nest
//	>5  >-2  >0  transposes what follows by that interval from what is written
//
// Drums take only the Gain of the voice's patch.
type Voice struct {
	Patch
	Notes string
	// Pan is from -1, the left, to 1. Echo is how much of it echoes, from 0 to 1.
	Pan, Echo float64
}

// Music is a [Song] that is ready to play.
type Music struct {
	// step is the length of a step, and beat that of a beat.
	step, beat float64
	parts      []part
	steps      int
	once       bool
}

// part holds what a voice starts at each step.
type part struct {
	pan, echo float64
	steps     [][]Layer
}

// maxSteps bounds a voice, with its repeats written out.
const maxSteps = 1 << 16

// Compose reads a song. Like regexp.MustCompile, it is for package variables, and
// panics at a mistake, naming the voice and the word.
func Compose(song Song) *Music {
	if song.Tempo <= 0 || song.Steps <= 0 || len(song.Voices) == 0 {
		panic("sound: a song needs a Tempo, Steps and Voices")
	}
	m := &Music{beat: 60 / song.Tempo, step: 60 / song.Tempo / float64(song.Steps), once: song.Once}
	for i, voice := range song.Voices {
		r := reader{patch: voice.Patch, step: m.step}
		if err := r.read(voice.Notes); err != nil {
			panic(fmt.Sprintf("sound: Voices[%d]: %v", i, err))
		}
		m.parts, m.steps = append(m.parts, part{voice.Pan, voice.Echo, r.steps}), max(m.steps, len(r.steps))
	}
	return m
}

// Seconds returns the length of the longest voice.
func (m *Music) Seconds() float64 { return float64(m.steps) * m.step }

// reader turns one voice's words into steps.
type reader struct {
	patch Patch
	step  float64

	steps     [][]Layer
	held      []Layer // the notes that a dash lengthens
	transpose int
	// bar is the length of the first bar, and barStart where this one began.
	bar, barStart int
}

func (r *reader) read(notes string) error {
	words, err := unroll(strings.Fields(strings.NewReplacer("[", " [ ", "]", " ]", "|", " | ").Replace(notes)))
	if err != nil {
		return err
	}
	for _, word := range words {
		if err := r.word(word); err != nil {
			return fmt.Errorf("%q at step %d: %w", word, len(r.steps), err)
		}
	}
	if len(r.steps) == 0 {
		return fmt.Errorf("%q has no steps", notes)
	}
	return r.endBar()
}

// unroll writes repeats out.
func unroll(words []string) (out []string, err error) {
	var open []int
	for _, word := range words {
		switch word[0] {
		case '[':
			open = append(open, len(out))
		case ']':
			times, err := strconv.Atoi(word[1:])
			if err != nil || times < 1 || len(open) == 0 || times > maxSteps/(len(out)-open[len(open)-1]+1) {
				return nil, fmt.Errorf("%q must close a bracket, with a count that leaves under %d steps", word, maxSteps)
			}
			body := out[open[len(open)-1]:]
			for open = open[:len(open)-1]; times > 1; times-- {
				out = append(out, body...)
			}
		default:
			out = append(out, word)
		}
	}
	if len(open) > 0 {
		return nil, fmt.Errorf("%d brackets are not closed", len(open))
	}
	return out, nil
}

func (r *reader) endBar() error {
	length := len(r.steps) - r.barStart
	if r.bar, r.barStart = cmp.Or(r.bar, length), len(r.steps); length != 0 && length != r.bar {
		return fmt.Errorf("bar %d has %d steps, and the first has %d", (r.barStart-length)/r.bar+1, length, r.bar)
	}
	return nil
}

func (r *reader) word(word string) (err error) {
	if word == "|" {
		return r.endBar()
	}
	if interval, ok := strings.CutPrefix(word, ">"); ok {
		r.transpose, err = strconv.Atoi(interval)
		return err
	}
	word, count, counted := strings.Cut(word, ":")
	length := 1
	if counted {
		if length, err = strconv.Atoi(count); err != nil || length < 1 || length > maxSteps-len(r.steps) {
			return fmt.Errorf("%q is not a number of steps", count)
		}
	}
	start := len(r.steps)
	r.steps = append(r.steps, make([][]Layer, length)...)
	switch word {
	case ".":
		r.held = nil
	case "-":
	default:
		if r.steps[start], err = r.chord(word); err != nil {
			return err
		}
	}
	for i := range r.held {
		r.held[i].Length += float64(length) * r.step
	}
	return nil
}

// chord returns what a word strikes, and notes which of that can be held.
func (r *reader) chord(word string) ([]Layer, error) {
	names := strings.TrimRight(word, "!?")
	gain := r.patch.Gain * math.Pow(1.4, float64(strings.Count(word, "!"))) * math.Pow(0.55, float64(strings.Count(word, "?")))
	var notes, hits []Layer
	for name := range strings.SplitSeq(names, "+") {
		if len(name) == 1 && drums[name[0]] != nil {
			for _, hit := range drums[name[0]] {
				hit.Gain *= gain
				hits = append(hits, hit)
			}
			continue
		}
		pitch, ok := pitchOf(name)
		if !ok {
			return nil, fmt.Errorf("%q is neither a note such as F#3 nor a drum", name)
		}
		// A small gap lets the same note be heard twice.
		layer := Layer{Patch: r.patch, Pitch: pitch * math.Exp2(float64(r.transpose)/12), Length: -0.1 * r.step}
		layer.Gain = gain
		notes = append(notes, layer)
	}
	all := append(notes, hits...)
	r.held = all[:len(notes)]
	return all, nil
}

// Pitch returns the pitch of a note such as "F#3". It panics at any other word.
func Pitch(name string) float64 {
	pitch, ok := pitchOf(name)
	if !ok {
		panic(fmt.Sprintf("sound: %q is not a note such as F#3", name))
	}
	return pitch
}

func pitchOf(name string) (float64, bool) {
	if len(name) < 2 || name[0] < 'A' || name[0] > 'G' {
		return 0, false
	}
	semitone := strings.IndexByte("C.D.EF.G.A.B", name[0])
	octave := name[1:]
	switch octave[0] {
	case '#':
		semitone, octave = semitone+1, octave[1:]
	case 'b':
		semitone, octave = semitone-1, octave[1:]
	}
	if len(octave) != 1 || octave[0] < '0' || octave[0] > '9' {
		return 0, false
	}
	return 440 * math.Exp2(float64(12*int(octave[0]-'0')+semitone-57)/12), true
}
