package canvas

import (
	"bytes"
	"io"
	"log"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"unicode"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/fontscan"
	"github.com/go-text/typesetting/language"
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

// system holds the system's fonts. The first search for them can take seconds,
// so it runs in the background, and only once a letter needs it.
var system struct {
	search sync.Once
	// cacheDir is set once the search is over, to "" if it failed.
	cacheDir atomic.Pointer[string]
}

var quiet = log.New(io.Discard, "", 0)

func searchSystemFonts() {
	base, err := os.UserCacheDir()
	dir := filepath.Join(base, "sortie")
	if err != nil || !writable(dir) {
		if dir, err = os.MkdirTemp("", "sortie-fonts-"); err == nil {
			defer os.RemoveAll(dir) // the index stays in memory
		}
	}
	if err != nil || fontscan.NewFontMap(quiet).UseSystemFonts(dir) != nil {
		dir = ""
	}
	system.cacheDir.Store(&dir)
}

func writable(dir string) bool {
	_ = os.MkdirAll(dir, 0o700) // a failure shows next
	file, err := os.CreateTemp(dir, ".probe-*")
	if err != nil {
		return false
	}
	file.Close()
	return os.Remove(file.Name()) == nil
}

// fontPicker finds the font for each letter: a built-in one if that has it.
type fontPicker struct {
	own    [3]*font.Face
	system *fontscan.FontMap
	// searched says that system is as good as it will get.
	searched bool
	face     Face
	last     *font.Face
}

// refresh reports whether the system's fonts have just become known.
func (p *fontPicker) refresh() bool {
	dir := system.cacheDir.Load()
	if p.searched || dir == nil {
		return false
	}
	p.searched = true
	if found := fontscan.NewFontMap(quiet); *dir != "" && found.UseSystemFonts(*dir) == nil {
		p.system = found
	}
	return true
}

func (p *fontPicker) use(face Face) {
	if p.own[face] == nil {
		p.own[face] = font.NewFace(builtIn()[face])
	}
	p.face, p.last = face, p.own[face]
}

// SetScript is called before the letters of each script.
func (p *fontPicker) SetScript(script language.Script) {
	if p.system != nil {
		p.system.SetScript(script)
	}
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
	if p.system == nil {
		system.search.Do(func() { go searchSystemFonts() })
		return p.last
	}
	query := fontscan.Query{Families: []string{fontscan.SansSerif, fontscan.Emoji}}
	if p.face != Regular {
		query.Aspect.Weight = font.WeightBold
	}
	p.system.SetQuery(query)
	if found := p.system.ResolveFace(r); found != nil {
		if _, has := found.NominalGlyph(r); has {
			p.last = found
		}
	}
	return p.last
}
