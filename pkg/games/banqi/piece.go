package banqi

// Colour is a side. Nobody has one before the first flip.
type Colour uint8

// The colours.
const (
	NoColour Colour = iota
	Red
	Black
)

// Other returns the opposing colour.
func (c Colour) Other() Colour { return [...]Colour{NoColour, Black, Red}[c] }

// String returns "red", "black" or "none".
func (c Colour) String() string { return [...]string{"none", "red", "black"}[c] }

// Kind is what a piece is. Its value is its rank.
type Kind uint8

// The kinds, from the lowest rank.
const (
	Soldier Kind = iota + 1
	Cannon
	Horse
	Chariot
	Elephant
	Advisor
	General
)

// String returns the kind's name, such as "advisor".
func (k Kind) String() string {
	return [...]string{"none", "soldier", "cannon", "horse", "chariot", "elephant", "advisor", "general"}[k]
}

// Count returns how many of the kind each colour starts with.
func (k Kind) Count() int { return [...]int{0, 5, 2, 2, 2, 2, 2, 1}[k] }

// Takes reports whether a piece of this kind captures an adjacent one of the
// other. A cannon never does, since it must jump.
func (k Kind) Takes(other Kind) bool {
	switch {
	case k == Cannon, k == General && other == Soldier:
		return false
	case k == Soldier && other == General:
		return true
	}
	return k >= other
}

// Piece is what a square holds: nothing, a face-down piece, or a colour and kind.
type Piece uint8

// The pieces that have no colour or kind.
const (
	Empty    Piece = 0
	FaceDown Piece = 1 << 5
)

// pieceValues is one more than the value of any face-up piece.
const pieceValues = 24

// NewPiece returns a face-up piece.
func NewPiece(colour Colour, kind Kind) Piece { return Piece(colour)<<3 | Piece(kind) }

// Colour returns the colour of a face-up piece, and otherwise NoColour.
func (p Piece) Colour() Colour { return Colour(p >> 3 & 3) }

// Kind returns the kind of a face-up piece, and otherwise 0.
func (p Piece) Kind() Kind { return Kind(p & 7) }

// String returns the name of a face-up piece, such as "red horse".
func (p Piece) String() string { return p.Colour().String() + " " + p.Kind().String() }

// faces lists each face-up piece once: red and then black, from the general down.
var faces = func() (faces []Piece) {
	for _, colour := range []Colour{Red, Black} {
		for kind := General; kind >= Soldier; kind-- {
			faces = append(faces, NewPiece(colour, kind))
		}
	}
	return faces
}()

// isFace reports whether a number from outside is a face-up piece.
func isFace(value int32) bool { return value > 8 && value < pieceValues && value&7 != 0 }
