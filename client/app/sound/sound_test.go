package sound

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

func listen(m *Mixer, seconds float64) []float32 {
	samples := make([]float32, 2*int(seconds*Rate))
	m.Read(samples)
	return samples
}

func peak(samples []float32) float64 {
	return float64(max(slices.Max(samples), -slices.Min(samples)))
}

// cycles counts the times that the left channel rises through zero.
func cycles(samples []float32) (n float64) {
	for i := 2; i < len(samples); i += 2 {
		if samples[i-2] <= 0 && samples[i] > 0 {
			n++
		}
	}
	return n
}

func tone(wave Wave, gain float64) Effect {
	return Effect{Layers: []Layer{{Patch: Patch{Wave: wave, Gain: gain}, Pitch: 440, Length: 1}}}
}

func TestEffectsHaveTheirPitchPlaceAndLength(t *testing.T) {
	for _, wave := range []Wave{Sine, Triangle, Square, Saw} {
		m := NewMixer()
		m.Play(tone(wave, 0.8).Shifted(12).Panned(-1).Scaled(0.5))
		samples := listen(m, 1)
		if n, level := cycles(samples), peak(samples); math.Abs(n-880) > 2 || math.Abs(level-0.4) > 0.03 {
			t.Errorf("wave %d made %v cycles at level %.2f, want 880 at 0.4", wave, n, level)
		}
		for i := 1; i < len(samples); i += 2 {
			if samples[i] != 0 {
				t.Fatalf("wave %d is heard on the right", wave)
			}
		}
		if listen(m, 0.05); peak(listen(m, 0.1)) != 0 || len(m.effects.notes) != 0 {
			t.Errorf("wave %d goes on after its end", wave)
		}
	}
}

func TestFilterKeepsItsBand(t *testing.T) {
	for filter, want := range map[Filter]bool{LowPass: true, HighPass: false} {
		m, effect := NewMixer(), tone(Sine, 0.5)
		effect.Layers[0].Filter, effect.Layers[0].Cutoff = filter, 5000
		m.Play(effect)
		if level := peak(listen(m, 0.2)); level > 0.4 != want || level > 0.05 != want {
			t.Errorf("filter %d at 5 kHz leaves 440 Hz at %.2f", filter, level)
		}
	}
}

func TestLimiterTurnsDownAndNeverClips(t *testing.T) {
	m := NewMixer()
	for range 500 {
		m.Play(tone(Sine, 1))
	}
	m.Play(Effect{Echo: 1, Layers: []Layer{{Patch: Patch{Gain: math.NaN()}, Pitch: 100, Length: 0.01}}})
	samples := listen(m, 0.9)
	if level := peak(samples); !(level <= Ceiling+1e-6 && level > 0.8) {
		t.Errorf("the peak is %v", level)
	}
	power := 0.0
	for _, v := range samples[Rate:] {
		power += float64(v * v)
	}
	if rms := math.Sqrt(power / float64(len(samples[Rate:]))); math.Abs(rms-Ceiling/math.Sqrt2) > 0.03 {
		t.Errorf("the level is %.3f, so the sine has lost its shape", rms)
	}
}

func TestOneEffectManyTimesAtOnceSoundsOnce(t *testing.T) {
	m, effect := NewMixer(), tone(Sine, 0.1)
	for range 20 {
		m.Play(effect)
	}
	if level := peak(listen(m, 0.1)); level > 0.11 {
		t.Errorf("the level is %.2f", level)
	}
}

func TestMusicKeepsTimeLoopsAndFades(t *testing.T) {
	music := Compose(Song{Tempo: 60, Steps: 4, Voices: []Voice{{Patch: Patch{Gain: 0.5}, Notes: "A4 - . >12 A4 | >0 [A3:2]2"}}})
	m := NewMixer()
	for i, want := range []float64{440, 440, 0, 880, 220, 220, 220, 220, 440} {
		m.SetMusic(music)
		step := listen(m, 0.25)
		if got := cycles(step[Rate/10:4*Rate/10]) / 0.15; math.Abs(got-want) > 8 {
			t.Errorf("step %d is at %.0f Hz, want %v", i, got, want)
		}
	}
	m.SetMusic(nil)
	if fading, after := peak(listen(m, musicFade+0.01)), peak(listen(m, 1)); fading == 0 || after != 0 {
		t.Errorf("the music faded at %v, and then played at %v", fading, after)
	}
}

func TestVolumesAreSeparate(t *testing.T) {
	m := NewMixer()
	m.SetVolumes(0, 0.5)
	m.SetMusic(Compose(Song{Tempo: 120, Steps: 2, Voices: []Voice{{Patch: Patch{Gain: 1}, Notes: "k+h s! o? c t l w"}}}))
	m.Play(tone(Sine, 0.4))
	if level := peak(listen(m, 0.5)); math.Abs(level-0.2) > 0.01 {
		t.Errorf("the level is %.2f, want 0.2", level)
	}
}

func TestMistakesInNotesAreNamed(t *testing.T) {
	for notes, want := range map[string]string{
		"C4 H4": `"H4" at step`, "C4 C4 | C4": "bar 2 has 1 steps", "[ C4": "not closed", "C4 ]2": "must close",
		"C4:0": "number of steps", "": "no steps", "C#": "neither", "[[[C4]999]999]999": "count",
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("%q gave %q, want %q", notes, got, want)
				}
			}()
			Compose(Song{Tempo: 100, Steps: 2, Voices: []Voice{{Notes: notes}}})
		}()
	}
}

// BenchmarkSecond mixes one second with as many notes as the effects may have.
func BenchmarkSecond(b *testing.B) {
	m := NewMixer()
	for b.Loop() {
		for range maxNotes {
			m.Play(Effect{Layers: []Layer{{Patch: Patch{Wave: Saw, Gain: 0.1, Cutoff: 900}, Pitch: 220, Length: 0.99}}})
		}
		listen(m, 1)
	}
}

func TestAFrameDoesNotWaitForTheMixing(t *testing.T) {
	m := NewMixer()
	m.mixing.Lock() // as the sound card's thread has it, for a whole buffer
	m.SetVolumes(1, 1)
	m.SetMusic(nil)
	m.Play(Effect{Layers: []Layer{{Pitch: 440, Length: 0.1, Patch: Patch{Gain: 0.5}}}})
	m.mixing.Unlock()
	if got := peak(listen(m, 0.1)); got < 0.2 {
		t.Errorf("the effect peaks at %.2f", got)
	}
}
