package fixed_test

import (
	"fmt"
	"hash/crc32"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/sortie/sortie/pkg/fixed"
)

const unit = 1.0 / 65536

func Example() {
	toTarget := fixed.Vec{X: fixed.Int(30), Y: fixed.Int(40)}
	velocity := toTarget.WithLen(fixed.Int(5))
	fmt.Println(toTarget.Len().Float(), velocity.X.Float(), velocity.Y.Float())
	turned := velocity.Rotate(fixed.QuarterTurn)
	fmt.Println(turned.X.Float(), turned.Y.Float())
	// Output:
	// 50 3 4
	// -4 3
}

func TestSinAndCosOfEveryAngle(t *testing.T) {
	digest := crc32.NewIEEE()
	for i := range 1 << 16 {
		angle := fixed.Angle(i)
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / (1 << 16))
		if math.Abs(angle.Sin().Float()-sin) > unit || math.Abs(angle.Cos().Float()-cos) > unit {
			t.Fatalf("angle %d gives %v, %v; want %v, %v", i, angle.Sin().Float(), angle.Cos().Float(), sin, cos)
		}
		_, _ = fmt.Fprintln(digest, angle.Sin())
	}
	// Saved matches and clients of other releases depend on every bit.
	if got, want := digest.Sum32(), uint32(0x5020fe9f); got != want {
		t.Errorf("the sines have checksum %#x, want %#x", got, want)
	}
	if fixed.QuarterTurn.Sin() != fixed.One || fixed.HalfTurn.Sin() != 0 || fixed.Turns(-1, 4).Sin() != -fixed.One {
		t.Error("a quarter turn is not exact")
	}
}

func TestArithmeticAgreesWithFloatsAndSaturates(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := fixed.Num(rapid.Int32().Draw(t, "a")), fixed.Num(rapid.Int32().Draw(t, "b"))
		near := func(what string, got fixed.Num, want, slack float64) {
			want = min(max(want, fixed.Min.Float()), fixed.Max.Float())
			if math.Abs(got.Float()-want) > slack {
				t.Fatalf("%s is %v, want %v", what, got.Float(), want)
			}
		}
		x, y, v := a.Float(), b.Float(), fixed.Vec{X: a, Y: b}
		near("Int", fixed.Int(int32(a)), float64(a), 0)
		near("Mul", a.Mul(b), x*y, unit)
		near("Len", v.Len(), math.Hypot(x, y), unit)
		near("Rotate", v.Rotate(fixed.QuarterTurn).X, -y, 0)
		if b != 0 {
			near("Div", a.Div(b), x/y, unit)
		}
		if v.Len() >= fixed.One {
			near("WithLen", v.WithLen(fixed.Int(3)).Len(), 3, 6*unit)
		}
		if float64(a.Floor()) != math.Floor(x) || float64(a.Round()) != math.Floor(x+0.5) {
			t.Fatalf("%v has floor %d and rounds to %d", x, a.Floor(), a.Round())
		}
		if v.Add(v).Sub(v) != v {
			t.Fatal("Sub does not undo Add")
		}
	})
}

func TestZeroHasNoDirection(t *testing.T) {
	if got := (fixed.Vec{}).WithLen(fixed.One); got != (fixed.Vec{}) {
		t.Errorf("got %v", got)
	}
}
