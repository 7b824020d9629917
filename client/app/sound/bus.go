package sound

import "slices"

const (
	// maxNotes is the most notes that the effects, or one piece of music, sound at
	// once. Past it the oldest stops.
	maxNotes = 48
	// maxEcho is the longest delay of an echo, in samples.
	maxEcho = Rate
	// echoFeedback is the level of each echo beside the one before.
	echoFeedback = 0.42
)

// bus sums some notes, a block at a time, and gives them one echo that passes
// from side to side.
type bus struct {
	left, right, echo [block]float64

	notes []note
	seed  uint32
	line  [][2]float32
	at    int
	dull  float64 // each echo loses some treble
}

func newBus(echoDelay float64) *bus {
	return &bus{line: make([][2]float32, min(max(int(echoDelay*Rate), 1), maxEcho))}
}

func (b *bus) start(layer Layer, gain, pan, echo float64) {
	if len(b.notes) >= maxNotes {
		b.notes[len(b.notes)-maxNotes].release()
	}
	if len(b.notes) < 2*maxNotes {
		b.seed++
		b.notes = append(b.notes, newNote(layer, gain, pan, echo, b.seed))
	}
}

// next fills left and right.
func (b *bus) next() {
	b.left, b.right, b.echo = [block]float64{}, [block]float64{}, [block]float64{}
	for i := range b.notes {
		b.notes[i].add(b)
	}
	for i := len(b.notes) - 1; i >= 0; i-- {
		if b.notes[i].ended() {
			b.notes = slices.Delete(b.notes, i, i+1)
		}
	}
	for i, send := range b.echo {
		cell := &b.line[b.at]
		left, right := float64(cell[0]), float64(cell[1])
		b.left[i] += left
		b.right[i] += right
		// Not-a-number must not go round for ever, nor the tiny numbers that are slow.
		if b.dull += 0.45 * (send + echoFeedback*right - b.dull); !(b.dull*b.dull > 1e-14 && b.dull*b.dull < 1e4) {
			b.dull = 0
		}
		*cell = [2]float32{float32(b.dull), float32(echoFeedback * left)}
		if b.at++; b.at == len(b.line) {
			b.at = 0
		}
	}
}

// track is a piece of music as it plays.
type track struct {
	*bus
	music *Music
	// step is the next to start, and wait how long until it does.
	step int
	wait float64
	// level fades the track out once another has replaced it.
	level float64
}

func newTrack(music *Music) *track {
	return &track{bus: newBus(0.75 * music.beat), music: music, level: 1}
}

func (t *track) next() {
	for ; t.wait <= 0 && (!t.music.once || t.step < t.music.steps); t.step, t.wait = t.step+1, t.wait+t.music.step {
		for _, p := range t.music.parts {
			for _, layer := range p.steps[t.step%len(p.steps)] {
				t.start(layer, 1, p.pan, p.echo)
			}
		}
	}
	t.wait -= float64(block) / Rate
	t.bus.next()
}
