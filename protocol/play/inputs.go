package play

import (
	"fmt"
	"math"
	"slices"

	"github.com/sortie/sortie/protocol/wire"
)

// MaxInputs is the most steps that one [Inputs] message covers.
const MaxInputs = 64

// Inputs carries a client's newest inputs, and acknowledges its newest snapshot.
type Inputs struct {
	// Snapshot is the number of the newest one applied on this connection, or 0.
	Snapshot uint64
	// Match is the one that the inputs are for.
	Match uint32
	// Step is the step of the last of Buttons, which are for consecutive steps.
	Step    uint32
	Buttons []uint32
}

// AppendTo appends the message to dst. Buttons travel as runs of equal values.
func (in Inputs) AppendTo(dst []byte) []byte {
	runs := 0
	for i := range in.Buttons {
		if i == 0 || in.Buttons[i] != in.Buttons[i-1] {
			runs++
		}
	}
	dst = wire.AppendArray(append(dst, byte(KindInputs)), 4)
	for _, n := range [...]int64{int64(in.Snapshot), int64(in.Match), int64(in.Step)} {
		dst = wire.AppendInt(dst, n)
	}
	dst = wire.AppendArray(dst, 2*runs)
	length := int64(0)
	for i, buttons := range in.Buttons {
		if length++; i == len(in.Buttons)-1 || in.Buttons[i+1] != buttons {
			dst = wire.AppendInt(wire.AppendInt(dst, length), int64(buttons))
			length = 0
		}
	}
	return dst
}

// Parse reads a message of KindInputs, and reuses the memory of Buttons.
func (in *Inputs) Parse(message []byte) error {
	r := wire.NewReader(body(message))
	r.Array(4, maxElements)
	in.Snapshot = uint64(r.Int(0, math.MaxInt64-1))
	in.Match, in.Step = uint32(r.Int(0, math.MaxInt32)), uint32(r.Int(0, maxStep))
	in.Buttons = slices.Grow(in.Buttons[:0], MaxInputs)
	values := r.Array(0, 2*MaxInputs)
	if values%2 != 0 {
		return fmt.Errorf("inputs: %w: a run lacks its buttons", wire.ErrMalformed)
	}
	for range values / 2 {
		length := r.Int(1, int64(min(in.Step, MaxInputs))-int64(len(in.Buttons)))
		buttons := uint32(r.Int(0, math.MaxUint32))
		for range length {
			in.Buttons = append(in.Buttons, buttons)
		}
	}
	if r.Err() != nil {
		return fmt.Errorf("inputs: %w", r.Err())
	}
	return nil
}
