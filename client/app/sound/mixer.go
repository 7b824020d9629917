package sound

import (
	"math"
	"sync"
)

const (
	// Ceiling is the highest level that a mixer puts out.
	Ceiling = 0.9
	// limiterRecovery is the share of the way back to full level that the limiter
	// goes in one block: about a quarter of a second in all.
	limiterRecovery = 0.006
	// retrigger is the number of blocks, about 35 ms, in which an effect sounds
	// only once however often it is played.
	retrigger = 48
	// musicFade is how long music takes to give way to other music.
	musicFade   = 0.6
	effectsEcho = 0.17
)

// Mixer plays effects over music. A view plays through its host, which has the
// client's mixer; one of its own lets a test listen. It is safe for concurrent use.
type Mixer struct {
	// asking guards what has been asked for since the last block. It is never held
	// while mixing, so that a frame does not wait for the sound.
	asking  sync.Mutex
	started []Effect
	music   *Music
	// changed is set once music has been replaced, even by the piece before it.
	changed bool
	// volumes are those of the music and the effects.
	volumes    [2]float64
	blocks     int
	lastPlayed map[*Layer]int

	// mixing guards the rest.
	mixing          sync.Mutex
	effects         *bus
	playing, fading *track
	// heard follows volumes smoothly.
	heard [2]float64

	// ahead is the block that the limiter has seen and not yet put out.
	ahead         [2 * block]float64
	gain, allowed float64
	out           [2 * block]float32
	unread        []float32
}

// NewMixer returns a silent mixer at full volume.
func NewMixer() *Mixer {
	full := [2]float64{1, 1}
	return &Mixer{effects: newBus(effectsEcho), volumes: full, heard: full, lastPlayed: map[*Layer]int{}, gain: 1, allowed: 1}
}

// SetVolumes sets the levels of music and effects, each from 0 to 1.
func (m *Mixer) SetVolumes(music, effects float64) {
	m.asking.Lock()
	defer m.asking.Unlock()
	m.volumes = [2]float64{music, effects}
}

// Play starts an effect. Twenty of one kind at once sound as one.
func (m *Mixer) Play(effect Effect) {
	if len(effect.Layers) == 0 {
		return
	}
	m.asking.Lock()
	defer m.asking.Unlock()
	kind := &effect.Layers[0]
	if last, played := m.lastPlayed[kind]; played && m.blocks-last < retrigger || len(m.started) == 2*maxNotes {
		return
	}
	if len(m.lastPlayed) > 4*maxNotes {
		clear(m.lastPlayed)
	}
	m.lastPlayed[kind], m.started = m.blocks, append(m.started, effect)
}

// SetMusic fades from one piece to another, or to none for nil. The piece that
// is playing carries on, so it may be named every frame.
func (m *Mixer) SetMusic(music *Music) {
	m.asking.Lock()
	defer m.asking.Unlock()
	m.music, m.changed = music, m.changed || music != m.music
}

// obey does what has been asked for since the last block.
func (m *Mixer) obey() {
	m.asking.Lock()
	defer m.asking.Unlock()
	if m.blocks++; m.blocks == 1 {
		m.heard = m.volumes
	}
	for i, volume := range m.volumes {
		m.heard[i] += min(max(volume-m.heard[i], -0.005), 0.005)
	}
	for _, effect := range m.started {
		for _, layer := range effect.Layers {
			layer.Pitch *= math.Exp2(effect.shift / 12)
			m.effects.start(layer, 1-effect.softer, effect.pan, effect.Echo)
		}
	}
	if m.started = m.started[:0]; !m.changed {
		return
	}
	if m.playing != nil && (m.playing.step > 0 || m.fading == nil) {
		m.fading = m.playing
	}
	if m.playing, m.changed = nil, false; m.music != nil {
		m.playing = newTrack(m.music)
	}
}

// Read fills samples with what comes next: left and right by turns.
func (m *Mixer) Read(samples []float32) {
	m.mixing.Lock()
	defer m.mixing.Unlock()
	for len(samples) > 0 {
		if len(m.unread) == 0 {
			m.limit(m.mix())
			m.unread = m.out[:]
		}
		n := copy(samples, m.unread)
		samples, m.unread = samples[n:], m.unread[n:]
	}
}

func (m *Mixer) mix() (sum [2 * block]float64) {
	add := func(b *bus, level float64) {
		for i := range block {
			sum[2*i] += level * b.left[i]
			sum[2*i+1] += level * b.right[i]
		}
	}
	m.obey()
	m.effects.next()
	add(m.effects, m.heard[1])
	if m.playing != nil && m.heard[0] > 0 {
		m.playing.next()
		add(m.playing.bus, m.heard[0])
	}
	if t := m.fading; t != nil {
		t.next()
		add(t.bus, m.heard[0]*t.level*t.level)
		if t.level -= block / (musicFade * Rate); t.level <= 0 {
			m.fading = nil
		}
	}
	return sum
}

// limit puts out the block before next. By its end the gain has come down as
// far as next will need, so no sample is ever cut off.
func (m *Mixer) limit(next [2 * block]float64) {
	peak := Ceiling
	for i, v := range next {
		if math.IsNaN(v) || math.IsInf(v, 0) {
			next[i] = 0
		}
		peak = max(peak, math.Abs(next[i]))
	}
	target := min(m.gain+(1-m.gain)*limiterRecovery, m.allowed, Ceiling/peak)
	for i, v := range m.ahead {
		m.out[i] = float32(v * (m.gain + (target-m.gain)*float64(i/2+1)/block))
	}
	m.ahead, m.gain, m.allowed = next, target, Ceiling/peak
}
