package canvas

import (
	"io"
	"log"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/fontscan"
	"github.com/go-text/typesetting/language"
)

// maxLetters bounds what is remembered of the system's fonts, whatever text other
// players send.
const maxLetters = 1 << 16

// letter is one that the built-in fonts lack.
type letter struct {
	r    rune
	bold bool
}

// fontFinder finds letters in the system's fonts. The first search can take seconds,
// and loading one font many frames, so all of it happens in the background.
type fontFinder struct {
	// answers rises whenever more letters are known.
	answers atomic.Uint64

	mu sync.Mutex
	// known has nil for a letter that no font has, or that is still wanted.
	known  map[letter]*font.Font
	wanted []letter
	// working says that a goroutine is answering. Only that uses index.
	working bool
	index   func() *fontscan.FontMap
}

var system = fontFinder{index: sync.OnceValue(searchSystemFonts)}

// find returns the font for a letter, or nil while none is known.
func (f *fontFinder) find(l letter) *font.Font {
	f.mu.Lock()
	defer f.mu.Unlock()
	found, asked := f.known[l]
	if asked || len(f.wanted) == maxLetters {
		return found
	}
	if f.known == nil || len(f.known) >= maxLetters {
		f.known = map[letter]*font.Font{}
	}
	if f.known[l], f.wanted = nil, append(f.wanted, l); !f.working {
		f.working = true
		go f.answer()
	}
	return nil
}

func (f *fontFinder) answer() {
	f.mu.Lock()
	defer f.mu.Unlock()
	for len(f.wanted) > 0 {
		l := f.wanted[0]
		f.mu.Unlock()
		found := lookUp(f.index(), l)
		f.mu.Lock()
		f.known[l], f.wanted = found, f.wanted[1:]
	}
	f.working = false
	f.answers.Add(1)
}

func lookUp(index *fontscan.FontMap, l letter) *font.Font {
	if index == nil {
		return nil
	}
	query := fontscan.Query{Families: []string{fontscan.SansSerif, fontscan.Emoji}}
	if l.bold {
		query.Aspect.Weight = font.WeightBold
	}
	index.SetQuery(query)
	index.SetScript(language.LookupScript(l.r))
	if face := index.ResolveFace(l.r); face != nil {
		if _, has := face.NominalGlyph(l.r); has {
			return face.Font
		}
	}
	return nil
}

// searchSystemFonts returns nil if they cannot be listed.
func searchSystemFonts() *fontscan.FontMap {
	base, err := os.UserCacheDir()
	dir := filepath.Join(base, "sortie")
	if err != nil || !writable(dir) {
		if dir, err = os.MkdirTemp("", "sortie-fonts-"); err == nil {
			defer os.RemoveAll(dir) // the index stays in memory
		}
	}
	index := fontscan.NewFontMap(log.New(io.Discard, "", 0))
	if err != nil || index.UseSystemFonts(dir) != nil {
		return nil
	}
	return index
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
