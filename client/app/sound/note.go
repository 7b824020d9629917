package sound

import "math"

const (
	// block is the number of samples between two looks at a note's envelopes.
	block = 32
	// shortestRamp keeps a note from starting or stopping with a click.
	shortestRamp = 0.002
	// settled is the number of time constants in which a fall all but ends.
	settled = 5
)

// note is one layer as it sounds.
type note struct {
	Layer
	// left, right and echo are its levels in each output.
	left, right, echo float64
	// age is negative until it starts.
	age float64

	level       float64
	oscillators [2]oscillator
	modulator   float64
	random      uint32
	band, low   float64 // the filter's state
}

type oscillator struct{ phase, from, to float64 }

func newNote(layer Layer, gain, pan, echo float64, seed uint32) note {
	if layer.Length == 0 {
		layer.Length = layer.Attack + layer.Decay
	}
	layer.Attack, layer.Release = max(layer.Attack, shortestRamp), max(layer.Release, 4*shortestRamp)
	if layer.Duty == 0 {
		layer.Duty = 0.5
	}
	gain *= layer.Gain
	return note{
		Layer: layer, age: -layer.Delay, random: seed*2654435761 | 1,
		left: gain * min(1-pan, 1), right: gain * min(1+pan, 1), echo: gain * echo,
		oscillators: [2]oscillator{1: {phase: 0.3}},
	}
}

func (n *note) ended() bool {
	return !(n.age < n.Length+n.Release) || n.Decay > 0 && n.Sustain == 0 && n.age > n.Attack+n.Decay && n.level == 0
}

// release ends the note now, as if its key were let go.
func (n *note) release() { n.Length, n.Release = min(n.Length, n.age), 4*shortestRamp }

// fall goes from 1 to 0 in the given time, quickly at first.
func fall(t, time float64) float64 {
	if t >= time {
		return 0
	}
	const floor = 0.006737947 // e to the -settled
	return (math.Exp(-settled*t/time) - floor) / (1 - floor)
}

func (n *note) envelope(t float64) float64 {
	held := min(t, n.Length)
	level := min(held/n.Attack, 1)
	if held > n.Attack && n.Decay > 0 {
		level = n.Sustain + (1-n.Sustain)*fall(held-n.Attack, n.Decay)
	}
	return max(level, 0) * fall(t-held, n.Release)
}

// add mixes the note's next block into a bus.
func (n *note) add(to *bus) {
	if n.age += float64(block) / Rate; n.age <= 0 {
		return
	}
	var wave [block]float64
	n.oscillate(&wave)
	if n.Cutoff > 0 {
		n.filter(&wave)
	}
	target := n.envelope(n.age)
	level, rise := n.level, (target-n.level)/block
	for i, v := range wave {
		if n.Drive > 0 {
			v = v * (1 + n.Drive) / (1 + n.Drive*math.Abs(v))
		}
		level += rise
		v *= level
		to.left[i] += v * n.left
		to.right[i] += v * n.right
		to.echo[i] += v * n.echo
	}
	n.level = target
}

func (n *note) oscillate(wave *[block]float64) {
	interval := n.Sweep*fall(n.age, n.SweepTime) + n.Slide*n.age + n.Vibrato*sine(n.VibratoRate*n.age)
	step := min(max(n.Pitch*math.Exp2(interval/12)/Rate, 0), 0.49)
	n.run(&n.oscillators[0], step, wave)
	share := 1 - n.Hiss
	if n.Detune != 0 {
		n.run(&n.oscillators[1], min(step*math.Exp2(n.Detune/12), 0.49), wave)
		share *= 0.6
	}
	n.modulator = fraction(n.modulator + block*step*n.FMRatio)
	if share != 1 {
		for i := range wave {
			wave[i] = wave[i]*share + n.Hiss*n.white()
		}
	}
}

// run adds one oscillator, which advances by step cycles a sample.
func (n *note) run(o *oscillator, step float64, wave *[block]float64) {
	depth := n.FM * n.level
	for i := range wave {
		if o.phase += step; o.phase >= 1 {
			o.phase, o.from, o.to = o.phase-1, o.to, n.white()
		}
		phase := o.phase
		if depth != 0 {
			phase = fraction(phase + depth*sine(n.modulator+float64(i)*step*n.FMRatio))
		}
		switch n.Wave {
		case Sine:
			wave[i] += sine(phase)
		case Triangle:
			wave[i] += 4*math.Abs(phase-0.5) - 1
		case Square:
			wave[i] += saw(fraction(phase+n.Duty), step) - saw(phase, step)
		case Saw:
			wave[i] += saw(phase, step)
		case Noise:
			wave[i] += o.from + (o.to-o.from)*phase
		}
	}
}

// filter is a state-variable filter, in the form that is stable at any cutoff.
func (n *note) filter(wave *[block]float64) {
	cutoff := min(n.Cutoff*math.Exp2(n.FilterSweep*fall(n.age, n.FilterTime)), 0.45*Rate)
	g, damping := math.Tan(math.Pi*cutoff/Rate), 1.5-1.35*min(max(n.Resonance, 0), 1)
	scale := 1 / (1 + g*(g+damping))
	for i, v := range wave {
		band := scale * (n.band + g*(v-n.low))
		low := n.low + g*band
		n.band, n.low = 2*band-n.band, 2*low-n.low
		switch n.Filter {
		case LowPass:
			wave[i] = low
		case HighPass:
			wave[i] = v - damping*band - low
		case BandPass:
			wave[i] = band
		}
	}
}

func (n *note) white() float64 {
	n.random ^= n.random << 13
	n.random ^= n.random >> 17
	n.random ^= n.random << 5
	return float64(int32(n.random)) / (1 << 31)
}

func fraction(v float64) float64 { return v - math.Floor(v) }

// sine takes whole cycles, and is right to a thousandth.
func sine(phase float64) float64 {
	x := 1 - 2*fraction(phase)
	y := 4 * x * (1 - math.Abs(x))
	return y * (0.775 + 0.225*math.Abs(y))
}

// saw has its jump rounded over one sample each side, which would otherwise alias.
func saw(phase, step float64) float64 {
	v := 2*phase - 1
	if phase < step {
		t := 1 - phase/step
		v += t * t
	} else if phase > 1-step {
		t := 1 - (1-phase)/step
		v -= t * t
	}
	return v
}
