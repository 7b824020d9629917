package canvas

import (
	"bytes"
	"sync"
	"unicode"

	"github.com/go-text/typesetting/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gobolditalic"
	"golang.org/x/image/font/gofont/gomedium"
)

var builtIn = sync.OnceValue(func() (parsed [3]*font.Font) {
	for face, file := range [][]byte{Regular: gomedium.TTF, Bold: gobold.TTF, Display: gobolditalic.TTF} {
		f, err := font.ParseTTF(bytes.NewReader(file))
		if err != nil {
			panic("canvas: a built-in font is damaged: " + err.Error())
		}
		parsed[face] = f.Font
	}
	return parsed
})

// fontPicker finds the font for each letter: a built-in one if that has it.
type fontPicker struct {
	own [3]*font.Face
	// borrowed holds the system's fonts that have been used.
	borrowed []*font.Face
	// answers is the system's count when it was last asked.
	answers uint64
	face    Face
	last    *font.Face
}

// refresh reports whether more of the system's letters have become known.
func (p *fontPicker) refresh() bool {
	before := p.answers
	p.answers = system.answers.Load()
	return p.answers != before
}

func (p *fontPicker) use(face Face) {
	if p.own[face] == nil {
		p.own[face] = font.NewFace(builtIn()[face])
	}
	p.face, p.last = face, p.own[face]
}

// ResolveFace returns the font for a letter. An accent stays in its letter's.
func (p *fontPicker) ResolveFace(r rune) *font.Face {
	if unicode.IsMark(r) {
		return p.last
	}
	p.last = p.own[p.face]
	if _, has := p.last.NominalGlyph(r); has {
		return p.last
	}
	found := system.find(letter{r, p.face != Regular})
	for _, face := range p.borrowed {
		// Until the answer comes, any font that has the letter is better than a box.
		if _, has := face.NominalGlyph(r); face.Font == found || found == nil && has {
			p.last = face
			return face
		}
	}
	if found != nil {
		p.last = font.NewFace(found)
		p.borrowed = append(p.borrowed, p.last)
	}
	return p.last
}
