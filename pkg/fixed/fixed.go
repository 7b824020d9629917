// Package fixed is arithmetic with fractions that gives the same answer on
// every machine, as a deterministic game needs. Floating point does not: a
// compiler may fuse its operations differently on each processor.
package fixed

import "math"

// Num is a number from -32768 to just under 32768, in units of 1/65536. Add,
// subtract and compare with the ordinary operators, which wrap on overflow.
// This package's functions saturate instead.
type Num int32

const fractionBits = 16

// Notable numbers.
const (
	One Num = 1 << fractionBits
	Max Num = math.MaxInt32
	Min Num = math.MinInt32
)

// Saturate returns the number nearest to the given count of 1/65536ths. It ends
// a calculation that was made in 64 bits.
func Saturate(units int64) Num {
	return Num(min(max(units, int64(Min)), int64(Max)))
}

// Int returns the whole number n.
func Int(n int32) Num { return Saturate(int64(n) << fractionBits) }

// Mul returns a times b, rounded toward zero.
func (a Num) Mul(b Num) Num { return Saturate(int64(a) * int64(b) / int64(One)) }

// Div returns a divided by b, rounded toward zero. It panics if b is zero.
func (a Num) Div(b Num) Num { return Saturate(int64(a) << fractionBits / int64(b)) }

// Floor returns the greatest whole number that is not above a.
func (a Num) Floor() int32 { return int32(a >> fractionBits) }

// Round returns the nearest whole number. Halves round up.
func (a Num) Round() int32 { return int32((int64(a) + int64(One/2)) >> fractionBits) }

// Float returns a exactly. It is for drawing, and not for a game's rules.
func (a Num) Float() float64 { return float64(a) / float64(One) }

// Vec is a point or a displacement.
type Vec struct{ X, Y Num }

// Add returns v plus w.
func (v Vec) Add(w Vec) Vec { return Vec{v.X + w.X, v.Y + w.Y} }

// Sub returns v minus w.
func (v Vec) Sub(w Vec) Vec { return Vec{v.X - w.X, v.Y - w.Y} }

// Len returns the length of v, rounded down.
func (v Vec) Len() Num { return Saturate(v.length()) }

// WithLen returns the vector of the given length that points the way v does,
// or zero if v is zero.
func (v Vec) WithLen(length Num) Vec {
	from := v.length()
	if from == 0 {
		return Vec{}
	}
	return Vec{Saturate(int64(v.X) * int64(length) / from), Saturate(int64(v.Y) * int64(length) / from)}
}

// Rotate returns v turned by the angle, from the x axis toward the y axis.
func (v Vec) Rotate(by Angle) Vec {
	sin, cos := int64(by.Sin()), int64(by.Cos())
	x, y := int64(v.X), int64(v.Y)
	return Vec{Saturate((x*cos - y*sin) / int64(One)), Saturate((x*sin + y*cos) / int64(One))}
}

// length takes the square root a bit at a time.
func (v Vec) length() int64 {
	square := uint64(int64(v.X)*int64(v.X)) + uint64(int64(v.Y)*int64(v.Y))
	var root uint64
	for bit := uint64(1) << 31; bit != 0; bit >>= 1 {
		if trial := root | bit; trial*trial <= square {
			root = trial
		}
	}
	return int64(root)
}
