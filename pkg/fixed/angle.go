package fixed

// Angle is a direction in 65536ths of a turn, so it wraps as angles do.
type Angle uint16

// Notable angles.
const (
	QuarterTurn Angle = 1 << 14
	HalfTurn    Angle = 1 << 15
)

// Turns returns the angle of n/d turns. It panics if d is zero.
func Turns(n, d int32) Angle { return Angle(int64(n) << 16 / int64(d)) }

// Sin returns the sine, to within 1/65536. It is exact at each quarter turn.
func (a Angle) Sin() Num {
	// Fold the angle into the first quarter, where a short series converges.
	folded := a % HalfTurn
	if folded > QuarterTurn {
		folded = HalfTurn - folded
	}
	// The Taylor series of sin(x*pi/2), with 30 bits of fraction.
	const c1, c3, c5, c7, c9, c11 = 1686629713, 693598668, 85569306, 5026995, 172272, 3864
	x := int64(folded) << 16
	square := x * x >> 30
	sum := c9 - c11*square>>30
	sum = c7 - sum*square>>30
	sum = c5 - sum*square>>30
	sum = c3 - sum*square>>30
	sum = c1 - sum*square>>30
	sin := Num((sum*x + 1<<43) >> 44)
	if a >= HalfTurn {
		return -sin
	}
	return sin
}

// Cos returns the cosine, as accurately as [Angle.Sin].
func (a Angle) Cos() Num { return (a + QuarterTurn).Sin() }
